// Element i is data[i] where a test passes and value_type{} elsewhere; a write is stored or dropped likewise.
#pragma once

#include <seethru/iterator/facade.hpp>
#include <seethru/source/kinds.hpp>

namespace seethru {

namespace detail {

/// The second parameter of a `predicate_iterator` whose data is its own test.
struct same_as_data {};

template <class Data, class Test, class Predicate>
SEETHRU_INLINE constexpr auto predicated(const Data& data, const Test& test, const Predicate& p) {
  const auto zero = detail::constant_leaf(source_value_t<source_t<Data>>{});
  if constexpr (std::same_as<Test, same_as_data>) {
    return detail::make_node<mask_kind<false>>(detail::hold(p), detail::source_of(data), zero);
  } else {
    return detail::make_node<mask_kind<true>>(detail::hold(p), detail::source_of(data), zero,
                                              detail::source_of(test));
  }
}

template <class Predicate, class Data, class Test>
concept tests =
    tests_elements_of<Predicate, source_t<std::conditional_t<std::same_as<Test, same_as_data>, Data, Test>>>;

}  // namespace detail

/// With a separate test, a rejected element of the data is never touched.
template <random_access Data, class Test, detail::tests<Data, Test> Predicate>
class predicate_iterator
    : public detail::iterator_facade<predicate_iterator<Data, Test, Predicate>,
                                     decltype(detail::predicated(std::declval<Data>(), std::declval<Test>(),
                                                                 std::declval<Predicate>()))> {
 public:
  using predicate_iterator::iterator_facade::iterator_facade;
  predicate_iterator() = default;
  SEETHRU_INLINE constexpr predicate_iterator(const std::type_identity_t<Data>& data,
                                              const std::type_identity_t<Test>& test,
                                              const std::type_identity_t<Predicate>& p)
      : predicate_iterator::facade(detail::predicated(data, test, p)) {}
  SEETHRU_INLINE constexpr predicate_iterator(const std::type_identity_t<Data>& data,
                                              const std::type_identity_t<Predicate>& p)
    requires std::same_as<Test, detail::same_as_data>
      : predicate_iterator(data, {}, p) {}
};

template <class Data, class Test, class Predicate>
SEETHRU_GUIDE predicate_iterator(Data, Test, Predicate) -> predicate_iterator<Data, Test, Predicate>;
template <class Data, class Predicate>
SEETHRU_GUIDE predicate_iterator(Data, Predicate)
    -> predicate_iterator<Data, detail::same_as_data, Predicate>;

SEETHRU_ANY_CALLEE
template <random_access Data, random_access Test, detail::tests<Data, Test> Predicate>
SEETHRU_INLINE constexpr auto make_predicate_iterator(Data data, Test test, Predicate p) {
  return predicate_iterator<Data, Test, Predicate>(data, test, p);
}

SEETHRU_ANY_CALLEE
template <random_access Data, detail::tests<Data, Data> Predicate>
SEETHRU_INLINE constexpr auto make_predicate_iterator(Data data, Predicate p) {
  return predicate_iterator<Data, detail::same_as_data, Predicate>(data, p);
}

/// Keeps the elements whose flag is nonzero.
SEETHRU_ANY_CALLEE
template <random_access Data, random_access Flags>
SEETHRU_INLINE constexpr auto make_mask_iterator(Data data, Flags flags) {
  return predicate_iterator<Data, Flags, detail::convert_to<bool>>(data, flags, {});
}

}  // namespace seethru
