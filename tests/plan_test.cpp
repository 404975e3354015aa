// The planner is plain host code: whatever it does to a loop nest, the same elements must meet.
#include <seethru/gpu/plan/box_reduction.hpp>
#include <seethru/gpu/plan/columns.hpp>
#include <seethru/gpu/plan/in_order.hpp>
#include <seethru/gpu/plan/splits.hpp>
#include <seethru/gpu/plan/teams.hpp>
#include <seethru/layout/footprint.hpp>
#include <seethru/layout/straighten.hpp>
#include <seethru/program/describe.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <vector>

#include "support/checks.hpp"

namespace tests {
namespace {

namespace plan = st::detail;
using indices = std::vector<index_t>;

constexpr int shared_bytes = 48 << 10;

plan::gpu_limits device_with(index_t processors = 132, int block_size = 256, int room = shared_bytes) {
  return {static_cast<int>(processors), block_size, 32, room, room, room, &plan::hopper_plans};
}

/// A copy's nest: operand 0 is read, and operand 1 written.
plan::layout_with<2> copy_of(const indices& extents, const indices& in, const indices& out,
                             int element_bytes = 4) {
  plan::layout_with<2> work;
  work.rank = static_cast<int>(extents.size());
  std::ranges::copy(extents, work.extent.begin());
  std::ranges::copy(in, work.operands[0].stride.begin());
  std::ranges::copy(out, work.operands[1].stride.begin());
  work.operands[0].element_bytes = work.operands[1].element_bytes = element_bytes;
  work.operands[1].written = true;
  return work;
}

/// Strides of a box of an array whose axes lie in any order and direction.
indices random_strides(const indices& extents) {
  indices order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  if (random_between(0, 1) == 0) std::ranges::shuffle(order, random_engine());
  indices strides(extents.size());
  index_t step = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    strides[*axis] = random_between(0, 5) == 0 ? -step : step;
    step *= extents[*axis] + (random_between(0, 3) == 0 ? 1 : 0);
  }
  return strides;
}

plan::layout_with<2> random_copy(index_t most_axes, index_t longest, int element_bytes = 4) {
  const auto extents = random_values<index_t>(random_between(1, most_axes), 1, longest);
  return copy_of(extents, random_strides(extents), random_strides(extents), element_bytes);
}

/// Each operand's offset, at each position in row-major order.
template <int Operands>
std::vector<std::array<index_t, Operands>> visits(const plan::layout_with<Operands>& work) {
  return tabulate<std::array<index_t, Operands>>(work.size(), [&](index_t position) {
    std::array<index_t, Operands> at{};
    for (int i = 0; i < Operands; ++i) at[i] = work.operands[i].offset;
    for (int k = work.rank - 1; k >= 0; position /= work.extent[k--]) {
      for (int i = 0; i < Operands; ++i) at[i] += position % work.extent[k] * work.operands[i].stride[k];
    }
    return at;
  });
}

template <class T>
std::vector<T> sorted(std::vector<T> values) {
  std::ranges::sort(values);
  return values;
}

indices extents_of(const plan::layout_with<2>& work) {
  return {work.extents().begin(), work.extents().end()};
}

plan::tile_extents tile_for(const plan::layout& work) {
  return plan::plan_box_copy(work, device_with()).tile;
}

TEST(Planner, MergesOnlyAxesThatEveryOperandStepsThroughEvenly) {
  auto dense = copy_of({4, 1, 5, 6}, {30, 99, 6, 1}, {30, 7, 6, 1});
  dense.merge_axes();
  EXPECT_EQ(extents_of(dense), (indices{120}));

  auto padded_rows = copy_of({4, 5, 6}, {40, 8, 1}, {30, 6, 1});
  padded_rows.merge_axes();
  EXPECT_EQ(extents_of(padded_rows), (indices{20, 6}));
}

TEST(Planner, APermutationOfBothSidesBecomesFlat) {
  auto work = copy_of({6, 4, 5}, {-1, 30, 6}, {-1, 30, 6});
  work.face_forward(work.principal());
  work.sort_axes(work.principal());
  work.merge_axes();
  EXPECT_EQ(extents_of(work), (indices{120}));
  EXPECT_EQ(work.operands[0].offset, -5);
}

TEST(Planner, MergingKeepsTheOrderAndSortingKeepsThePairs) {
  for (int trial = 0; trial < 500; ++trial) {
    auto work = random_copy(6, 4);
    const auto before = visits(work);
    work.merge_axes();
    ASSERT_EQ(visits(work), before) << "trial " << trial;

    work.face_forward(1);
    work.sort_axes(1);
    work.merge_axes();
    const auto after = visits(work);
    ASSERT_EQ(sorted(after), sorted(before)) << "trial " << trial;
    ASSERT_TRUE(std::ranges::is_sorted(after, {}, [](const auto& at) { return at[1]; })) << "trial " << trial;
  }
}

TEST(Planner, StraighteningAReshapeKeepsItsOffsets) {
  int straightened = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const auto source = random_copy(4, 6);
    const plan::layout_with<1> inner(source, 0);
    index_t columns = random_between(1, inner.size());
    while (inner.size() % columns != 0) --columns;
    auto work = copy_of({inner.size() / columns, columns}, {columns, 1}, {columns, 1});
    if (!plan::straighten(work, 0, inner)) continue;
    ++straightened;
    const auto wanted = visits(inner);
    for (const auto& [offset, position] : visits(work)) ASSERT_EQ(offset, wanted[position][0]) << trial;
  }
  EXPECT_GT(straightened, 250);
}

