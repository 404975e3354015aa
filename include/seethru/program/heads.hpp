// What makes a position a head. The CPU and the GPU each flag them in their own way.
#pragma once

#include <seethru/program/tile.hpp>
#include <seethru/source/divisor.hpp>
#include <seethru/source/kinds.hpp>

namespace seethru::detail {

/// `items()` is how much there is to cut into tiles, and `bytes` what flagging reads at each position.
template <class T>
concept head_rule = requires(const T& heads, const tile_number& which) {
  // Not `convertible_to`, which fails if HIP's Clang first asks for it in device code.
  { T::has_heads } -> std::same_as<const bool&>;
  { T::bytes } -> std::same_as<const int&>;
  { heads.items() } -> std::same_as<index_t>;
  { heads.tile(which) } -> std::derived_from<tile_range>;
};

/// One that reads vectors through its `loader`. `is_head(vector, k, position)` tests element `k`.
template <class T>
concept tested_heads = head_rule<T> && requires(const T& heads) { heads.loader; };

/// One whose tiles are found by a search, which may be made ahead.
template <class T>
concept merge_path_heads = head_rule<T> && requires(const T& heads) { heads.partitions; };

struct even_tiles {
  static constexpr bool has_heads = true;
  static constexpr int bytes = 0;

  index_t size;

  SEETHRU_INLINE index_t items() const { return size; }

  SEETHRU_INLINE tile_range tile(const tile_number& which) const {
    const index_t base = which.number * which.size;
    return {base, 0, static_cast<int>(smaller(which.size, size - base))};
  }
};

/// All is one group.
struct no_heads : even_tiles {
  static constexpr bool has_heads = false;
};

/// Groups of one length.
struct row_heads : even_tiles {
  divisor<std::uint64_t> length;

  /// The flags of 32 positions from `first`, or of as many as the tile has.
  SEETHRU_INLINE unsigned word_at(const tile_range& tile, int first) const {
    auto position = static_cast<std::uint64_t>(tile.base + first);
    const std::uint64_t column = length.split(position);
    const auto count = static_cast<std::uint64_t>(smaller(32, tile.end - first));
    unsigned bits = 0;
    for (std::uint64_t k = column == 0 ? 0 : length.value() - column; k < count; k += length.value())
      bits |= 1U << k;
    return bits;
  }
};

/// The elements that pass a test.
template <class Loader, class Test>
struct passing_heads : even_tiles {
  static constexpr int bytes = Loader::bytes;

  Loader loader;
  Test test;

  SEETHRU_ANY_CALLEE
  template <class Position>
  SEETHRU_INLINE bool passes_at(const Position& position) const {
    using element = argument_t<reference_t<decltype(loader.program)>>;
    return detail::passes(test, static_cast<element>(loader.program.at(position)));
  }

  SEETHRU_INLINE bool is_head(const auto& vector, int k, index_t /*position*/) const {
    return passes_at(vector.at(k));
  }

  /// For elements that are broadcast along rows, as `row_heads::word_at`. It makes one test for each row.
  SEETHRU_INLINE unsigned word_at(const tile_range& tile, int first) const {
    unsigned bits = 0;
    for (int k = 0, end = smaller(tile.end - first, 32); k < end;) {
      const auto here = loader.rows().locate(tile.base + first + k);
      const auto count = static_cast<int>(smaller(here.left, end - k));
      bits |= passes_at(here.at) ? low_bits(count) << k : 0;
      k += count;
    }
    return bits;
  }
};

template <class Heads>
inline constexpr bool is_passing = false;
template <class Loader, class Test>
inline constexpr bool is_passing<passing_heads<Loader, Test>> = true;

/// The first of each run of equal keys. `lookup` is the same keys as a flat source.
template <class Loader, class Lookup, class Equal>
struct key_heads : even_tiles {
  static constexpr int bytes = Loader::bytes;

  Loader loader;
  Lookup lookup;
  Equal equal;

  /// Whether element `k` differs from the `earlier` key.
  SEETHRU_ANY_CALLEE
  template <class Key, class Vector>
  SEETHRU_INLINE bool differs(const Key& earlier, const Vector& vector, int k) const {
    return !detail::passes(equal, earlier, detail::read(loader.program, vector.at(k)));
  }

  SEETHRU_ANY_CALLEE
  template <class Vector>
  SEETHRU_INLINE bool is_head(const Vector& vector, int k, index_t position) const {
    if (k > 0) return differs(detail::read(loader.program, vector.at(k - 1)), vector, k);
    return position == 0 || differs(detail::read(lookup, position - 1), vector, k);
  }
};

}  // namespace seethru::detail
