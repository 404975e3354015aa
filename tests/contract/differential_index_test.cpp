// Random calls that group by index, bucket and expand, against plain loops.
#include "../support/indexing.hpp"
#include "elements.hpp"

namespace tests {
namespace {

using Differential = differential_test;

index_t random_group_count(index_t most) { return random_between(0, most) >> random_between(0, 16); }

/// With `Rows`, the last two axes are kept.
template <class Reduction, bool Rows, bool Dense = false>
void reduce_by_index(random_case& drawn) {
  using result = typename Reduction::result;
  const random_input<Reduction, Dense> in(drawn);
  const index_t columns = Rows ? in.box.extents[6] * in.box.extents[7] : 1;
  const index_t members =
      Rows ? product(indices(in.box.extents.begin(), in.box.extents.end() - 2)) : in.size();
  const index_t groups = random_group_count((1 << 21) / std::max<index_t>(columns, 1) / sizeof(result));
  const placed<int> names = drawn.dense_input(random_indices(members, groups));
  const auto out = drawn.dense_output<result>(groups * columns, in);

  auto expected = random_case::expect(out);
  const auto values = in.values();
  const auto all = members_of(names.values(), groups);
  for (index_t i = 0; i < out.size(); ++i) {
    result total = Reduction::of_nothing();
    for (const index_t member : all[i / columns])
      total = Reduction::step(total, values[member * columns + i % columns], member);
    expected.set(i, total);
  }
  st::shape<decltype(in.composed())::rank - (Rows ? 2 : 0)> extents;
  for (std::size_t k = 0; k < extents.size(); ++k) extents[k] = in.composed().shape()[k];
  st::reduce_into(drawn.ex, st::by_index(in.composed(), st::view(names.lowest, extents), groups),
                  st::map_output(out.dense(), owning_identity{}), Reduction::reducer());
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds()) << groups << " groups from " << in.box;
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Differential, SumsFloatsByIndex) { for_cases(reduce_by_index<float_sum, false>); }
TEST_F(Differential, SumsBytesByIndex) { for_cases(reduce_by_index<byte_sum, false, true>); }
TEST_F(Differential, FindsMaximaOfRowsByIndex) { for_cases(reduce_by_index<first_maximum, true>); }
TEST_F(Differential, FoldsKilobytesByIndex) {
  for_cases(reduce_by_index<composition<kilobyte>, false, true>);
}

TEST_F(Differential, Buckets) {
  for_cases([](random_case& drawn) {
    const auto in = drawn.input<three_bytes>(random_case::extents(sizeof(three_bytes)));
    const index_t buckets = random_group_count(50'000);
    const placed<int> names = drawn.dense_input(random_indices(in.size(), buckets));
    const auto out = drawn.output<three_bytes>(in.box.extents, in);
    const auto offsets = drawn.dense_output<int>(buckets + 1, names);

    auto expected = random_case::expect(out);
    auto expected_offsets = random_case::expect(offsets);
    const auto values = in.values();
    int placed_so_far = 0;
    index_t k = 0;
    for (const indices& members : members_of(names.values(), buckets)) {
      expected_offsets.set(k++, placed_so_far);
      for (const index_t i : members) expected.set(placed_so_far++, values[i]);
    }
    expected_offsets.set(k, placed_so_far);
    st::bucket(drawn.ex, in.view(), names.dense(), out.view(), offsets.dense());
    drawn.ex.wait();
    EXPECT_TRUE(expected.holds()) << "from " << in.box;
    EXPECT_TRUE(expected_offsets.holds());
  });
}

struct plus_position_in_segment {
  SEETHRU_FN std::uint16_t operator()(std::uint16_t value, index_t j) const {
    return static_cast<std::uint16_t>(value + j);
  }
};

TEST_F(Differential, Expands) {
  for_cases([](random_case& drawn) {
    const indices extents = random_case::extents(2);
    const by_segments groups(drawn, extents);
    const auto in = drawn.dense_input<std::uint16_t>(std::ssize(groups.members));
    const auto out = drawn.output<std::uint16_t>(extents, in);

    auto expected = random_case::expect(out);
    const auto values = in.values();
    for (index_t k = 0; k < in.size(); ++k) {
      for (index_t j = 0; j < std::ssize(groups.members[k]); ++j)
        expected.set(groups.members[k][j], plus_position_in_segment{}(values[k], j));
    }
    st::expand(drawn.ex, in.dense(), groups.offsets.dense(), out.view(), plus_position_in_segment{});
    drawn.ex.wait();
    EXPECT_TRUE(expected.holds());
  });
}

}  // namespace
}  // namespace tests
