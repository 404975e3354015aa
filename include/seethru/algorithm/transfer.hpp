// Between the host and an executor's device. Both wait.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <seethru/algorithm/copy.hpp>
#include <seethru/backend/buffer.hpp>

namespace seethru {

/// A buffer of the values of any range on the host, which may change as soon as this returns.
template <class Range>
  requires detail::is_indexable_range<const Range>
auto upload(const executor auto& ex, const Range& values) {
  const auto elements = seethru::view(values);
  using view_type = std::remove_const_t<decltype(elements)>;
  using value = typename view_type::value_type;
  buffer<value> uploaded(ex, elements.size());
  if (elements.empty()) return uploaded;

  const auto send = [&](const value* first) {
    detail::require(first != nullptr, "upload: the pointer is null");
    backend_of(ex).copy(uploaded.data(), first, uploaded.size() * sizeof(value));
    ex.wait();
  };
  if constexpr (detail::is_dense_memory<typename view_type::source_type>) {
    send(elements.begin());
  } else {
    buffer<value> dense(cpu_executor{}, elements.size());
    seethru::copy(cpu_executor{}, elements, seethru::view(dense.data(), elements.shape()));
    send(dense.data());
  }
  return uploaded;
}

template <detail::plain_bytes T>
buffer<T> upload(const executor auto& ex, std::initializer_list<T> values) {
  return seethru::upload(ex, std::span(values.begin(), values.size()));
}

/// The values of a view in row-major order, with `std::uint8_t` for `bool`.
template <viewable In>
auto download(const executor auto& ex, In&& in) {
  // A temporary buffer is welcome here, since it outlives the call.
  const auto elements = seethru::view(static_cast<In&>(in));
  using view_type = std::remove_const_t<decltype(elements)>;
  using value = typename view_type::value_type;
  static_assert(!detail::owns_resources<value>,
                "seethru: download needs elements that can be copied as bytes");
  using stored = std::conditional_t<std::same_as<value, bool>, std::uint8_t, value>;

  const auto fetch = [&](const value* first) {
    const auto size = static_cast<std::size_t>(elements.size());
    const auto fetch_to = [&](void* host) {
      if (size == 0) return;
      detail::require(first != nullptr, "download: the pointer is null");
      backend_of(ex).copy(host, first, size * sizeof(value));
      ex.wait();
    };
    if constexpr (std::default_initializable<stored>) {
      std::vector<stored> values(size);
      fetch_to(values.data());
      return values;
    } else {
      buffer<stored> raw(cpu_executor{}, size);
      fetch_to(raw.data());
      return std::vector<stored>(raw.begin(), raw.end());
    }
  };
  if constexpr (detail::is_dense_memory<typename view_type::source_type>) {
    return fetch(elements.begin());
  } else {
    buffer<value> dense(ex, elements.size());
    seethru::copy(ex, elements, seethru::view(dense.data(), elements.shape()));
    return fetch(dense.data());
  }
}

}  // namespace seethru
