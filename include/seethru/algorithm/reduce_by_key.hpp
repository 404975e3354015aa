// reduce_by_key, which waits for its count, and reduce_by_key_into, which only enqueues.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/in_order.hpp>
#include <seethru/algorithm/kernels.hpp>
#include <seethru/reducer/arithmetic.hpp>

namespace seethru {

namespace detail {

/// `keys` has the shape of `in`.
template <class Backend, class Keys, class In, class Operation, class Equal, class KeysOut, class Out,
          class Count>
void reduce_runs(const Backend& backend, const Keys& keys, const In& in, const Operation& op,
                 const function<Equal>& equal, const KeysOut& keys_out, const Out& out, const Count& count) {
  constexpr const char* algorithm = "reduce_by_key";
  auto both = detail::make_node<zip_kind>(no_function{}, keys.source(), detail::strided_source(in));
  call<Backend, decltype(both), In::rank> folding(backend, algorithm, both, in.shape());
  detail::check_functions<Backend, Operation, function<Equal>>(folding.trace);
  auto lookup = detail::input_table(keys);
  auto first_keys = detail::output_table(algorithm, keys_out, in.size());
  auto results = detail::output_table(algorithm, out, in.size());
  auto total = detail::count_output(algorithm, count);

  const auto launch = [&](const auto& program) {
    auto key_loader = detail::loader_of<for_listing<typename Keys::value_type>>(
        backend, folding, detail::slot_at<0>(program.children));
    auto reader = detail::loader_of<for_reducing<sizeof(typename Operation::partial)>>(
        backend, folding, detail::slot_at<1>(program.children));
    detail::trace_in_order(folding);
    detail::launch_reduce_runs(backend, detail::heads_of_runs(backend, key_loader, lookup, equal), op, reader,
                               results.template sited<Backend>(), results.capacity(),
                               detail::compaction_of<true>(backend, lookup, first_keys),
                               total.template sited<Backend>());
  };
  folding.template run<true>(launch, lookup, first_keys, results, total);
}

template <class Backend, class Keys, class In, class KeysOut, class Out, class Count, class Reducer,
          class Equal>
void reduce_views_by_key(const Backend& backend, const Keys& given_keys, const In& in,
                         const KeysOut& keys_out, const Out& out, const Count& count, const Reducer& reducer,
                         const function<Equal>& equal) {
  auto op = detail::scanning_with<typename Backend::site, typename In::value_type>(reducer);
  using key = read_t<typename Keys::source_type>;
  using result = typename decltype(op)::result;
  if constexpr (accepts<Backend, KeysOut, key>() && accepts<Backend, Out, const result&>() &&
                accepts<Backend, Count, index_t>()) {
    const auto keys = detail::fitted_to("reduce_by_key", "keys", given_keys, in);
    detail::write_safely(
        backend, "reduce_by_key", {larger(in.size(), 1), false}, detail::reading_views(keys, in),
        [&](const auto&... outs) { detail::reduce_runs(backend, keys, in, op, equal, outs...); },
        detail::receiving<key>(keys_out), detail::receiving<result>(out), detail::receiving<index_t>(count));
  }
}

}  // namespace detail

inline namespace SEETHRU_BUILD {

/// For each run of neighbours with `equal(earlier key, later key)`, writes its first key and its result.
/// `count` gets the number of runs, even if the outputs are too small for them all. `keys` broadcasts to
/// `in`.
template <viewable Keys, viewable In, viewable KeysOut, viewable Out, viewable Count,
          reducer Reducer = detail::sum_reducer, detail::compares_keys_of<Keys> Equal = equal_to<>>
void reduce_by_key_into(const executor auto& ex, Keys&& keys, In&& in, KeysOut&& keys_out, Out&& out,
                        Count&& count, const Reducer& reducer = {}, Equal equal = {}) {
  detail::reduce_views_by_key(
      backend_of(ex), seethru::view(std::forward<Keys>(keys)), seethru::view(std::forward<In>(in)),
      seethru::view(std::forward<KeysOut>(keys_out)), seethru::view(std::forward<Out>(out)),
      seethru::view(std::forward<Count>(count)), reducer, detail::hold(equal));
}

/// Returns the number of runs. If an output is too small it gets what fits, and the call throws.
template <viewable Keys, viewable In, viewable KeysOut, viewable Out, reducer Reducer = detail::sum_reducer,
          detail::compares_keys_of<Keys> Equal = equal_to<>>
index_t reduce_by_key(const executor auto& ex, Keys&& keys, In&& in, KeysOut&& keys_out, Out&& out,
                      const Reducer& reducer = {}, Equal equal = {}) {
  const auto first_keys = seethru::view(std::forward<KeysOut>(keys_out));
  const auto results = seethru::view(std::forward<Out>(out));
  const index_t count = detail::waited_count(backend_of(ex), [&](const auto& into) {
    seethru::reduce_by_key_into(ex, std::forward<Keys>(keys), std::forward<In>(in), first_keys, results, into,
                                reducer, equal);
  });
  detail::check_room("reduce_by_key", "keys_out", first_keys, count);
  detail::check_room("reduce_by_key", "out", results, count);
  return count;
}

}  // namespace SEETHRU_BUILD
}  // namespace seethru
