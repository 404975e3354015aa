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
#include <seethru/platform/bytes.hpp>

namespace seethru {
namespace detail {

/// An element's bytes. Storing them runs no assignment of the element's own, which might keep part of its
/// target.
template <class T>
struct bytes_of {
  SEETHRU_INLINE raw<T> operator()(const T& element) const {
    raw<T> bytes;
    detail::copy_bytes(&bytes, detail::address_of(element), sizeof(T));
    return bytes;
  }
};

/// A new buffer with the elements of a view.
template <class Executor, class View, class Backend = typename Executor::backend_type>
auto dense_copy(const Executor& ex, const View& elements) {
  using value = typename View::value_type;
  buffer<value> dense(ex, elements.size());
  if constexpr (overwrites_whole<value&, const value&> && writable_with<value&, const value&>) {
    seethru::copy(ex, elements, seethru::view(dense.data(), elements.shape()));
  } else {
    seethru::copy(ex, seethru::map(bytes_of<value>{}, elements),
                  seethru::view(reinterpret_cast<raw<value>*>(dense.data()), elements.shape()));
  }
  return dense;
}

/// For steps on the host. A CPU executor keeps its threads and its memory resource.
template <class Executor>
cpu_executor host_executor(const Executor& ex) {
  if constexpr (std::derived_from<Executor, cpu_executor>) {
    return ex;
  } else {
    return {};
  }
}

}  // namespace detail

inline namespace SEETHRU_BUILD {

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
    send(detail::dense_copy(detail::host_executor(ex), elements).data());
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
    const auto vector_of = [&](const auto&... arguments) {
      return detail::attempt([&] { return std::vector<stored>(arguments...); },
                             [&](const char* /*cause*/) -> std::vector<stored> {
                               detail::fail("download: out of memory on the host, for ", size,
                                            " elements of ", sizeof(value), " bytes");
                             });
    };
    if constexpr (std::default_initializable<stored>) {
      std::vector<stored> values = vector_of(size);
      fetch_to(values.data());
      return values;
    } else {
      buffer<stored> raw(detail::host_executor(ex), size);
      fetch_to(raw.data());
      return vector_of(raw.begin(), raw.end());
    }
  };
  if constexpr (detail::is_dense_memory<typename view_type::source_type>) {
    return fetch(elements.begin());
  } else {
    return fetch(detail::dense_copy(ex, elements).data());
  }
}

}  // namespace SEETHRU_BUILD
}  // namespace seethru
