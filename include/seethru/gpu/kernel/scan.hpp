// The work of a scan: a result for every element.
#pragma once

#include <seethru/gpu/warp/tile_scan.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

/// These give an element's result from the totals on each side of it. `starts` says that it begins a group.
struct inclusive {
  template <class Operation>
  SEETHRU_INLINE auto operator()(const Operation& op, bool /*starts*/, const total_of<Operation>& /*before*/,
                                 const typename Operation::partial& after) const {
    return op.finish(after);
  }
};

template <class Result>
struct exclusive {
  Result of_nothing;

  SEETHRU_ANY_CALLEE
  template <class Operation>
  SEETHRU_INLINE Result operator()(const Operation& op, bool starts, const total_of<Operation>& before,
                                   const typename Operation::partial& /*after*/) const {
    if (starts || !before) return of_nothing;
    return op.finish(*before);
  }
};

/// Whether groups that lie side by side may go to kernels of their own.
template <class Operation>
inline constexpr bool scans_columns = plain_bytes<typename Operation::partial> &&
                                      sizeof(total_of<Operation>) <= 64 && alignof(total_of<Operation>) <= 16;

/// `reader` is a stream of the input. `writer` is one of the output; unless the reader holds the elements, it
/// has the input too, under an assigning node.
template <bool HasHeads, class Operation, class Form, class Reader, class Writer>
struct scan_work {
  static constexpr int bytes = Reader::bytes + Writer::bytes_written;
  static constexpr int held_bytes = Reader::held_bytes;
  static constexpr int list_bytes = 0;
  static constexpr int staging_bytes = 0;

  Operation op;
  Form form;
  Reader reader;
  Writer writer;

  template <class Block>
  SEETHRU_INLINE total_of<Operation> fold(const Block& block, const tile_memory& memory, const stretch& part,
                                          int from) const {
    return detail::fold_stretch(block, memory, op, reader, part, from);
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void finish(const lone_block& /*block*/, const tile_memory& memory, const stretch& part,
                             head_count /*found*/, const link<Operation>& earlier) const {
    writer.scan_groups(op, form, part, earlier.open, bit_cursor(memory.words, HasHeads ? part : stretch{}));
  }

  SEETHRU_ANY_CALLEE
  template <class Block>
  SEETHRU_INLINE void finish(const Block& block, const tile_memory& memory, const stretch& part,
                             head_count /*found*/, link<Operation> earlier) const {
    writer.cover(block, part, [&]<class Pack>(const Pack& pack) {
      const unsigned starts = HasHeads ? memory.heads_at(pack.first, pack.count) : 0;
      const auto scan = [&](const auto& element, const auto& out) {
        detail::scan_round<HasHeads>(block, op, pack, element, starts, earlier.open,
                                     [&](int k, const auto& before, const auto& after) {
                                       detail::assign(out.at(pack.at(k)),
                                                      form(op, ((starts >> k) & 1U) != 0, before, after));
                                     });
      };
      if constexpr (held_bytes > 0) {
        held_pack<typename Reader::value, Pack::size> elements;
        elements.load(memory, pack);
        scan([&](int k) { return elements[k]; }, writer.program);
      } else {
        scan(detail::reading(detail::input_of(writer.program), pack), detail::output_of(writer.program));
      }
    });
  }

  SEETHRU_INLINE static void conclude(const link<Operation>& /*all*/) {}
};

}  // namespace seethru::detail
