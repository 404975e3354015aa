// expand, which spreads each value over its segment. It only enqueues.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/group_sizes.hpp>
#include <seethru/algorithm/in_order.hpp>

namespace seethru::detail {

template <class Value>
struct expanded_segment {
  Value value;
  index_t start;
};

/// Stands for the results of `transform_groups`. Its members are flat sources.
template <class Values, class Offsets>
struct expanded_segments {
  using value_type = expanded_segment<source_value_t<Values>>;

  Values values;
  Offsets offsets;

  SEETHRU_INLINE static bool has(index_t /*segment*/) { return true; }
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE value_type operator[](index_t segment) const {
    return {detail::read(values, segment), detail::to_index(detail::read(offsets, segment))};
  }
  SEETHRU_INLINE const Values& source() const { return values; }
};

/// A function of a position and its segment, from one of a value and a position in the segment.
template <class Function>
struct within_segment {
  Function f;

  SEETHRU_ANY_CALLEE
  template <class Value>
  SEETHRU_INLINE value_t<std::invoke_result_t<const Function&, const Value&, index_t>> operator()(
      index_t position, const expanded_segment<Value>& segment) const {
    // Unsigned, since a bad offset may be any number.
    return f(segment.value, static_cast<index_t>(static_cast<std::uint64_t>(position) -
                                                 static_cast<std::uint64_t>(segment.start)));
  }
};

struct value_alone {
  SEETHRU_ANY_CALLEE
  template <class Value>
  SEETHRU_INLINE const Value& operator()(const Value& value, index_t /*position*/) const {
    return value;
  }
};

/// `out` is not `discard`, and there is a segment.
template <class Value, class Backend, class Values, class Offsets, class Out, class Function>
void expand_into(const Backend& backend, const Values& values, const Offsets& offsets, const Out& out,
                 const Function& f) {
  using segment_leaf = leaf<group_result<expanded_segment<typename Values::value_type>>, per_axis<Out::rank>>;
  const auto numbered = detail::make_view(leaf<positions>{}, out.shape());
  const auto mapped = detail::make_node<map_kind>(detail::hold(within_segment<Function>{f}),
                                                  detail::strided_source(numbered), segment_leaf{});
  auto action = detail::assigning<Value>(detail::strided_source(out), mapped);
  call<Backend, decltype(action), Out::rank> expanding(backend, "expand", action, out.shape());
  detail::check_functions<Backend, Function>(expanding.trace);
  auto spread = detail::input_table(values);
  auto bounds = detail::input_table(offsets);

  const auto launch = [&](const auto& program) {
    const auto heads = detail::heads_of_segments(backend, bounds, out.size());
    const auto writer = detail::loader_of<loader_style<0, 8, true>>(backend, expanding, program);
    detail::trace_in_order(expanding);
    detail::launch_transform_segments(
        backend, heads, writer,
        expanded_segments<decltype(spread.template sited<Backend>()), decltype(heads.offsets)>{
            spread.template sited<Backend>(), heads.offsets});
  };
  expanding.template run<true>(launch, spread, bounds);
}

template <class Backend, class Values, class Offsets, class Out, class F>
void expand_view(const Backend& backend, const Values& values, const Offsets& offsets, const Out& out,
                 const F& f) {
  using element = typename Values::value_type;
  constexpr bool fits = shows_result_type<F>::value && std::is_invocable_v<F&, const element&, index_t>;
  static_assert(fits, "seethru: expand's function must take a value, and then a position in its segment");
  if constexpr (fits) {
    using value = value_t<std::invoke_result_t<F&, const element&, index_t>>;
    if constexpr (accepts<Backend, Out, value>()) {
      if (offsets.size() != values.size() + 1)
        fail("expand: offsets needs ", values.size() + 1, " elements, one more than the values, but has ",
             offsets.size());
      detail::check_no_repeated_output("expand", out);
      if (is_discard<Out> || values.empty())
        return call_trace("expand", Backend::name).print("none", out.shape(), 0);
      if constexpr (!is_discard<Out>) {
        const function<F, typename Backend::site> sited{held<F>(f)};
        detail::write_safely(
            backend, "expand", {out.size(), false}, detail::reading_views(values, offsets),
            [&](const auto& to) { detail::expand_into<value>(backend, values, offsets, to, sited); },
            detail::receiving<value>(out));
      }
    }
  }
}

namespace no_adl::inline SEETHRU_BUILD {

/// Writes `f(values[k], j)` at the row-major position `offsets[k] + j` of `out`, up to `offsets[k + 1]`.
/// Without `f` it writes `values[k]`. Positions that no segment covers stay as they were.
template <viewable Values, viewable Offsets, viewable Out, std::copy_constructible F = value_alone>
  requires source_of_indices<view_source_t<Offsets>>
void expand(const executor auto& ex, Values&& values, Offsets&& offsets, Out&& out, F f = {}) {
  detail::expand_view(backend_of(ex), seethru::view(std::forward<Values>(values)),
                      seethru::view(std::forward<Offsets>(offsets)), seethru::view(std::forward<Out>(out)),
                      f);
}

}  // namespace no_adl::inline SEETHRU_BUILD
}  // namespace seethru::detail
