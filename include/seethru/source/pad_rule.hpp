// Where each position of a padded view finds its element.
#pragma once

#include <seethru/source/rules.hpp>

namespace seethru {

/// What `pad` puts beyond the ends of `a b c`.
enum class border : std::uint8_t {
  clamp,      ///< `a a | a b c | c c`
  wrap,       ///< `b c | a b c | a b`
  reflect,    ///< `c b | a b c | b a`
  symmetric,  ///< `b a | a b c | c b`
};

namespace detail {

/// One axis, and what lies beyond its ends. Every border but `clamp` repeats with some period.
class padded_axis {
 public:
  padded_axis() = default;
  SEETHRU_INLINE constexpr padded_axis(index_t before, index_t extent, border kind)
      : before_(before), extent_(extent), period_(period_of(extent, kind)) {
    const auto period = static_cast<index_t>(period_.value());
    phase_ = period - (before % period);
  }

  /// The index that `i` has in the unpadded axis, or -1.
  template <class Index>
  SEETHRU_INLINE constexpr Index unpadded(Index i) const {
    const Index inside = i - static_cast<Index>(before_);
    return is_within(inside, static_cast<Index>(extent_)) ? inside : -1;
  }

  /// The index whose element is repeated at one in the padding.
  SEETHRU_INLINE constexpr index_t fold(index_t i, border kind) const {
    if (kind == border::clamp) return i < before_ ? 0 : extent_ - 1;
    const index_t turn = row_and_column<index_t>(i + phase_, period_).column;
    if (turn < extent_) return turn;
    return static_cast<index_t>(period_.value()) - turn - (kind == border::reflect ? 0 : 1);
  }

 private:
  SEETHRU_INLINE static constexpr index_t period_of(index_t extent, border kind) {
    if (kind == border::reflect) return 2 * (extent - 1);
    return kind == border::symmetric ? 2 * extent : extent;
  }

  index_t before_ = 0;
  index_t extent_ = 0;
  divisor<std::uint64_t> period_;
  index_t phase_ = 0;  ///< Of index 0 in the period.
};

/// A row holds the last padded axis and all later ones, so that the channels of a pixel do not cut intervals
/// short. With `Fills`, the padding is element 0 of a second part.
template <int Rank, bool Fills>
class pad_rule {
 public:
  pad_rule() = default;
  SEETHRU_INLINE constexpr pad_rule(const per_axis<Rank>& extents, const per_axis<Rank>& before,
                                    const per_axis<Rank>& padded, border kind)
      : kind_(kind) {
    int last = Rank - 1;
    index_t pitch = 1;
    for (; last > 0 && padded[last] == extents[last]; --last) pitch *= extents[last];
    int first = 0;
    while (first < last && padded[first] == extents[first]) ++first;

    pixel_ = divisor<std::uint64_t>(pitch);
    margin_ = before[last] * pitch;
    body_ = extents[last] * pitch;
    for (int k = last; k >= first; pitch *= extents[k--]) {
      axes_[count_++] = {padded_axis(before[k], extents[k], kind),
                         divisor<std::uint64_t>(k == last ? padded[k] * pitch : padded[k]), pitch};
    }
    outer_pitch_ = pitch;
  }

  SEETHRU_INLINE constexpr index_t row_length() const {
    return static_cast<index_t>(axes_[0].length.value());
  }

  SEETHRU_INLINE constexpr index_t boundaries() const {
    return row_length() | margin_ | body_ |
           (Fills || kind_ == border::wrap ? 0 : static_cast<index_t>(pixel_.value()));
  }

  template <class Index>
  SEETHRU_INLINE constexpr interval<Index> locate(Index position) const {
    const row_and_column<Index> at(position, axes_[0].length);
    interval<Index> found = in_row(at.column, at.length);
    Index rest = at.row;
    SEETHRU_UNROLL
    for (int k = 1; k < Rank; ++k) {
      if (k >= count_) continue;
      const row_and_column<Index> digit(rest, axes_[k].length);
      Index index = axes_[k].indices.unpadded(digit.column);
      if (index < 0) {
        if constexpr (Fills) found = {0, at.column, at.length - at.column, 1, 1};
        if constexpr (!Fills) index = static_cast<Index>(axes_[k].indices.fold(digit.column, kind_));
      }
      found.place += index * static_cast<Index>(axes_[k].pitch);
      rest = digit.row;
    }
    found.place += rest * static_cast<Index>(outer_pitch_);
    return found;
  }

 private:
  struct level {
    padded_axis indices;
    divisor<std::uint64_t> length;  ///< With its padding; for the first, in elements.
    index_t pitch = 0;              ///< In the unpadded view.
  };

  template <class Index>
  SEETHRU_INLINE constexpr interval<Index> in_row(Index column, Index length) const {
    const Index inside = column - static_cast<Index>(margin_);
    const auto body = static_cast<Index>(body_);
    if (is_within(inside, body)) return {inside, inside, body - inside};
    if constexpr (Fills) {
      if (inside < 0) return {0, column, -inside, 1, 1};
      return {0, inside - body, length - column, 1, 1};
    } else {
      const row_and_column<Index> pixel(column, pixel_);
      const Index place =
          (static_cast<Index>(axes_[0].indices.fold(pixel.row, kind_)) * pixel.length) + pixel.column;
      if (kind_ != border::wrap) return {place, pixel.column, pixel.length - pixel.column};
      return {place, smaller(place, column), smaller(body - place, length - column)};
    }
  }

  array<level, Rank> axes_{};     ///< From the last padded one to the first.
  divisor<std::uint64_t> pixel_;  ///< The elements at one index of the last padded axis.
  index_t margin_ = 0;
  index_t body_ = 0;
  index_t outer_pitch_ = 0;
  int count_ = 0;
  border kind_ = border::clamp;
};

}  // namespace detail
}  // namespace seethru
