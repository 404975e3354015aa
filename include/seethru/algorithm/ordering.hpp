// What the algorithms that take an order share.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/group_sizes.hpp>
#include <seethru/algorithm/kernels.hpp>
#include <seethru/algorithm/misfits.hpp>
#include <seethru/program/sort_job.hpp>

namespace seethru::detail {

/// A view, which is one group, or the result of `along`.
template <class T>
concept even_grouping = viewable<T> || is_groups<std::remove_cvref_t<T>, axis_groups>;

/// The groups as a sort's kernels take them. A view of rank 1 cannot have strided ones.
template <class Groups>
auto even_groups_of(const Groups& groups) {
  if constexpr (is_view<Groups>) {
    return one_group{{1, groups.size()}};
  } else {
    const auto extents = groups.elements.shape();
    const strided_groups along =
        detail::groups_along({&extents[0], decltype(groups.elements)::rank}, groups.axes);
    return std::conditional_t<decltype(groups.elements)::rank == 1, dense_groups, strided_groups>(along);
  }
}

template <class Groups>
auto elements_of(const Groups& groups) {
  return detail::slot_at<0>(detail::views_of(groups));
}

/// The comparison of a view's elements.
template <class View, class Backend, class Order>
auto comparison_for(const Order& order, call_trace& trace) {
  auto comparison = detail::bind_order<typename View::value_type, typename Backend::site>(order);
  detail::check_functions<Backend, decltype(comparison)>(trace);
  return comparison;
}

template <class... Parts>
struct common_tuple : std::type_identity<void> {};
template <class... Parts>
  requires(!std::is_void_v<Parts> && ...)
struct common_tuple<Parts...> : std::type_identity<tuple<Parts...>> {};

/// What two inputs are compared as. Narrow floats that differ meet as floats, and tuple-likes part by part.
template <class A, class B>
consteval auto common_element() {
  if constexpr (std::same_as<A, B>) {
    return std::type_identity<A>{};
  } else if constexpr (tuple_like<A> && tuple_like<B>) {
    if constexpr (size_of_tuple<A> == size_of_tuple<B>) {
      return []<std::size_t... Is>(std::index_sequence<Is...> /*parts*/) {
        return common_tuple<typename decltype(common_element<value_t<element_t<Is, A&>>,
                                                             value_t<element_t<Is, B&>>>())::type...>{};
      }(indices_of<A>{});
    } else {
      return std::type_identity<void>{};
    }
  } else if constexpr (owns_resources<A> != owns_resources<B>) {
    // Their common type might only refer to the owner, which may be a temporary.
    using owner = std::conditional_t<owns_resources<A>, A, B>;
    return std::type_identity<std::conditional_t<
        std::is_constructible_v<owner, const A&> && std::is_constructible_v<owner, const B&>, owner, void>>{};
  } else if constexpr (requires { typename std::common_type_t<working_t<A>, working_t<B>>; }) {
    return std::common_type<working_t<A>, working_t<B>>{};
  } else {
    return std::type_identity<void>{};
  }
}

/// It is `void` if they have none.
template <class A, class B>
using common_element_t =
    typename decltype(common_element<typename A::value_type, typename B::value_type>())::type;

template <class T, class View>
auto converted_to(const View& in) {
  if constexpr (std::same_as<typename View::value_type, T>) {
    return in;
  } else {
    return seethru::map(convert_to<T>{}, in);
  }
}

}  // namespace seethru::detail
