// What every call across ranks shares: checks, and the gathering of one value from each.
#pragma once

#include <mpi.h>

#include <exception>
#include <vector>

#include <seethru/reducer/reducer.hpp>
#include <seethru/source/survey.hpp>

namespace seethru::detail {

inline void check_mpi(int status, const char* algorithm) {
  if (status != MPI_SUCCESS) fail(algorithm, ": MPI failed with code ", status);
}

/// An intercommunicator gathers from the other group, whose ranks have no place in this one's order.
inline void check_communicator(MPI_Comm ranks, const char* algorithm) {
  int has_started = 0;
  int has_ended = 0;
  check_mpi(MPI_Initialized(&has_started), algorithm);
  check_mpi(MPI_Finalized(&has_ended), algorithm);
  if (has_started == 0 || has_ended != 0) fail(algorithm, ": call it between MPI_Init and MPI_Finalize");
  if (ranks == MPI_COMM_NULL) fail(algorithm, ": the communicator is MPI_COMM_NULL");
  int joins_two_groups = 0;
  check_mpi(MPI_Comm_test_inter(ranks, &joins_two_groups), algorithm);
  if (joins_two_groups != 0)
    fail(algorithm, ": an intercommunicator has no order of ranks; use MPI_Intercomm_merge");
}

/// `reducer`'s operation on the host, where the ranks' partials are joined.
template <class T, class Reducer>
auto operation_across_ranks(const Reducer& reducer) {
  using operation = operation_t<Reducer, T>;
  static_assert(plain_bytes<typename operation::partial>,
                "seethru: across ranks, a reducer's values must be copyable as bytes");
  static_assert(!lambdas_in<operation>::device_only,
                "seethru: ranks' results are joined on the host; mark the reducer's lambda SEETHRU_FN");
  return reducer.template bind<T, anywhere>();
}

inline int rank_in(MPI_Comm ranks, const char* algorithm) {
  int rank = 0;
  check_mpi(MPI_Comm_rank(ranks, &rank), algorithm);
  return rank;
}

inline int rank_count(MPI_Comm ranks, const char* algorithm) {
  int count = 0;
  check_mpi(MPI_Comm_size(ranks, &count), algorithm);
  return count;
}

/// Each rank's `make()`, in rank order. If any rank's throws, all throw, so that none is left waiting.
template <class T, class Make>
std::vector<T> from_each_rank(const char* algorithm, MPI_Comm ranks, const Make& make) {
  check_communicator(ranks, algorithm);
  std::vector<maybe<T>> offers(rank_count(ranks, algorithm));
  maybe<T> mine;
  std::exception_ptr failure;
  detail::attempt([&] { mine.emplace(make()); },
                  [&](const char* /*cause*/) { failure = std::current_exception(); });
  check_mpi(MPI_Allgather(&mine, sizeof(mine), MPI_BYTE, offers.data(), sizeof(mine), MPI_BYTE, ranks),
            algorithm);
  if (failure) std::rethrow_exception(failure);

  std::vector<T> all;
  all.reserve(offers.size());
  for (const maybe<T>& offer : offers) {
    if (!offer) fail(algorithm, ": rank ", all.size(), " failed");
    all.push_back(*offer);
  }
  return all;
}

/// Calls `join(earlier, later)` for pairs of so many ranks, until rank 0 has all. A tree keeps a sum's error
/// small however many there are.
template <class Join>
void join_ranks(int count, const Join& join) {
  for (int step = 1; step < count; step *= 2) {
    for (int k = 0; k + step < count; k += 2 * step) join(k, k + step);
  }
}

}  // namespace seethru::detail
