// Every rank makes all the data, takes its own part, and compares with a plain loop over the whole.
#include <seethru/interop/mpi.hpp>

#include <cmath>
#include <numeric>

#include "../support/affine.hpp"
#include "../support/device.hpp"

namespace tests {
namespace {

class Mpi : public needs_device {
 protected:
  void SetUp() override {
    needs_device::SetUp();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  }

  /// Calls `check(size of the whole, this rank's first position, its count)` with each rank empty in turn,
  /// and none.
  void for_each_sharing(const std::function<void(index_t, index_t, index_t)>& check) const {
    for (int empty = -1; empty < ranks; ++empty) {
      SCOPED_TRACE(testing::Message() << "rank " << rank << ", with rank " << empty << " empty");
      const auto counts =
          tabulate<index_t>(ranks, [&](index_t k) { return k == empty ? 0 : 1 + (k + 1) % 3 * 40'000; });
      check(std::accumulate(counts.begin(), counts.end(), index_t{0}),
            std::accumulate(counts.begin(), counts.begin() + rank, index_t{0}), counts[rank]);
    }
  }

  int rank = 0;
  int ranks = 1;
};

template <class T>
std::vector<T> part_of(const std::vector<T>& all, index_t first, index_t count) {
  return {all.begin() + first, all.begin() + first + count};
}

TEST_F(Mpi, FoldsAndScansKeepRankOrder) {
  for_each_sharing([](index_t n, index_t first, index_t count) {
    const auto maps = random_objects<affine>(n + 1);
    const affine init{3, 5};
    std::vector<affine> running{init};
    for (index_t i = 0; i < n; ++i) running.push_back(compose{}(running.back(), maps[i]));
    device_array<affine> in(part_of(maps, first, count));
    auto out = zeros<affine>(count);
    const auto reducer = st::fold(init, compose{});
    EXPECT_TRUE(
        same(std::vector{st::mpi::reduce(device(), MPI_COMM_WORLD, in.view(), reducer)}, {running.back()}));
    st::mpi::exclusive_scan(device(), MPI_COMM_WORLD, in.view(), out.view(), reducer);
    EXPECT_TRUE(same(out.read(), part_of(running, first, count)));
    st::mpi::inclusive_scan(device(), MPI_COMM_WORLD, in.view(), in.view(), reducer);
    EXPECT_TRUE(same(in.read(), part_of(running, first + 1, count)));
  });
}

TEST_F(Mpi, PositionsAndMeansAreOfTheWhole) {
  for_each_sharing([](index_t n, index_t first, index_t count) {
    const auto values = tabulate<int>(n, [](index_t i) { return i / 30'000 + random_between(0, 3); });
    device_array<int> in(part_of(values, first, count));
    const auto reducer = st::together(st::argmax, st::mean);
    const auto [highest, mean] = st::mpi::reduce(device(), MPI_COMM_WORLD, in.view(), reducer);
    auto places = zeros<index_t>(count);
    auto means = zeros<double>(count);
    st::mpi::inclusive_scan(device(), MPI_COMM_WORLD, in.view(),
                            st::zip(st::zip(places.view(), st::discard), means.view()), reducer);

    index_t best = -1;
    double total = 0;
    const auto all_places =
        tabulate<index_t>(n, [&](index_t i) { return best = i == 0 || values[i] > values[best] ? i : best; });
    const auto all_means =
        tabulate<double>(n, [&](index_t i) { return (total += values[i]) / static_cast<double>(i + 1); });
    EXPECT_EQ(highest.key, best);
    EXPECT_TRUE(n > 0 ? mean == all_means.back() : mean != mean);
    EXPECT_TRUE(same(places.read(), part_of(all_places, first, count)));
    EXPECT_TRUE(same(means.read(), part_of(all_means, first, count)));
  });
}

struct is_late {
  SEETHRU_FN bool operator()(int x) const { return x >= 50'000; }
};

struct doubled {
  SEETHRU_FN index_t operator()(index_t x) const { return 2 * x; }
};

TEST_F(Mpi, StatisticsAndFiltersAreOfTheWhole) {
  for_each_sharing([](index_t n, index_t first, index_t count) {
    device_array<int> in(tabulate<int>(count, [&](index_t i) { return first + i; }));
    const auto twice_the_late = st::then(st::where(is_late{}, st::element_count), doubled{});
    const auto [variance, log_sum, lowest, twice] = st::mpi::reduce(
        device(), MPI_COMM_WORLD, in.view(),
        st::together(st::variance, st::logsumexp, st::where(is_late{}, st::argmin), twice_the_late));
    const auto late_before = [](index_t i) { return 2 * std::max<index_t>(i - 50'000, 0); };
    const auto size = static_cast<double>(n);
    EXPECT_EQ(lowest.key, n > 50'000 ? 50'000 : -1);
    EXPECT_EQ(twice, late_before(n));
    if (n > 0) {
      EXPECT_NEAR(variance, (size * size - 1) / 12, 1e-3);
      EXPECT_NEAR(log_sum, size - 1 + std::log(std::expm1(-size) / std::expm1(-1.0)), 1e-9);
    }

    auto out = zeros<index_t>(count);
    st::mpi::exclusive_scan(device(), MPI_COMM_WORLD, in.view(), out.view(), twice_the_late);
    EXPECT_TRUE(
        same(out.read(), tabulate<index_t>(count, [&](index_t i) { return late_before(first + i); })));
  });
}

struct position_and_count {
  SEETHRU_FN index_t
  operator()(const st::tuple<st::key_value_pair<index_t, std::uint32_t>, index_t>& both) const {
    return st::get<0>(both).key * 1'000'000 + st::get<1>(both);
  }
};

TEST_F(Mpi, GroupsByIndexAreOfTheWhole) {
  for_each_sharing([](index_t n, index_t first, index_t count) {
    const index_t groups = random_between(0, 1) == 0 ? 2 : 30'011;
    const auto values = random_objects<std::uint32_t>(n);
    const ints names = random_values<int>(n, -1, groups);
    device_array<std::uint32_t> in(part_of(values, first, count));
    device_array<int> indices(part_of(names, first, count));
    auto folds = zeros<affine>(groups);
    auto found = zeros<index_t>(groups);
    st::mpi::reduce_into(
        device(), MPI_COMM_WORLD, st::by_index(in.view(), indices.view(), groups),
        st::zip(folds.view(), found.view()),
        st::together(st::on(make_affine{}, st::fold(affine{3, 5}, compose{})),
                     st::then(st::together(st::argmax, st::element_count), position_and_count{})));

    std::vector<affine> totals(groups, affine{3, 5});
    std::vector<index_t> best(groups, -1);
    std::vector<index_t> counts(groups);
    for (index_t i = 0; i < n; ++i) {
      const index_t k = names[i];
      if (k < 0 || k == groups) continue;
      totals[k] = compose{}(totals[k], make_affine{}(values[i]));
      if (counts[k]++ == 0 || values[i] > values[best[k]]) best[k] = i;
    }
    EXPECT_TRUE(same(folds.read(), totals));
    EXPECT_TRUE(same(found.read(),
                     tabulate<index_t>(groups, [&](index_t k) { return best[k] * 1'000'000 + counts[k]; })));
  });
}

TEST_F(Mpi, RanksMustAgreeOnTheGroups) {
  device_array<int> in({1, 0});
  const auto sums = [&](index_t groups) {
    auto out = zeros<int>(groups);
    st::mpi::reduce_into(device(), MPI_COMM_WORLD, st::by_index(in.view(), in.view(), groups), out.view());
    return out.read();
  };
  EXPECT_TRUE(ranks == 1 || refuses([&] { sums(rank == 0 ? 2 : 3); }, {"2 groups", "has 3"}));
  EXPECT_EQ(sums(3), (ints{0, ranks, 0}));
}

TEST_F(Mpi, RefusesACommunicatorWithNoOrderOfRanks) {
  device_array<int> in({1, 2});
  const auto sum_over = [&](MPI_Comm group) {
    return [&, group] { st::mpi::reduce(device(), group, in.view()); };
  };
  EXPECT_TRUE(refuses(sum_over(MPI_COMM_NULL), {"MPI_COMM_NULL"}));
  if (ranks == 1) return;

  MPI_Comm own_group = MPI_COMM_NULL;
  MPI_Comm between = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0 ? 0 : 1, rank, &own_group);
  MPI_Intercomm_create(own_group, 0, MPI_COMM_WORLD, rank == 0 ? 1 : 0, 0, &between);
  EXPECT_TRUE(refuses(sum_over(between), {"intercommunicator"}));
  MPI_Comm_free(&between);
  MPI_Comm_free(&own_group);
}

TEST_F(Mpi, OneRanksFailureIsThrownOnAll) {
  device_array<int> in({1, 2});
  const auto sum = [&](int* data) { return st::mpi::reduce(device(), MPI_COMM_WORLD, st::view(data, 2)); };
  EXPECT_TRUE(refuses([&] { sum(rank == 0 ? nullptr : in.data()); }, {rank == 0 ? "null" : "rank 0 failed"}));
  EXPECT_EQ(sum(in.data()), 3 * ranks);
}

}  // namespace
}  // namespace tests

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
