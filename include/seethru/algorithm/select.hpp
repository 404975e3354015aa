// Selections, which keep order. Each returns its count, and so waits; its `_into` form writes the count to a
// one-element view, and only enqueues. An output that is too small gets what fits: the waiting form then
// throws, and the other reports the full count.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <seethru/algorithm/in_order.hpp>

namespace seethru {

namespace detail {

/// What decides which elements are kept: a test of flags, of the elements themselves, or of their neighbours.
enum class selector : std::uint8_t { flags, elements, neighbours };

/// `tested` is the flags, or else `in` again. `rest` is at most one output.
template <selector By, class Backend, class In, class Tested, class Test, class Count, class Kept,
          class... Rest>
void run_selection(const Backend& backend, const char* algorithm, const In& in, const Tested& tested,
                   const function<Test>& test, const Count& count, const Kept& kept, const Rest&... rest) {
  constexpr int list_bytes = By == selector::flags ? 0 : sizeof(typename In::value_type);
  call<Backend, decltype(detail::strided_source(tested)), In::rank> selecting(
      backend, algorithm, detail::strided_source(tested), in.shape());
  detail::check_functions<Backend, function<Test>>(selecting.trace);
  auto data = detail::input_table(in);
  if (In::rank > 1 && !flat_source<typename In::source_type> && By == selector::flags)
    selecting.trace.note("in is not dense, so each element's position is divided out");
  auto total = detail::count_output(algorithm, count);

  const auto move_to = [&](auto to_kept, auto... to_rest) {
    const auto launch = [&](const auto& program) {
      const auto span = [&] {
        if constexpr (By == selector::flags && In::rank > 1) {
          return detail::shorten_rows(backend, selecting.work);
        } else {
          return single_elements{};
        }
      }();
      auto tests = detail::loader_of<
          std::conditional_t<By == selector::flags, for_flagging, for_listing<typename In::value_type>>>(
          backend, selecting, program);
      const auto heads = [&] {
        if constexpr (By == selector::neighbours) {
          return detail::heads_of_runs(backend, tests, data, test);
        } else {
          return passing_heads<decltype(tests), function<Test, typename Backend::site>>{
              {selecting.work.size()}, tests, {test.callable}};
        }
      }();
      if (span.value() > 1) selecting.trace.note("each position stands for ", span.value(), " elements");
      detail::trace_in_order(selecting);
      detail::launch_select<list_bytes>(backend, heads, span, total.template sited<Backend>(),
                                        detail::compaction_of<true>(backend, data, to_kept),
                                        detail::compaction_of<false>(backend, data, to_rest)...);
    };
    selecting.template run<true>(launch, data, total, to_kept, to_rest...);
  };
  move_to(detail::output_table(algorithm, kept, in.size()),
          detail::output_table(algorithm, rest, in.size())...);
}

template <selector By, class Backend, class In, class Tested, class Test, class Count, class... Outs>
void select_views(const Backend& backend, const char* algorithm, const In& in, const Tested& tested,
                  const function<Test>& test, const Count& count, const Outs&... outs) {
  using element = read_t<typename In::source_type>;
  if constexpr ((accepts<Backend, Outs, element>() && ...) && accepts<Backend, Count, index_t>()) {
    detail::write_safely(
        backend, algorithm, {larger(in.size(), 1), false}, detail::reading_views(in, tested),
        [&](const auto&... to) { detail::run_selection<By>(backend, algorithm, in, tested, test, to...); },
        detail::receiving<index_t>(count), detail::receiving<element>(outs)...);
  }
}

template <class Backend, class In, class Flags, class Count, class... Outs>
void select_flagged(const Backend& backend, const char* algorithm, const In& in, const Flags& flags,
                    const Count& count, const Outs&... outs) {
  detail::select_views<selector::flags>(backend, algorithm, in,
                                        detail::fitted_to(algorithm, "flags", flags, in),
                                        detail::hold(convert_to<bool>{}), count, outs...);
}

/// Calls `enqueue(view of out, view of a count)`, and returns that count if `out` had room.
template <class Executor, class Out, class Enqueue>
index_t counted_selection(const Executor& ex, const char* algorithm, Out&& out, const Enqueue& enqueue) {
  const auto kept = seethru::view(std::forward<Out>(out));
  const index_t count = detail::waited_count(backend_of(ex), [&](const auto& into) { enqueue(kept, into); });
  detail::check_room(algorithm, "out", kept, count);
  return count;
}

template <class Flags>
concept flag_view = viewable<Flags> && std::is_constructible_v<bool, view_value_t<Flags>>;

}  // namespace detail

inline namespace SEETHRU_BUILD {

/// Keeps the elements whose flag is nonzero. No function runs on the others. `flags` broadcasts to `in`.
template <viewable In, detail::flag_view Flags, viewable Out, viewable Count>
void select_into(const executor auto& ex, In&& in, Flags&& flags, Out&& out, Count&& count) {
  detail::select_flagged(backend_of(ex), "select", seethru::view(std::forward<In>(in)),
                         seethru::view(std::forward<Flags>(flags)), seethru::view(std::forward<Count>(count)),
                         seethru::view(std::forward<Out>(out)));
}

template <viewable In, detail::flag_view Flags, viewable Out>
index_t select(const executor auto& ex, In&& in, Flags&& flags, Out&& out) {
  return detail::counted_selection(ex, "select", std::forward<Out>(out), [&](auto kept, auto count) {
    seethru::select_into(ex, std::forward<In>(in), std::forward<Flags>(flags), kept, count);
  });
}

/// Keeps the elements for which `keeps(element)`.
template <viewable In, detail::tests_elements_of<detail::view_source_t<In>> Predicate, viewable Out,
          viewable Count>
void select_if_into(const executor auto& ex, In&& in, Predicate keeps, Out&& out, Count&& count) {
  const auto elements = seethru::view(std::forward<In>(in));
  detail::select_views<detail::selector::elements>(
      backend_of(ex), "select_if", elements, elements, detail::hold(keeps),
      seethru::view(std::forward<Count>(count)), seethru::view(std::forward<Out>(out)));
}

template <viewable In, detail::tests_elements_of<detail::view_source_t<In>> Predicate, viewable Out>
index_t select_if(const executor auto& ex, In&& in, Predicate keeps, Out&& out) {
  return detail::counted_selection(ex, "select_if", std::forward<Out>(out), [&](auto kept, auto count) {
    seethru::select_if_into(ex, std::forward<In>(in), keeps, kept, count);
  });
}

template <viewable In, class P, viewable Out>
  requires(!detail::tests_elements_of<P, detail::view_source_t<In>>)
void select_if(const executor auto&, In&&, P p, Out&&) = delete;  // seethru: p must take one element

/// Writes the row-major positions of the nonzero flags.
template <detail::flag_view Flags, viewable Out, viewable Count>
void nonzero_into(const executor auto& ex, Flags&& flags, Out&& out, Count&& count) {
  const auto tested = seethru::view(std::forward<Flags>(flags));
  detail::select_flagged(backend_of(ex), "nonzero", seethru::iota(tested.size()).reshape(tested.shape()),
                         tested, seethru::view(std::forward<Count>(count)),
                         seethru::view(std::forward<Out>(out)));
}

template <detail::flag_view Flags, viewable Out>
index_t nonzero(const executor auto& ex, Flags&& flags, Out&& out) {
  return detail::counted_selection(ex, "nonzero", std::forward<Out>(out), [&](auto kept, auto count) {
    seethru::nonzero_into(ex, std::forward<Flags>(flags), kept, count);
  });
}

/// Keeps the first of each run of neighbours for which `equal(earlier, later)`.
template <viewable In, viewable Out, viewable Count, detail::compares_keys_of<In> Equal = equal_to<>>
void unique_into(const executor auto& ex, In&& in, Out&& out, Count&& count, Equal equal = {}) {
  const auto elements = seethru::view(std::forward<In>(in));
  detail::select_views<detail::selector::neighbours>(
      backend_of(ex), "unique", elements, elements, detail::hold(equal),
      seethru::view(std::forward<Count>(count)), seethru::view(std::forward<Out>(out)));
}

template <viewable In, viewable Out, detail::compares_keys_of<In> Equal = equal_to<>>
index_t unique(const executor auto& ex, In&& in, Out&& out, Equal equal = {}) {
  return detail::counted_selection(ex, "unique", std::forward<Out>(out), [&](auto kept, auto count) {
    seethru::unique_into(ex, std::forward<In>(in), kept, count, equal);
  });
}

/// `select`, with the other elements going to `rest`. The count is of those kept.
template <viewable In, detail::flag_view Flags, viewable Kept, viewable Rest, viewable Count>
void partition_into(const executor auto& ex, In&& in, Flags&& flags, Kept&& kept, Rest&& rest,
                    Count&& count) {
  detail::select_flagged(backend_of(ex), "partition", seethru::view(std::forward<In>(in)),
                         seethru::view(std::forward<Flags>(flags)), seethru::view(std::forward<Count>(count)),
                         seethru::view(std::forward<Kept>(kept)), seethru::view(std::forward<Rest>(rest)));
}

template <viewable In, detail::flag_view Flags, viewable Kept, viewable Rest>
index_t partition(const executor auto& ex, In&& in, Flags&& flags, Kept&& kept, Rest&& rest) {
  const auto elements = seethru::view(std::forward<In>(in));
  const auto chosen = seethru::view(std::forward<Kept>(kept));
  const auto others = seethru::view(std::forward<Rest>(rest));
  const index_t count = detail::waited_count(backend_of(ex), [&](const auto& into) {
    seethru::partition_into(ex, elements, std::forward<Flags>(flags), chosen, others, into);
  });
  detail::check_room("partition", "kept", chosen, count);
  detail::check_room("partition", "rest", others, elements.size() - count);
  return count;
}

}  // namespace SEETHRU_BUILD
}  // namespace seethru
