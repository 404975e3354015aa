// The steps that every algorithm shares, between its own checks and its kernel.
#pragma once

#include <type_traits>

#include <seethru/algorithm/overlap_guard.hpp>
#include <seethru/algorithm/reachable.hpp>
#include <seethru/algorithm/repeated_output.hpp>
#include <seethru/algorithm/side_table.hpp>
#include <seethru/program/compile.hpp>
#include <seethru/program/program.hpp>
#include <seethru/source/stores.hpp>
#include <seethru/view/combine.hpp>

namespace seethru::detail {

/// Refuses what cannot run on this back end, and notes what runs slowly there.
template <class Backend, class... Parts>
void check_functions([[maybe_unused]] call_trace& trace) {
  if constexpr (!Backend::is_gpu) {
    static_assert(!(lambdas_in<Parts>::device_only || ...),
                  "seethru: a __device__ lambda cannot run on the CPU; mark it SEETHRU_FN");
    if ((lambdas_in<Parts>::wrapped || ...))
      trace.note(
          "nvcc calls a SEETHRU_FN lambda through a pointer on the host; a function object is much faster");
  }
}

/// Calls `launch()` once the `source` that `work` describes and the `side_table`s are safe to use. An overlap
/// may repoint any of them.
template <bool GuardsOverlap, class Backend, class Launch, class Source, class... Tables>
void launch_safely(const Backend& backend, const char* algorithm, call_trace& trace, const Launch& launch,
                   layout& work, Source& source, Tables&... tables) {
  detail::check_functions<Backend, decltype(tables.elements)...>(trace);
  constexpr int leaves =
      (leaves_t<Source, use::read>::size + ... + leaves_t<decltype(tables.elements), use::read>::size);
  memory_map<leaves> map;
  map.add_operands(source, work);
  (map.template add_table<Tables::how>(tables.elements, tables.is_positional), ...);
  detail::check_reachable(backend, algorithm, map.leaves());

  if constexpr (GuardsOverlap) {
    const overlap_guard<Backend> guard(backend, map.leaves(), trace);
    launch();
    guard.finish();
  } else {
    launch();
  }
}

/// A call over one strided source. It holds a copy of the source, which an overlap may repoint.
/// `Extra` operands of the layout are the algorithm's own.
template <class Backend, class Source, int Rank, int Extra = 0>
class call {
  static constexpr bool is_reshaped = summary_of<Source>::has_unravelled;

 public:
  static constexpr int operands = operand_count<Source> + Extra;
  /// Kernels come in two sizes: for one axis, and for any number.
  static constexpr int most_axes = Rank == 1 && !is_reshaped ? 1 : max_rank;

  call(const Backend& backend, const char* algorithm, const Source& source, const shape<Rank>& extents)
      : trace(algorithm, Backend::name),
        work(extents),
        backend_(&backend),
        algorithm_(algorithm),
        source_(source) {
    detail::check_functions<Backend, Source>(trace);
    if constexpr (looks_up<Source>) trace.note("a gather or scatter goes an element at a time");
    detail::place_leaves(work, source_);
  }

  /// Calls `launch(program)`, once `work` describes that program and the `side_table`s are safe to use. A
  /// call that writes only after all its reading needs no `GuardsOverlap`.
  template <bool GuardsOverlap, class Launch, class... Tables>
  void run(const Launch& launch, Tables&... tables) {
    bool straight = true;
    if constexpr (is_reshaped) straight = work.size() == 0 || detail::straighten_leaves(work, source_);
    if (!straight) trace.note("no strides describe a reshape, so each element's position is divided out");

    const auto compile_and_launch = [&] {
      if (straight) {
        launch(compiler<typename Backend::site, true>::template compile<use::read, 0>(source_));
      } else if constexpr (is_reshaped) {
        launch(compiler<typename Backend::site, false>::template compile<use::read, 0>(source_));
      }
    };
    detail::launch_safely<GuardsOverlap>(*backend_, algorithm_, trace, compile_and_launch, work, source_,
                                         tables...);
  }

  call_trace trace;
  layout_with<operands> work;

 private:
  const Backend* backend_;
  const char* algorithm_;
  Source source_;
};

/// Calls `launch()` once the `side_table`s are safe to use, for a call that has no source beside them.
template <class Backend, class Launch, class... Tables>
void launch_on_tables(const Backend& backend, const char* algorithm, call_trace& trace, const Launch& launch,
                      Tables&... tables) {
  layout_with<1> no_work;
  leaf<sink<true>, index_t> no_source{};
  detail::launch_safely<true>(backend, algorithm, trace, launch, no_work, no_source, tables...);
}

/// Stops compilation, with one message, unless `Value`s can be stored in the view `Out`.
template <class Backend, class Out, class Value>
consteval bool accepts() {
  constexpr bool writable = writable_with<typename Out::reference, Value>;
  static_assert(writable,
                "seethru: out must be writable, and the values must convert to its elements; "
                "it cannot be const, computed, or a std::vector<bool>");
  if constexpr (writable && Backend::is_gpu)
    return each_store<runs_on_device, typename Out::reference, Value>();
  return writable;
}

}  // namespace seethru::detail
