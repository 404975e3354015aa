// Element i is a tuple of references, one from each iterator.
#pragma once

#include <seethru/iterator/facade.hpp>
#include <seethru/source/kinds.hpp>

namespace seethru {

template <class IteratorTuple>
class zip_iterator;

/// `Tuple` is `seethru::tuple`, or any other with `get`.
template <template <class...> class Tuple, random_access... Its>
class zip_iterator<Tuple<Its...>>
    : public detail::iterator_facade<
          zip_iterator<Tuple<Its...>>,
          detail::node<detail::zip_kind, detail::no_function, detail::source_t<Its>...>> {
 public:
  using zip_iterator::iterator_facade::iterator_facade;
  zip_iterator() = default;
  SEETHRU_INLINE constexpr explicit zip_iterator(const Its&... its)
      : zip_iterator::facade(
            detail::make_node<detail::zip_kind>(detail::no_function{}, detail::source_of(its)...)) {}
  SEETHRU_INLINE constexpr explicit zip_iterator(const Tuple<Its...>& its)
      : zip_iterator(its, std::index_sequence_for<Its...>{}) {}

 private:
  template <std::size_t... Is>
  SEETHRU_INLINE constexpr zip_iterator(const Tuple<Its...>& its, std::index_sequence<Is...> /*indices*/)
      : zip_iterator(detail::element<Is>(its)...) {}
};

template <random_access... Its>
SEETHRU_GUIDE zip_iterator(Its...) -> zip_iterator<tuple<Its...>>;
template <tuple_like Tuple>
SEETHRU_GUIDE zip_iterator(Tuple) -> zip_iterator<Tuple>;

SEETHRU_ANY_CALLEE
template <random_access... Its>
  requires(sizeof...(Its) > 0)
SEETHRU_INLINE constexpr auto make_zip_iterator(Its... its) {
  return zip_iterator<tuple<Its...>>(its...);
}

template <template <class...> class Tuple, random_access... Its>
  requires tuple_like<Tuple<Its...>>
SEETHRU_INLINE constexpr auto make_zip_iterator(const Tuple<Its...>& its) {
  return zip_iterator<tuple<Its...>>(tuple<Its...>(its));
}

}  // namespace seethru
