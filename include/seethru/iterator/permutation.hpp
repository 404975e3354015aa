// Element i is data[indices[i]].
#pragma once

#include <seethru/iterator/adaptor.hpp>
#include <seethru/source/kinds.hpp>

namespace seethru {

template <random_access Data, random_access Indices>
  requires detail::source_of_indices<detail::source_t<Indices>>
class permutation_iterator
    : public detail::iterator_adaptor<
          permutation_iterator<Data, Indices>,
          detail::node<detail::gather_kind, detail::no_function, detail::source_t<Indices>,
                       detail::table<detail::source_t<Data>>>,
          Data> {
 public:
  using permutation_iterator::iterator_adaptor::iterator_adaptor;
  permutation_iterator() = default;
  SEETHRU_INLINE constexpr permutation_iterator(const std::type_identity_t<Data>& data,
                                                const std::type_identity_t<Indices>& indices)
      : permutation_iterator::adaptor(detail::make_node<detail::gather_kind>(
                                          detail::no_function{}, detail::source_of(indices),
                                          detail::table<detail::source_t<Data>>{detail::source_of(data)}),
                                      data, 0) {}

  /// Where the present element lies, counted from `base()`, which is the start of the data.
  SEETHRU_INLINE constexpr index_t index() const {
    return detail::to_index(detail::read(detail::slot_at<0>(this->source().children), index_t{0}));
  }
};

template <class Data, class Indices>
SEETHRU_GUIDE permutation_iterator(Data, Indices) -> permutation_iterator<Data, Indices>;

SEETHRU_ANY_CALLEE
template <random_access Data, random_access Indices>
SEETHRU_INLINE constexpr auto make_permutation_iterator(Data data, Indices indices) {
  return permutation_iterator<Data, Indices>(data, indices);
}

}  // namespace seethru
