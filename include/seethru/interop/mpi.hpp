// Reductions and scans of data that is shared out among MPI ranks. The whole is every rank's elements in rank
// order. Each rank works on its own executor, and only its partial results travel.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <utility>
#include <vector>

#include <seethru/algorithm/reduce.hpp>
#include <seethru/algorithm/scan.hpp>
#include <seethru/backend/executors.hpp>
#include <seethru/interop/mpi/by_index.hpp>
#include <seethru/interop/mpi/ranks.hpp>

namespace seethru {
namespace detail {

/// Gives `Reducer`'s partial, unfinished.
template <class Reducer>
struct unfinished : reducer_base {
  Reducer whole;

  template <class Operation>
  struct operation : Operation {
    using result = typename Operation::partial;

    SEETHRU_INLINE static result finish(const result& total, index_t /*count*/) { return total; }
    [[noreturn]] static result empty() { fail("no elements have no partial result"); }
  };

  template <class T, class Site>
  operation<operation_t<Reducer, T, Site>> bind() const {
    return {whole.template bind<T, Site>()};
  }
};

/// Some ranks' elements.
template <class Partial>
struct shard {
  maybe<Partial> total;
  index_t count = 0;

  template <class Operation>
  SEETHRU_INLINE Partial followed_by(const Operation& op, const Partial& later) const {
    return total ? op.combine(*total, op.rebased(later, count)) : later;
  }
};

template <class Operation>
struct give_finished {
  Operation op;
  typename Operation::partial total;
  index_t count;
  constructed_at output;
  SEETHRU_INLINE void operator()(index_t group) const { output(group, op.finish(total, count)); }
};

/// The result for the elements of `all`, which have the type `T`.
template <class T, class Backend, class Partial, class Reducer>
auto finish_shard(const Backend& backend, const shard<Partial>& all, const Reducer& reducer) {
  using site =
      std::conditional_t<finishes_on_device<operation_t<Reducer, T>>, typename Backend::site, anywhere>;
  using operation = operation_t<Reducer, T, site>;
  const operation op = reducer.template bind<T, site>();
  if (!all.total) return detail::waited_empty(backend, op);
  if constexpr (finishes_on_device<operation>) {
    return detail::waited_result<typename operation::result>(backend, [&](void* address) {
      detail::for_each_index(backend, 1, give_finished<operation>{op, *all.total, all.count, {address}});
    });
  } else {
    return op.finish(*all.total, all.count);
  }
}

/// `Reducer`, for elements that follow those of `earlier`.
template <class Reducer, class OnHost>
struct continued : reducer_base {
  using shard_type = shard<typename OnHost::partial>;

  Reducer whole;
  shard_type earlier;

  template <class Operation>
  struct operation : Operation {
    shard_type earlier;

    SEETHRU_INLINE typename Operation::result finish(const typename Operation::partial& total,
                                                     index_t count) const {
      return Operation::finish(earlier.followed_by(*this, total), earlier.count + count);
    }
    /// With no elements of its own the result is that of the earlier ones, if there are any.
    struct unless_earlier {
      maybe<empty_t<Operation>> none;
    };
    unless_earlier empty() const {
      unless_earlier kept;
      if (!earlier.total) kept.none.emplace(Operation::empty());
      return kept;
    }
    SEETHRU_INLINE typename Operation::result finish_empty(const unless_earlier& kept) const {
      if (earlier.total) return Operation::finish(*earlier.total, earlier.count);
      return detail::finish_empty(static_cast<const Operation&>(*this), *kept.none);
    }
  };

  template <class T, class Site>
  operation<operation_t<Reducer, T, Site>> bind() const {
    return {whole.template bind<T, Site>(), earlier};
  }
};

/// The elements of all ranks, or with `only_earlier`, of those before this one.
template <class Executor, class View, class Reducer, class Backend = typename Executor::backend_type>
auto join_shards(const char* algorithm, const Executor& ex, MPI_Comm ranks, const View& in,
                 const Reducer& reducer, bool only_earlier) {
  const auto op = detail::operation_across_ranks<typename View::value_type>(reducer);
  using shard_type = shard<typename decltype(op)::partial>;
  std::vector<shard_type> all = detail::from_each_rank<shard_type>(algorithm, ranks, [&] {
    shard_type mine{{}, in.size()};
    if (!in.empty()) mine.total.emplace(seethru::reduce(ex, in, unfinished<Reducer>{{}, reducer}));
    return mine;
  });
  const int count = only_earlier ? rank_in(ranks, algorithm) : static_cast<int>(all.size());
  detail::join_ranks(count, [&](int k, int next) {
    if (const shard_type& later = all[next]; later.total)
      all[k] = {maybe(all[k].followed_by(op, *later.total)), all[k].count + later.count};
  });
  return count > 0 ? all[0] : shard_type{};
}

template <class Executor, class View, class Reducer, class Backend = typename Executor::backend_type>
auto after_earlier_ranks(const char* algorithm, const Executor& ex, MPI_Comm ranks, const View& in,
                         const Reducer& reducer) {
  return continued<Reducer, operation_t<Reducer, typename View::value_type>>{
      {}, reducer, detail::join_shards(algorithm, ex, ranks, in, reducer, true)};
}

}  // namespace detail

/// Every rank of the communicator must make each call, with the same reducer and element type. Its `in` may
/// have any size, or none. Positions count through all ranks.
namespace mpi::inline SEETHRU_BUILD {

/// Returns the same result on every rank.
template <viewable In, reducer Reducer = detail::sum_reducer>
auto reduce(const executor auto& ex, MPI_Comm ranks, In&& in, const Reducer& reducer = {}) {
  const auto all =
      detail::join_shards("mpi::reduce", ex, ranks, seethru::view(std::forward<In>(in)), reducer, false);
  return detail::finish_shard<detail::view_value_t<In>>(backend_of(ex), all, reducer);
}

/// Writes the same results on every rank. The number of groups, and the size of a row, must be the same on
/// all.
template <class View, class Indices, viewable Out, reducer Reducer = detail::sum_reducer>
void reduce_into(const executor auto& ex, MPI_Comm ranks, const detail::index_groups<View, Indices>& groups,
                 Out&& out, const Reducer& reducer = {}) {
  detail::reduce_by_index_across(ex, ranks, groups, seethru::view(std::forward<Out>(out)), reducer);
}

/// Writes this rank's part of the scan. It waits for the ranks' totals, and then only enqueues.
template <viewable In, viewable Out, reducer Reducer = detail::sum_reducer>
void inclusive_scan(const executor auto& ex, MPI_Comm ranks, In&& in, Out&& out,
                    const Reducer& reducer = {}) {
  const auto elements = seethru::view(std::forward<In>(in));
  seethru::inclusive_scan(ex, elements, std::forward<Out>(out),
                          detail::after_earlier_ranks("mpi::inclusive_scan", ex, ranks, elements, reducer));
}

template <viewable In, viewable Out, reducer Reducer = detail::sum_reducer>
void exclusive_scan(const executor auto& ex, MPI_Comm ranks, In&& in, Out&& out,
                    const Reducer& reducer = {}) {
  const auto elements = seethru::view(std::forward<In>(in));
  seethru::exclusive_scan(ex, elements, std::forward<Out>(out),
                          detail::after_earlier_ranks("mpi::exclusive_scan", ex, ranks, elements, reducer));
}

}  // namespace mpi::inline SEETHRU_BUILD
}  // namespace seethru
