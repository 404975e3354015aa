// inclusive_scan and exclusive_scan. They only enqueue.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/group_sizes.hpp>
#include <seethru/algorithm/in_order.hpp>
#include <seethru/algorithm/kernels.hpp>
#include <seethru/algorithm/misfits.hpp>
#include <seethru/algorithm/row_segments.hpp>
#include <seethru/reducer/arithmetic.hpp>

namespace seethru {

namespace detail {

/// Whether groups that lie side by side may go to kernels of their own.
template <class Operation>
inline constexpr bool scans_columns = plain_bytes<typename Operation::partial> &&
                                      sizeof(total_of<Operation>) <= 64 && alignof(total_of<Operation>) <= 16;

/// One scan of a nonempty input. `action` assigns the input to the output.
/// Under nvcc 12, a member's lambda draws a false warning if it captures a type that the class does not name,
/// hence `Groups`.
template <class Backend, class Groups, class Action, int Rank, class Operation, class Form>
struct scan_call {
  const Backend& backend;
  const char* algorithm;
  Action action;
  shape<Rank> extents;
  Operation op;
  Form form;

  template <viewable View>
  void over(const View& /*whole*/) const {
    auto scan = start<0>(action);
    scan.template run<true>(
        [&](const auto& program) { launch(scan, no_heads{{scan.work.size()}}, program); });
  }

  template <class View>
  void over(const axis_groups<View>& groups) const {
    auto scan = start<2>(action);
    detail::number_groups(scan.work, groups.axes, false);
    scan.template run<true>([&](const auto& program) {
      auto within = scan.work;
      const reduction plan(scan.work, within, false, false);
      if constexpr (Rank > 1 && scans_columns<Operation>) {
        if (detail::try_scan_columns(backend, program, op, form, plan, scan.trace)) return;
      }
      scan.work.copy_from(plan.whole<decltype(scan)::operands>());
      launch(scan, row_heads{{scan.work.size()}, divisor<std::uint64_t>(within.size())}, program);
    });
  }

  template <class View, class Offsets>
  void over(const segment_groups<View, Offsets>& groups) const {
    auto scan = start<0>(action);
    auto offsets = detail::input_table(groups.offsets);
    scan.template run<true>(
        [&](const auto& program) {
          launch(scan, detail::heads_of_segments(backend, offsets, groups.elements.size()), program);
        },
        offsets);
  }

  template <class View, class Keys, class Equal>
  void over(const run_groups<View, Keys, Equal>& groups) const {
    auto scan = start<0>(detail::make_node<zip_kind>(no_function{}, action, groups.keys.source()));
    detail::check_functions<Backend, function<Equal>>(scan.trace);
    auto lookup = detail::input_table(groups.keys);
    scan.template run<true>(
        [&](const auto& both) {
          const auto keys = detail::loader_of<for_flagging>(backend, scan, detail::slot_at<1>(both.children));
          launch(scan, detail::heads_of_runs(backend, keys, lookup, groups.equal),
                 detail::slot_at<0>(both.children));
        },
        lookup);
  }

 private:
  template <int Extra, class Source>
  call<Backend, Source, Rank, Extra> start(const Source& source) const {
    call<Backend, Source, Rank, Extra> scan(backend, algorithm, source, extents);
    detail::check_functions<Backend, Operation>(scan.trace);
    return scan;
  }

  template <class Call, class Heads, class Program>
  void launch(Call& scan, const Heads& heads, const Program& program) const {
    auto reader = detail::loader_of(backend, scan, detail::input_of(program));
    auto writer = [&] {
      if constexpr (decltype(reader)::holds_elements) {
        // Bytes are cheap to read, so longer vectors save more in the scan than they cost in the stores.
        constexpr int wanted = sizeof(typename decltype(reader)::value) == 1
                                   ? kernel_tuning::widened_bytes / larger(bytes_moved<Program>(true), 1)
                                   : 0;
        return detail::loader_of<loader_style<wanted, 16>>(backend, scan, detail::output_of(program));
      } else {
        return detail::loader_of(backend, scan, program);
      }
    }();
    detail::trace_in_order(scan);
    detail::launch_scan(backend, heads, op, form, reader, writer);
  }
};

template <bool Inclusive, class Backend, class Groups, class Out, class Reducer>
void scan_groups(const Backend& backend, const Groups& groups, const Out& out, const Reducer& reducer) {
  const char* const algorithm = Inclusive ? "inclusive_scan" : "exclusive_scan";
  const auto ins = detail::views_of(groups);
  const auto in = detail::slot_at<0>(ins);
  using in_type = std::remove_const_t<decltype(in)>;
  auto op = detail::scanning_with<typename Backend::site, typename in_type::value_type>(reducer);
  using result = typename decltype(op)::result;
  if constexpr (accepts<Backend, Out, const result&>()) {
    detail::check_output_for_elements(algorithm, in, out);
    if (in.empty()) return call_trace(algorithm, Backend::name).print("none", in.shape(), 0);

    const auto form = [&] {
      if constexpr (Inclusive) {
        return inclusive{};
      } else {
        return exclusive<empty_t<decltype(op)>>{
            detail::needed_empty("exclusive_scan: each group starts empty", op)};
      }
    }();
    const auto scan_to = [&](const auto& to) {
      const auto results = detail::make_view(detail::flattened_source(to), in.shape());
      if constexpr (is_groups<Groups, row_segment_groups>) {
        detail::scan_row_segments(backend, algorithm, groups, results, op.op, form);
      } else {
        auto action = detail::assigning<result>(detail::strided_source(results), detail::strided_source(in));
        scan_call<Backend, Groups, decltype(action), in_type::rank, decltype(op),
                  std::remove_const_t<decltype(form)>>{backend, algorithm, action, in.shape(), op, form}
            .over(groups);
      }
    };
    // Keys and offsets are read at other positions than the one that is written.
    detail::write_safely(backend, algorithm, {in.size(), decltype(ins)::indices::size() == 1}, ins, scan_to,
                         detail::receiving<result>(out));
  }
}

}  // namespace detail

inline namespace SEETHRU_BUILD {

/// Gives each element the reducer's result for its group so far, itself included. `out` may have any shape of
/// the input's size, and may be the input.
template <scan_grouping Groups, viewable Out, reducer Reducer = detail::sum_reducer>
void inclusive_scan(const executor auto& ex, Groups&& groups, Out&& out, const Reducer& reducer = {}) {
  detail::scan_groups<true>(backend_of(ex), detail::as_groups(std::forward<Groups>(groups)),
                            seethru::view(std::forward<Out>(out)), reducer);
}

/// The same without the element itself, so the first of a group gets the result for no elements.
template <scan_grouping Groups, viewable Out, reducer Reducer = detail::sum_reducer>
void exclusive_scan(const executor auto& ex, Groups&& groups, Out&& out, const Reducer& reducer = {}) {
  detail::scan_groups<false>(backend_of(ex), detail::as_groups(std::forward<Groups>(groups)),
                             seethru::view(std::forward<Out>(out)), reducer);
}

template <executor E, detail::like_an_input In, class... Rest>
  requires detail::misfits_for_groups<In, Rest...>
void inclusive_scan(E, const In&, const Rest&...) = delete;  // seethru: pass views, then sum, a fold or such

template <executor E, detail::like_an_input In, class... Rest>
  requires detail::misfits_for_groups<In, Rest...>
void exclusive_scan(E, const In&, const Rest&...) = delete;  // seethru: pass views, then sum, a fold or such

}  // namespace SEETHRU_BUILD
}  // namespace seethru
