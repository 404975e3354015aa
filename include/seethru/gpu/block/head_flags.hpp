// Where a pass's heads come from. Each kind has:
//
//   has_heads, items()     how much there is to cut into tiles
//   bytes                  that marking reads for each position
//   tile(tile_number)      its positions
//   mark<ListBytes>(block, tile, memory)
#pragma once

#include <cstdint>

#include <seethru/gpu/warp/held.hpp>
#include <seethru/source/divisor.hpp>
#include <seethru/source/proxies.hpp>

namespace seethru::detail {

template <class Marks>
inline constexpr bool is_segment_marks = false;

struct even_tiles {
  static constexpr bool has_heads = true;
  static constexpr int bytes = 0;

  index_t size;

  index_t items() const { return size; }
  SEETHRU_INLINE stretch tile(const tile_number& which) const {
    const index_t base = which.number * which.size;
    return {base, 0, static_cast<int>(smaller(which.size, size - base))};
  }
};

/// All is one group.
struct no_marks : even_tiles {
  static constexpr bool has_heads = false;
};

/// Groups of one length.
struct row_marks : even_tiles {
  divisor<std::uint64_t> length;

  template <int ListBytes, class Block>
  SEETHRU_INLINE void mark(const Block& block, const stretch& tile, const tile_memory& memory) const {
    for (int first = 32 * block.thread(); first < tile.end; first += 32 * block.size()) {
      auto position = static_cast<std::uint64_t>(tile.base + first);
      const std::uint64_t column = length.split(position);
      const auto count = static_cast<std::uint64_t>(smaller(32, tile.end - first));
      unsigned bits = 0;
      for (std::uint64_t k = column == 0 ? 0 : length.value() - column; k < count; k += length.value())
        bits |= 1U << k;
      memory.words[first / 32] = bits;
    }
  }
};

/// Bit `k` is `test(k)`. They are added up as floats, since the tests alone keep a GPU's integer units busy.
template <int Count, class Test>
SEETHRU_INLINE unsigned bits_where(const Test& test) {
  unsigned bits = 0;
  SEETHRU_UNROLL
  for (int first = 0; first < Count; first += 16) {
    float sum = 0x1p23F;  // whose lowest bit is worth 1
    SEETHRU_UNROLL
    for (int k = 0; k < (Count < 16 ? Count : 16); ++k) {
      if (test(first + k)) sum += static_cast<float>(1 << k);
    }
    unsigned word = 0;
    detail::copy_bytes(&word, &sum, sizeof(word));
    bits |= (word & 0xffffU) << static_cast<unsigned>(first);
  }
  return bits;
}

/// Marks element `k` of each pack where `test(pack, k, its position in the tile)`. With `ListBytes`, those
/// elements go to a `head_list`.
template <int ListBytes, class Block, class Stream, class Test>
SEETHRU_INLINE void mark_where(const Block& block, const stretch& tile, const tile_memory& memory,
                               const Stream& stream, const Test& test) {
  detail::for_stretches(block, tile, [&](const stretch& part, int /*number*/) {
    [[maybe_unused]] index_t listed = 0;
    stream.cover(block, part, [&]<class Pack>(const Pack& pack) {
      const unsigned bits =
          detail::bits_where<Pack::size>([&](int k) { return pack.has(k) && test(pack, k, pack.first + k); });
      memory.set_heads(block, pack.first, bits);
      if constexpr (ListBytes > 0) {
        const auto place = static_cast<int>(detail::claim_places(block, bit_count(bits), listed));
        head_list<typename Stream::value, ListBytes>(memory, part).add(place, bits, stream.program, pack);
      }
    });
  });
}

SEETHRU_ANY_CALLEE
template <int ListBytes, class Stream, class Test>
SEETHRU_INLINE void mark_where(const lone_block& /*block*/, const stretch& tile, const tile_memory& memory,
                               const Stream& stream, const Test& test) {
  stream.mark(tile, memory, test);
}

/// The elements that pass a test.
template <class Stream, class Test>
struct flag_marks : even_tiles {
  static constexpr int bytes = Stream::bytes;
  Stream stream;
  Test test;

  template <int ListBytes, class Block>
  SEETHRU_INLINE void mark(const Block& block, const stretch& tile, const tile_memory& memory) const {
    detail::mark_where<ListBytes>(block, tile, memory, stream, [&](const auto& pack, int k, int /*place*/) {
      using element = argument_t<reference_t<decltype(stream.program)>>;
      return detail::passes(test, static_cast<element>(stream.program.at(pack.at(k))));
    });
  }
};

/// The first of each run of equal keys. `lookup` is the same keys as a flat source.
template <class Stream, class Lookup, class Equal>
struct key_marks : even_tiles {
  static constexpr int bytes = Stream::bytes;
  Stream stream;
  Lookup lookup;
  Equal equal;

  template <int ListBytes, class Block>
  SEETHRU_INLINE void mark(const Block& block, const stretch& tile, const tile_memory& memory) const {
    detail::mark_where<ListBytes>(block, tile, memory, stream, [&](const auto& pack, int k, int place) {
      const auto differs_from = [&](const auto& earlier) {
        return !detail::passes(equal, earlier, detail::read(stream.program, pack.at(k)));
      };
      if (k > 0) return differs_from(detail::read(stream.program, pack.at(k - 1)));
      const index_t position = tile.base + place;
      return position == 0 || differs_from(detail::read(lookup, position - 1));
    });
  }
};

}  // namespace seethru::detail