TEST(Planner, NarrowDivisionIsExactWhereverItIsChosen) {
  EXPECT_TRUE(plan::fits_narrow(INT32_MAX));
  EXPECT_FALSE(plan::fits_narrow(index_t{INT32_MAX} + 1));
  for (const index_t by : indices{1, 2, 3, 7, 638, 65'537, INT32_MAX}) {
    for (const index_t number : indices{0, by - 1, INT32_MAX - 1, INT32_MAX / by * by - 1}) {
      auto quotient = static_cast<std::uint32_t>(number);
      EXPECT_EQ(plan::radix_of(by, true).split(quotient), number % by);
      EXPECT_EQ(quotient, number / by);
    }
  }
}

TEST(Planner, OffsetsStayWideWhenOnlyTheCountIsNarrow) {
  constexpr index_t far = index_t{5} << 32;
  const auto work = copy_of({3, 4}, {far, -far / 4}, {4, 1});
  const auto steps = plan::walk_of<2, 2>(work, work.rank, plan::fits_narrow(work.size()));
  EXPECT_EQ(steps.after({}, std::uint32_t{11}).of[0], 2 * far - 3 * (far / 4));
}

TEST(Planner, OverlapIsFoundExactlyWhenAByteIsShared) {
  std::vector<char> memory(1 << 16);
  int overlapping = 0;
  int interleaved = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::array<plan::footprint, 2> prints;
    std::array<std::set<index_t>, 2> bytes;
    for (int side = 0; side < 2; ++side) {
      auto work = random_copy(3, 3, 1 << random_between(0, 2));
      plan::placement& place = work.operands[0];
      for (index_t& stride : place.stride) stride *= random_between(1, 4);
      const index_t start = (1 << 15) + random_between(0, 24);
      place.address = memory.data() + start;
      prints[side] = plan::footprint_of(work.extents(), place);
      for (const auto& at : visits(work)) {
        for (int b = 0; b < place.element_bytes; ++b)
          bytes[side].insert(start + at[0] * place.element_bytes + b);
      }
    }
    const bool shared = std::ranges::any_of(bytes[0], [&](index_t byte) { return bytes[1].contains(byte); });
    ASSERT_EQ(plan::may_overlap(prints[0], prints[1]), shared) << "trial " << trial;
    overlapping += shared ? 1 : 0;
    interleaved += !shared && prints[0].spans_meet(prints[1]) ? 1 : 0;
  }
  EXPECT_GT(overlapping, 100);
  EXPECT_GT(interleaved, 100);
}

