// Moves a tile of records between shared memory and anywhere else. A slot's index is `first` more than it.
#pragma once

#include <seethru/gpu/block/striped.hpp>
#include <seethru/program/records.hpp>

namespace seethru::detail {

/// Each slot gets `read(slot, index)`. All of a thread's loads are issued before it waits for any.
template <int Items, class Skew = no_skew, class Record, class Slots, class Read>
SEETHRU_DEVICE void load_records(const thread_block auto& block, const record_array<Record>& tile,
                                 const Slots& slots, index_t first, const Read& read) {
  Record loaded[Items] = {};
  detail::for_striped<Items>(block, slots, first,
                             [&](int k, int slot, index_t index) { loaded[k] = read(slot, index); });
  SEETHRU_UNROLL
  for (int k = 0; k < Items; ++k) tile.set(Skew::striped(block, k), loaded[k]);
}

/// Calls `write(slot, index, its record)`.
template <int Items, class Skew = no_skew, class Record, class Slots, class Write>
SEETHRU_DEVICE void store_records(const thread_block auto& block, const record_array<Record>& tile,
                                  const Slots& slots, index_t first, const Write& write) {
  detail::for_striped<Items>(block, slots, first, [&](int k, int slot, index_t index) {
    write(slot, index, tile.get(Skew::striped(block, k)));
  });
}

}  // namespace seethru::detail
