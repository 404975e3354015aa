// The last resort against overlap, for outputs that scatter, hide elements, or choose their target. No copy
// of an array would do there, or none in proportion to the call. So the call keeps its values in a list, a
// second step finds where each goes, and only a third writes anything.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <seethru/algorithm/call.hpp>
#include <seethru/algorithm/kernels.hpp>

namespace seethru::detail {

template <class Value, class Reference>
struct pending_store {
  maybe<Value> value;
  maybe<slot<0, Reference>> target;
};

template <class Pending>
struct keep_value {
  Pending* pending;

  SEETHRU_ANY_CALLEE
  template <class Value>
  SEETHRU_INLINE void operator()(index_t i, const Value& value) const {
    pending[i].value.emplace(value);
  }
};

template <class Pending, class Out>
struct find_target {
  Pending* pending;
  Out out;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void operator()(index_t i) const {
    if (pending[i].value) pending[i].target.emplace({out.at(i)});
  }
};

template <class Pending>
struct store_value {
  const Pending* pending;

  SEETHRU_INLINE void operator()(index_t i) const {
    if (pending[i].value) detail::assign((*pending[i].target).value, *pending[i].value);
  }
};

/// An output view, and the type that its values wait as. A class may be an expression that still refers to
/// the input, so it is converted to the output's element where it can be.
template <class Value, class View, class Given = std::remove_cvref_t<Value>,
          class Element = typename View::value_type>
struct typed_output {
  using value = std::conditional_t<std::is_class_v<Given> && !std::is_empty_v<Element> &&
                                       std::is_convertible_v<const Given&, Element>,
                                   Element, Given>;
  using view_type = View;
  View view;
};

template <class Value, class View>
typed_output<Value, View> receiving(const View& out) {
  return {out};
}

/// Stands in for an output until `finish`. It receives at most `most` values.
template <class Backend, class Output>
class deferred_output {
  using view_type = typename Output::view_type;
  using table_type = decltype(detail::output_table("", std::declval<view_type>()));
  using sited_type = decltype(std::declval<table_type>().template sited<Backend>());
  using pending = pending_store<typename Output::value, reference_t<sited_type>>;
  static constexpr bool is_discarded = summary_of<typename view_type::source_type>::fits_any_shape;

 public:
  deferred_output(const Backend& backend, const char* algorithm, const Output& out, index_t most)
      : backend_(&backend),
        view_(out.view),
        table_(detail::output_table(algorithm, out.view)),
        count_(is_discarded ? 0 : smaller(out.view.size(), most)),
        pending_(backend, count_) {}

  auto stand_in() const {
    if constexpr (is_discarded) {
      return view_;
    } else {
      const auto keep = detail::hold(keep_value<pending>{pending_.data()});
      return detail::make_view(detail::make_node<output_kind<tabulating_writer>>(keep, leaf<positions>{}),
                               view_.shape());
    }
  }

  void find_targets() const {
    if constexpr (!is_discarded)
      detail::for_each_index(
          *backend_, count_,
          find_target<pending, sited_type>{pending_.data(), table_.template sited<Backend>()});
  }

  void finish() const {
    if constexpr (!is_discarded)
      detail::for_each_index(*backend_, count_, store_value<pending>{pending_.data()});
  }

 private:
  const Backend* backend_;
  view_type view_;
  table_type table_;
  index_t count_;
  scratch_array<pending> pending_;
};

/// How an algorithm's outputs follow its inputs.
struct write_pattern {
  index_t most;      ///< No output gets more values.
  bool by_position;  ///< Each position is written from the same position of the input, so in place is safe.
};

template <class Backend, class... Tables>
bool needs_deferring(const Backend& backend, const char* algorithm, write_pattern pattern, Tables... tables) {
  memory_map<(leaves_t<decltype(tables.elements), use::read>::size + ...)> map;
  (map.template add_table<Tables::how>(tables.elements, pattern.by_position), ...);
  if (!detail::must_defer_writes(map.leaves(), pattern.most)) return false;
  detail::check_reachable(backend, algorithm, map.leaves());
  return true;
}

template <class... Views>
inline constexpr int lookups_in = (0 + ... + indirection<typename Views::source_type>::lookups);

template <int ReadLookups, class... Outs>
inline constexpr bool may_need_deferring = ((indirection<typename Outs::source_type>::choices > 0) || ...) ||
                                           (lookups_in<Outs...> > 0 && lookups_in<Outs...> + ReadLookups > 1);

/// Calls `run(the outputs' views...)`, or `run` of stand-ins whose values are stored afterwards. `ins` are
/// the views that it reads. Only calls that could need the second form compile it.
template <class Backend, class Run, class... Ins, std::size_t... Is, class... Outputs>
void write_safely([[maybe_unused]] const Backend& backend, [[maybe_unused]] const char* algorithm,
                  [[maybe_unused]] write_pattern pattern,
                  [[maybe_unused]] const indexed_slots<std::index_sequence<Is...>, Ins...>& ins,
                  const Run& run, const Outputs&... outs) {
  constexpr bool can_wait = (std::is_copy_constructible_v<typename Outputs::value> && ...);
  if constexpr (can_wait && may_need_deferring<lookups_in<Ins...>, typename Outputs::view_type...>) {
    if (detail::needs_deferring(backend, algorithm, pattern, detail::input_table(detail::slot_at<Is>(ins))...,
                                detail::output_table(algorithm, outs.view)...)) {
      call_trace(algorithm, Backend::name)
          .say("in overlaps out through an index, mask or function, so the writes are deferred");
      const auto run_deferred = [&](const auto&... deferred) {
        run(deferred.stand_in()...);
        (deferred.find_targets(), ...);
        (deferred.finish(), ...);
      };
      return run_deferred(deferred_output<Backend, Outputs>(backend, algorithm, outs, pattern.most)...);
    }
  }
  run(outs.view...);
}

template <class... Views>
slots<Views...> reading_views(const Views&... ins) {
  return {{ins}...};
}

}  // namespace seethru::detail
