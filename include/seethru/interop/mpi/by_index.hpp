// A group-by across ranks. Each makes a tally for every result. Each then joins all ranks' tallies for a
// slice of the results, so what it sends and receives does not grow with their number.
#pragma once

#include <mpi.h>

#include <climits>
#include <vector>

#include <seethru/algorithm/by_index.hpp>
#include <seethru/interop/mpi/ranks.hpp>

namespace seethru::detail {

/// Gives `Reducer`'s tally in place of its result.
template <class Reducer>
struct tallied : reducer_base {
  Reducer whole;

  template <class T, class Site>
  giving_tallies<operation_t<Reducer, T, Site>> bind() const {
    return {whole.template bind<T, Site>()};
  }
};

/// So many bytes as one element, since MPI counts in `int`.
class mpi_bytes {
 public:
  mpi_bytes(int bytes, const char* algorithm) {
    check_mpi(MPI_Type_contiguous(bytes, MPI_BYTE, &type_), algorithm);
    check_mpi(MPI_Type_commit(&type_), algorithm);
  }
  mpi_bytes(const mpi_bytes&) = delete;
  mpi_bytes& operator=(const mpi_bytes&) = delete;
  ~mpi_bytes() { MPI_Type_free(&type_); }

  MPI_Datatype type() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

/// Replaces this rank's `tallies` by those of all. Rank `k` has `sizes[k].members` positions. `received` is
/// room for as many tallies, whose number is a multiple of the ranks'.
template <class Operation, class Tally>
void join_tallies(const char* algorithm, MPI_Comm ranks, const tallying<Operation>& op,
                  const std::vector<index_sizes>& sizes, std::vector<Tally>& tallies,
                  std::vector<Tally>& received) {
  const auto count = static_cast<int>(sizes.size());
  const auto slice = static_cast<int>(tallies.size() / count);
  const mpi_bytes tally(sizeof(Tally), algorithm);
  check_mpi(MPI_Alltoall(tallies.data(), slice, tally.type(), received.data(), slice, tally.type(), ranks),
            algorithm);

  std::vector<index_t> firsts{0};
  for (const index_sizes& each : sizes) firsts.push_back(firsts.back() + each.members);
  detail::join_ranks(count, [&](index_t k, index_t next) {
    for (index_t i = 0; i < slice; ++i) {
      if (const Tally& later = received[(next * slice) + i])
        detail::append(op, received[(k * slice) + i], op.rebased(*later, firsts[next] - firsts[k]));
    }
  });
  check_mpi(MPI_Allgather(received.data(), slice, tally.type(), tallies.data(), slice, tally.type(), ranks),
            algorithm);
}

template <class Executor, class View, class Indices, class Out, class Reducer,
          class Backend = typename Executor::backend_type>
void reduce_by_index_across(const Executor& ex, MPI_Comm ranks, const index_groups<View, Indices>& groups,
                            const Out& out, const Reducer& reducer) {
  const char* const algorithm = "mpi::reduce_into";
  using value = typename View::value_type;
  using on_host = operation_t<Reducer, value>;
  using on_device = operation_t<Reducer, value, typename Backend::site>;
  static_assert(sizeof(tally_of<on_host>) == sizeof(tally_of<on_device>));
  const Backend backend = backend_of(ex);
  const on_device op = reducer.template bind<value, typename Backend::site>();
  const finishing_tallies<on_device> finish{
      {op}, detail::needed_empty("mpi::reduce_into: a group may be empty", op)};

  index_t count = 0;
  owned_memory kept;
  std::vector<tally_of<on_host>> tallies;
  std::vector<tally_of<on_host>> received;
  const auto kept_tallies = [&] {
    return seethru::view(reinterpret_cast<tally_of<on_device>*>(kept.get()), count);
  };
  const std::vector<index_sizes> sizes = detail::from_each_rank<index_sizes>(algorithm, ranks, [&] {
    count = detail::checked_group_count(algorithm, "out", groups, out);
    const index_t slice = ceil_div(count, rank_count(ranks, algorithm));
    if (slice > INT_MAX) fail(algorithm, ": ", count, " results are too many for MPI");
    kept = detail::scratch_for(backend, count, sizeof(tally_of<on_device>));
    seethru::reduce_into(ex, groups, kept_tallies(), tallied<Reducer>{{}, reducer});
    tallies.resize(slice * rank_count(ranks, algorithm));
    received.resize(tallies.size());
    if (count > 0) backend.copy(tallies.data(), kept.get(), count * sizeof(tally_of<on_device>));
    backend.wait();
    return index_sizes{groups.indices.size(), detail::size_of_axes(groups.elements, Indices::rank),
                       groups.count};
  });
  for (const index_sizes& each : sizes) {
    if (each.groups == sizes[0].groups && each.columns == sizes[0].columns) continue;
    fail(algorithm, ": one rank has ", sizes[0].groups, " groups of ", sizes[0].columns,
         " results, but another has ", each.groups, " of ", each.columns);
  }
  if (count == 0) return;

  detail::join_tallies(algorithm, ranks, tallying<on_host>{detail::operation_across_ranks<value>(reducer)},
                       sizes, tallies, received);
  backend.copy(kept.get(), tallies.data(), count * sizeof(tally_of<on_device>));
  backend.wait();
  detail::copy_view(backend, algorithm, seethru::map(finish, kept_tallies()),
                    detail::make_view(detail::flattened_source(out), shape<1>(count)));
}

}  // namespace seethru::detail
