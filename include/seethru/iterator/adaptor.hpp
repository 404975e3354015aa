// The base of iterators that can give back the one that they were made from.
#pragma once

#include <seethru/iterator/facade.hpp>

namespace seethru::detail {

template <class Derived, class Source, class It, class Difference = std::ptrdiff_t>
class iterator_adaptor : public iterator_facade<Derived, Source, Difference> {
 public:
  iterator_adaptor() = default;

  /// From the same kind of iterator over mutable elements.
  SEETHRU_ANY_CALLEE
  template <class Other, source_converts<Source> OtherSource, std::convertible_to<It> OtherIt>
    requires same_template<Other, Derived> && (!std::same_as<OtherSource, Source>)
  SEETHRU_INLINE constexpr iterator_adaptor(  // NOLINT(*-explicit-*)
      const iterator_adaptor<Other, OtherSource, OtherIt, Difference>& other)
      : iterator_adaptor::facade(other), start_(*other.start_), step_(other.step_) {}

  /// The underlying iterator, where this one stands.
  SEETHRU_INLINE constexpr It base() const { return base_at(this->position()); }

 protected:
  using adaptor = iterator_adaptor;

  /// Each move of this iterator is `step` moves of `start`.
  SEETHRU_INLINE constexpr iterator_adaptor(const Source& source, const It& start, index_t step = 1,
                                            index_t position = 0)
      : iterator_adaptor::facade(source, position), start_(start), step_(step) {}

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE constexpr It base_at(index_t position) const {
    return *start_ + static_cast<std::iter_difference_t<It>>(position * step_);
  }

  SEETHRU_INLINE constexpr index_t step() const { return step_; }

 private:
  template <class, class, class, class>
  friend class iterator_adaptor;

  held<It> start_;
  index_t step_ = 1;
};

}  // namespace seethru::detail