TEST(Planner, TilesAreForCrossedAxesAndAwkwardRows) {
  EXPECT_TRUE(plan::wants_boxes(copy_of({999, 999}, {1, 999}, {999, 1}), true, plan::hopper_plans));
  EXPECT_TRUE(plan::wants_boxes(copy_of({9999, 3}, {4, 1}, {3, 1}), false, plan::hopper_plans));
  EXPECT_FALSE(plan::wants_boxes(copy_of({999, 999}, {1024, 1}, {999, 1}), true, plan::hopper_plans))
      << "long rows";
  EXPECT_FALSE(plan::wants_boxes(copy_of({9, 9}, {1, 9}, {9, 1}), true, plan::hopper_plans)) << "too small";
  EXPECT_FALSE(plan::wants_boxes(copy_of({999, 999}, {1, 999}, {1998, 2}), true, plan::hopper_plans))
      << "gaps in the output";
}

TEST(Planner, ATileTakesAShortAxisWhole) {
  for (const index_t channels : {2, 3, 5, 13}) {
    const auto work = copy_of({channels, 900, 900}, {1, 1024 * channels, channels}, {810'000, 900, 1}, 1);
    const plan::tile_extents tile = tile_for(work);
    EXPECT_EQ(tile[0], channels);
    EXPECT_GE(tile[2], 128);
  }
}

TEST(Planner, ATransposeMovesLongBurstsOnBothSides) {
  for (const int bytes : {1, 2, 4, 8}) {
    const plan::tile_extents tile = tile_for(copy_of({9001, 8999}, {1, 9001}, {8999, 1}, bytes));
    EXPECT_GE(std::min(tile[0], tile[1]) * bytes, 64) << bytes << "-byte elements";
  }
}

TEST(Planner, EveryTileFitsInSharedMemory) {
  for (int trial = 0; trial < 200; ++trial) {
    auto work = random_copy(6, trial % 2 == 0 ? 12 : 300, 1 << random_between(0, 4));
    work.merge_axes();
    if (!plan::wants_boxes(work, false, plan::hopper_plans)) continue;
    for (const int room : {8 << 10, 32 << 10, shared_bytes}) {
      const plan::box_plan found = plan::plan_box_copy(work, device_with(132, 256, room));
      const plan::tile_extents& tile = found.tile;
      for (int k = 0; k < work.rank; ++k) ASSERT_TRUE(1 <= tile[k] && tile[k] <= work.extent[k]) << trial;
      ASSERT_LE(found.shared_bytes, room) << trial;
    }
  }
}

/// A reduction of one array, whose first `group_rank` axes are those of the groups.
plan::layout_with<3> reduction_of(const indices& extents, const indices& strides, int group_rank, int bytes) {
  plan::layout_with<3> work;
  work.rank = static_cast<int>(extents.size());
  std::ranges::copy(extents, work.extent.begin());
  std::ranges::copy(strides, work.operands[0].stride.begin());
  work.operands[0].element_bytes = bytes;
  plan::number_groups(work, ~0U << static_cast<unsigned>(group_rank), false);
  return work;
}

TEST(Planner, AReductionDealsOutAllOfATileThatFits) {
  for (int trial = 0; trial < 300; ++trial) {
    const auto extents = random_values<index_t>(random_between(2, 6), 2, trial % 2 == 0 ? 12 : 300);
    const auto group_rank = static_cast<int>(random_between(0, std::ssize(extents) - 1));
    const auto work = reduction_of(extents, random_strides(extents), group_rank, 1 << random_between(0, 3));
    const auto found =
        plan::reduction_tiler{work, group_rank, device_with(132, 1 << random_between(0, 8))}.plan();
    ASSERT_LE(found.shared_bytes, shared_bytes) << trial;

    plan::tile_extents covered = plan::one_element;
    auto digits = std::vector(found.order.digits.begin(), found.order.digits.begin() + found.order.length);
    digits.insert(digits.end(), {found.order.loop, found.order.outer_loop});
    for (const auto& digit : digits) {
      ASSERT_TRUE(digit.count == 1 || digit.step == covered[digit.axis]) << trial;
      covered[digit.axis] *= digit.count;
    }
    for (int k = 0; k < work.rank; ++k) ASSERT_GE(covered[k], found.tile[k]) << trial;
  }
}

TEST(Planner, CroppedRowsOfARoundPitchSpreadOverTheBanks) {
  for (const int bytes : {1, 2, 4, 8}) {
    for (const index_t pitch : {128 / bytes, 256 / bytes, 1'024 / bytes}) {
      const auto work = reduction_of({100'000, pitch - 1}, {pitch, 1}, 1, bytes);
      EXPECT_LE((plan::reduction_tiler{work, 1, device_with()}.plan().bank_cycles), 4)
          << "a pitch of " << pitch << " elements of " << bytes << " bytes";
    }
  }
}

// Each split keeps a total in scratch memory.
TEST(Planner, SplitsCoverTheRoundsAndGrowAtMostLinearly) {
  for (int trial = 0; trial < 2'000; ++trial) {
    const index_t blocks = random_between(1, 1'000);
    const index_t rounds = random_between(1, index_t{2} << random_between(0, 24));
    const index_t worth_tapering = trial % 2 == 0 ? 6 : 16;
    const auto found = plan::plan_splits(rounds, blocks, 1, worth_tapering, plan::hopper_plans);
    SCOPED_TRACE(testing::Message() << rounds << " rounds on " << blocks << " blocks");
    ASSERT_LT(found.rounds_before(found.splits - 1), rounds);
    ASSERT_GE(found.rounds_before(found.splits), rounds);
    ASSERT_LE(found.splits, (7 * blocks) + (rounds / 32));
    if (rounds < worth_tapering * blocks) continue;
    // Lengths are rounded, which may add up to a tenth.
    ASSERT_LE(plan::plan_splits(10 * rounds, blocks, 1, worth_tapering, plan::hopper_plans).splits,
              11 * found.splits);
  }
}

TEST(Planner, AJoinHasRoomForEveryLevel) {
  for (int trial = 0; trial < 500; ++trial) {
    const index_t rounds = random_between(3, index_t{3} << random_between(0, 22));
    const auto join = plan::in_clusters(plan::plan_splits(rounds, rounds, 1, 16, plan::hopper_plans),
                                        1 << random_between(0, 8), plan::hopper_plans);
    index_t totals = 0;
    index_t tickets = 0;
    for (index_t left = join.splits; left > 1; tickets += left) {
      totals += left;
      left = plan::ceil_div(left, index_t{1} << join.cluster_bits);
    }
    ASSERT_EQ(join.splits + plan::second_level(join), totals) << join.splits << " splits";
    ASSERT_EQ(1 + plan::second_level(join), tickets) << join.splits << " splits";
  }
}

// The bound on a float sum's error rests on this.
TEST(Planner, NoWarpTileOfSegmentsHasMoreRoundsThanAllowed) {
  for (index_t items = 1; items < index_t{1} << 34; items += 1 + items / 7) {
    const plan::ordered_job job{{1, 0, 16, false, 160}, items, 1'024, 16, 3};
    EXPECT_LE(plan::plan_ordered_tiles(job, device_with()).tile_size, plan::warp_tiles * 32 * 160)
        << items << " items";
  }
}

TEST(Planner, BlocksTakeOneTurnJustWhenEveryTileHasOne) {
  for (index_t items = 1; items < index_t{1} << 26; items += 1 + items / 7) {
    const auto tiles = plan::plan_ordered_tiles({{8, 4, 0, false}, items, 1'024, 16, 3}, device_with());
    EXPECT_EQ(tiles.turns == 1, plan::ceil_div(items, tiles.tile_size) <= 3 * 132) << items << " items";
  }
}

TEST(Planner, WideStripsOfColumnsLeaveNoProcessorIdle) {
  for (int trial = 0; trial < 500; ++trial) {
    const index_t columns = random_between(2, index_t{2} << random_between(0, 18));
    const index_t rows = random_between(128, index_t{128} << random_between(0, 14));
    const index_t processors = random_between(1, 300);
    const auto found = plan::plan_columns(columns, rows, 4, 8, 16, device_with(processors));
    const index_t width = 1 << found.strip_bits;
    const auto strips = static_cast<index_t>(found.strips.value());
    ASSERT_TRUE(width <= 32 || strips * found.splits >= processors)
        << rows << " x " << columns << " on " << processors;
    ASSERT_EQ(strips, plan::ceil_div(columns, width));
    ASSERT_EQ(found.splits, plan::ceil_div(rows, found.rows_per_split));
  }
}

TEST(Planner, StripsThatLookBackNeedUnderOnePercent) {
  for (int trial = 0; trial < 500; ++trial) {
    const index_t columns = random_between(2, index_t{2} << random_between(0, 12));
    const index_t rows = random_between(100'000, 10'000'000);
    const int element_bytes = 1 << random_between(0, 3);
    const int partial_bytes = 4 << random_between(0, 2);
    const auto found =
        plan::plan_strips(columns, columns, rows, element_bytes, partial_bytes, 4, device_with());
    ASSERT_TRUE(found.width > 0 || element_bytes < partial_bytes) << rows << " x " << columns;
    ASSERT_LE(100 * plan::column_nodes(found.tiles) * 2 * partial_bytes, rows * element_bytes)
        << rows << " x " << columns;
  }
}

TEST(Planner, SplitsOfColumnsAreAsLongInNarrowStripsAsInWideOnes) {
  const auto narrow = plan::plan_columns(256, 8'000, 4, 8, 16, device_with());
  const auto wide = plan::plan_columns(256, 800'000, 4, 8, 16, device_with());
  EXPECT_LT(narrow.strip_bits, wide.strip_bits);
  EXPECT_EQ(narrow.rows_per_split, wide.rows_per_split);
}

void expect_sound_teams(const plan::team_job& job, const plan::gpu_limits& device) {
  const plan::team_plan teams = plan::plan_teams(job, device);
  const index_t team = 1 << teams.team_bits;
  const index_t lanes = 1 << teams.lane_bits;
  const index_t parts = teams.row_splits.value();
  EXPECT_GE(parts * lanes * teams.depth, job.vectors);
  EXPECT_GE(teams.splits / parts * (team / lanes) * teams.row_depth, job.rows);
  EXPECT_TRUE(teams.splits == 1 || job.is_striped || team == device.block_size)
      << "a warp joins one group's totals";
  if (job.keeps_order) {
    EXPECT_TRUE(teams.row_depth == 1 || (lanes == 1 && parts == 1)) << "a thread's rows must be whole";
    EXPECT_TRUE(parts == 1 || lanes == team) << "part of a row must be all that a split has";
  }
  EXPECT_LE(job.groups * (teams.splits - 1) * job.total_bytes,
            (4 << 20) + (job.groups * job.rows * job.vectors * job.vector_bytes / 100));
}

TEST(Planner, TeamsCoverTheirGroupsInOrderWithLittleScratch) {
  const auto up_to = [](int bits) { return random_between(1, index_t{1} << random_between(0, bits)); };
  for (int trial = 0; trial < 20'000 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const int bytes = 1 << random_between(0, 8);
    const index_t kind = random_between(0, 2);
    expect_sound_teams({up_to(17), up_to(10), up_to(16), bytes, std::min(bytes, 16),
                        16 << random_between(0, 3), kind == 1, kind == 2, 0},
                       device_with(up_to(8), 64 << random_between(0, 2)));
  }
}

TEST(Planner, SplitsCoverEveryRoundOnce) {
  for (int trial = 0; trial < 500; ++trial) {
    const index_t rounds = random_between(1, index_t{1} << random_between(0, 22));
    const auto parts =
        plan::plan_splits(rounds, random_between(1, 600), random_between(1, 50), 16, plan::hopper_plans);
    index_t covered = 0;
    for (int part = 0; part < parts.splits; covered += parts.rounds_in(part++)) {
      ASSERT_EQ(parts.rounds_before(part), covered) << "trial " << trial;
      ASSERT_LT(covered, rounds) << "trial " << trial;
    }
    ASSERT_GE(covered, rounds) << "trial " << trial;
  }
}

}  // namespace
}  // namespace tests
