// Each collective alone, in a kernel of a few lines. SYCL's CPU device runs these at warp widths 32 and 64.
#include <cstdlib>
#include <numeric>

#include "support/affine.hpp"
#include "support/device.hpp"

namespace tests {
namespace {

using namespace st::detail;  // NOLINT(*-using-namespace)

/// Composes affine maps, so that any change of order shows.
struct composing {
  using partial = affine;
  static constexpr bool commutes = false;
  SEETHRU_FN static affine combine(affine a, affine b) { return compose{}(a, b); }
  SEETHRU_FN static affine lift(std::uint32_t x) { return make_affine{}(x); }
};

struct adding {
  using partial = int;
  SEETHRU_FN static int combine(int a, int b) { return a + b; }
};

/// Stands for the elements `first` up to `last`, composed in order. It is -1 for none.
int composed(int first, int last) {
  affine total{1, 0};
  for (int i = first; i < last; ++i) total = compose{}(total, composing::lift(i));
  return first < last ? static_cast<int>(total.term) : -1;
}

SEETHRU_DEVICE total_of<composing> lifted(int i) {
  total_of<composing> total;
  total.emplace(composing::lift(i));
  return total;
}

SEETHRU_DEVICE int term_of(const total_of<composing>& total) {
  return total ? static_cast<int>((*total).term) : -1;
}

template <class Body>
struct test_kernel {
  static constexpr int resident_blocks = 1;
  Body body;
  int* results;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    results[block.index() * block.size() + block.thread()] = body(block);
  }
};

struct get_warp_size {
  SEETHRU_DEVICE int operator()(const auto& block) const { return block.warp_size(); }
};

class Collective : public needs_device {
 protected:
  static int threads() { return backend_of(device()).limits().block_size; }
  static int lanes() {
    static const int width = results_of(get_warp_size{})[0];
    return width;
  }

  /// What `body(block)` returns on each thread.
  template <class Body>
  static ints results_of(Body body, int blocks = 1) {
    auto results = zeros<int>(blocks * threads());
    st::detail::launch(backend_of(device()), test_kernel<Body>{body, results.data()}, blocks, 16 << 10);
    return results.read();
  }
};

TEST_F(Collective, HasTheWidthThatWasAskedFor) {
  const char* const asked = std::getenv("CL_CONFIG_CPU_VECTORIZER_MODE");  // NOLINT(concurrency-mt-unsafe)
  EXPECT_TRUE(asked != nullptr ? lanes() == std::stoi(asked) : threads() % lanes() == 0) << lanes();
}

struct reduce_lanes {
  int count;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    auto total = lifted(block.thread());
    warp_reduce(block, composing{}, total, count);
    return block.thread() % count == 0 ? term_of(total) : 0;
  }
};

TEST_F(Collective, WarpReduceKeepsOrder) {
  for (int count = 1; count <= lanes(); count *= 2) {
    const auto expected = [&](int t) { return t % count == 0 ? composed(t, t + count) : 0; };
    EXPECT_EQ(results_of(reduce_lanes{count}), tabulate<int>(threads(), expected)) << count << " lanes";
  }
}

struct sum_lanes_twice {
  SEETHRU_DEVICE int operator()(const auto& block) const {
    index_t running = 5;
    warp_exclusive_sum(block, 2, running);
    return static_cast<int>(warp_exclusive_sum(block, lane_of(block), running));
  }
};

TEST_F(Collective, WarpExclusiveSumCarriesOn) {
  const auto expected = [](int t) { return 5 + 2 * lanes() + t % lanes() * (t % lanes() - 1) / 2; };
  EXPECT_EQ(results_of(sum_lanes_twice{}), tabulate<int>(threads(), expected));
}

struct sum_threads {
  SEETHRU_DEVICE int operator()(const auto& block) const {
    return block_exclusive_sum(block, block.thread(), reinterpret_cast<int*>(block.shared()));
  }
};

TEST_F(Collective, BlockExclusiveSumCrossesWarps) {
  EXPECT_EQ(results_of(sum_threads{}), tabulate<int>(threads(), [](int t) { return t * (t - 1) / 2; }));
}

struct count_peers {
  SEETHRU_DEVICE int operator()(const auto& block) const {
    return bit_count(warp_match<4>(block, (lane_of(block) % 3 * 0x500) + lane_of(block), 8));
  }
};

TEST_F(Collective, WarpMatchLooksOnlyAtItsBits) {
  EXPECT_EQ(results_of(count_peers{}),
            tabulate<int>(threads(), [](int t) { return (lanes() + 2 - t % lanes() % 3) / 3; }));
}

template <heads_in Rounds>
struct scan_lanes {
  int period;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    const int lane = lane_of(block);
    auto carry = lifted(-1);
    return term_of(warp_segmented_scan<Rounds, true>(block, composing{}, lifted(lane),
                                                     lane % period == period - 1, carry));
  }
};

TEST_F(Collective, WarpSegmentedScanStartsAgainAtHeads) {
  for (const int period : {1, 3, 40, 100}) {
    const auto expected = [&](int t) { return composed(t % lanes() / period * period - 1, t % lanes()); };
    EXPECT_EQ(results_of(scan_lanes<heads_in::some>{period}), tabulate<int>(threads(), expected))
        << "a head in " << period;
    EXPECT_EQ(results_of(scan_lanes<heads_in::most>{period}), tabulate<int>(threads(), expected))
        << "a head in " << period;
  }
}

struct reverse_by_exchange {
  SEETHRU_DEVICE int operator()(const auto& block) const {
    const warp_exchange<int> exchange(block.shared() + 16 * (block.thread() - lane_of(block)));
    for (int k = 0; k < 4; ++k) exchange.set(4 * lane_of(block) + k, 4 * block.thread() + k);
    block.warp_barrier();
    return exchange[4 * block.warp_size() - 1 - lane_of(block)];
  }
};

TEST_F(Collective, WarpExchangeGivesLanesEachOthersValues) {
  const auto expected = [](int t) { return 4 * (t / lanes() + 1) * lanes() - 1 - t % lanes(); };
  EXPECT_EQ(results_of(reverse_by_exchange{}), tabulate<int>(threads(), expected));
}

/// Flags the multiples of `period` below 5,000, and compacts their positions in the first warp.
struct compact_multiples {
  int period;
  int* out;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    const tile_range range{0, 0, 5'000};
    const head_flags flags{reinterpret_cast<unsigned*>(block.shared())};
    for (int w = block.thread(); w < 160; w += block.size()) flags.words[w] = 0;
    block.barrier();
    for (int i = block.thread() * period; i < range.end; i += block.size() * period) flags.set(block, i);
    block.barrier();
    const head_count found = flags.count(block, range);
    const warp_compaction<0, true, leaf<positions>, leaf<memory<int>>> compact{{{}, {{out}}, range.end}};
    if (warp_of(block) == 0) compact(block, {flags, nullptr, block.shared() + 1'024}, range, found.count, 0);
    return found.count * 10'000 + found.last;
  }
};

TEST_F(Collective, HeadFlagsAreCountedAndCompacted) {
  for (const int period : {1, 3, 97}) {
    const int count = 4'999 / period + 1;
    auto out = zeros<int>(count);
    EXPECT_EQ(results_of(compact_multiples{period, out.data()}),
              ints(threads(), count * 10'000 + (count - 1) * period));
    EXPECT_EQ(out.read(), tabulate<int>(count, [&](int k) { return k * period; }));
  }
}

using words_operand = operand<memory<std::uint32_t>, 0, use::read>;

/// Loads 0, 1, 2... from an array that is off its alignment.
struct counting_loader {
  device_array<std::uint32_t> elements;
  tile_loader<words_operand, 1, loader_style<>> loader{};

  explicit counting_loader(int size) : elements(tabulate<std::uint32_t>(size, std::identity{}), 1) {
    layout_with<1> work(st::shape{size});
    work.operands[0] = {0, {{1}}, elements.data(), 4};
    call_trace trace("", "");
    loader =
        make_loader<1, loader_style<>>(backend_of(device()), words_operand{{elements.data()}}, work, trace);
  }
};

struct load_in_order {
  tile_loader<words_operand, 1, loader_style<>> loader;
  tile_range range;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    const auto total = warp_tile_reduce(block, composing{}, loader, range);
    return lane_of(block) == 0 ? term_of(total) : 0;
  }
};

TEST_F(Collective, TileLoaderDealsOutARangeInOrder) {
  const counting_loader counting(3'000);
  const auto& loader = counting.loader;
  EXPECT_TRUE(loader.plan.is_wide);
  for (const tile_range range : {tile_range{0, 0, 3'000}, tile_range{100, 7, 1'234}, tile_range{9, 5, 5}}) {
    const int base = static_cast<int>(range.base);
    EXPECT_EQ(results_of(load_in_order{loader, range})[0], composed(base + range.begin, base + range.end));
  }
}

/// Heads are the multiples of `period`. Each lane asks for the total up to one position of the first round.
struct total_from_heads {
  tile_loader<words_operand, 1, loader_style<>> loader;
  int period;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    if (warp_of(block) > 0) return 0;
    using operation = joining<compose, anywhere, false, affine>;
    const operation op;
    int result = 0;
    total_of<operation> open;
    loader.for_rounds(block, {0, 0, 4 * block.warp_size()}, [&]<class Vector>(const Vector& vector) {
      const unsigned heads =
          bits_where<Vector::size>([&](int k) { return (vector.first + k) % period == 0; });
      const auto element = [&](int k) { return make_affine{}(read(loader.program, vector.at(k))); };
      const running_totals<operation, Vector> totals(block, op, vector, element, heads, open, block.shared());
      block.warp_barrier();
      const int last = 3 * lane_of(block);
      const auto total = totals.between(block, last / period * period, smaller(last + 1, vector.round.end));
      if (vector.round.begin <= last && last < vector.round.end) result = term_of(total);
      block.warp_barrier();
    });
    return result;
  }
};

TEST_F(Collective, RunningTotalsReachBackToTheLastHead) {
  const counting_loader counting(3'000);
  for (const int period : {1, 3, 10, 1'000}) {
    const auto expected = [&](int t) {
      return t < lanes() ? composed(3 * t / period * period, 3 * t + 1) : 0;
    };
    EXPECT_EQ(results_of(total_from_heads{counting.loader, period}), tabulate<int>(threads(), expected))
        << period;
  }
}

struct search_merge_path {
  segment_heads<leaf<memory<int>>> heads;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    const segment_tile tile = search_for_tile(block, heads, {block.index(), 0, 500});
    const index_t facts[] = {tile.base, tile.end, tile.first_segment, tile.segments};
    return static_cast<int>(facts[block.thread() % 4]);
  }
};

TEST_F(Collective, AWarpFindsItsTileOnTheMergePath) {
  // The path as a plain list: each element, and after a segment's last, its end.
  ints offsets{0};
  std::vector<merge_point> path{{0, 0}};
  for (int segment = 0; segment < 3'000; ++segment) {
    offsets.push_back(offsets.back() + (segment % 500 == 7 ? 1'300 : segment % 3));
    while (path.back().position < offsets.back()) path.push_back({segment, path.back().position + 1});
    path.push_back({segment + 1, offsets.back()});
  }

  device_array<int> bounds(offsets);
  const int tiles = static_cast<int>(path.size() / 500) + 1;
  const auto expected = [&](index_t t) {
    const auto start = [&](index_t tile) { return path[std::min(500 * tile, std::ssize(path) - 1)]; };
    const merge_point first = start(t / threads());
    const merge_point next = start(t / threads() + 1);
    return std::array{first.position, next.position - first.position, first.segment,
                      next.segment - first.segment}[t % 4];
  };
  EXPECT_EQ(results_of(search_merge_path{{{{bounds.data()}}, 3'000, offsets.back()}}, tiles),
            tabulate<int>(tiles * threads(), expected));
}

struct is_multiple {
  std::uint32_t period;
  SEETHRU_DEVICE bool operator()(std::uint32_t x) const { return x % period == 0; }
};

/// Flags the multiples in a tile, and lists them for each warp tile. Returns the sum of this warp's lists.
struct list_heads {
  passing_heads<tile_loader<words_operand, 1, loader_style<>>, is_multiple> heads;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    const tile_range tile = heads.tile({0, 1, 3'000});
    const tile_memory memory{{reinterpret_cast<unsigned*>(block.shared())}, block.shared() + 512, nullptr};
    for (int w = block.thread(); w < 128; w += block.size()) memory.flags.words[w] = 0;
    block.barrier();
    flag_heads<4>(block, heads, tile, memory);
    block.barrier();
    std::uint32_t sum = 0;
    for_warp_tiles(block, tile, [&](const tile_range& range, int /*number*/) {
      const head_list<std::uint32_t, 4> list(memory.held, range);
      const int count = memory.flags.count(block, range).count;
      for (int k = lane_of(block); k < count; k += block.warp_size()) sum += list[k];
    });
    return static_cast<int>(sum);
  }
};

TEST_F(Collective, FlagHeadsListsTheirElements) {
  const counting_loader counting(3'000);
  const ints sums = results_of(list_heads{{{3'000}, counting.loader, {7}}});
  EXPECT_EQ(std::accumulate(sums.begin(), sums.end(), 0), 7 * 428 * 429 / 2);
}

/// The first warp holds a range in shared memory, and each thread returns what it finds at its own position.
struct hold_range {
  tile_loader<words_operand, 1, loader_style<>> loader;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    int wrong = 0;
    if (warp_of(block) == 0) {
      loader.for_rounds(block, {5, 0, 1'000}, [&]<lane_vector Vector>(const Vector& vector) {
        held_vector<std::uint32_t, Vector>::store(block.shared(), loader.program, vector);
        const held_vector<std::uint32_t, Vector> held(block.shared(), vector);
        for (int k = 0; k < vector.count; ++k) wrong += static_cast<int>(held(k)) - (5 + vector.first + k);
      });
    }
    block.barrier();
    return wrong + reinterpret_cast<const int*>(block.shared())[block.thread()];
  }
};

TEST_F(Collective, HeldVectorsLieAtTheirPositions) {
  const counting_loader counting(3'000);
  EXPECT_EQ(results_of(hold_range{counting.loader}), tabulate<int>(threads(), [](int t) { return 5 + t; }));
}

/// Each thread adds up the vectors and the tails of its fragment.
struct add_fragment {
  using rows_type = row_fragments<shape_for<words_operand, shifted_access>, 1, 2>;
  words_operand program;
  rows_type rows;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    fragment<rows_type> mine(program, rows, rows.locate({}, block.thread(), rows.fragments));
    std::uint32_t sum = 0;
    for (int u = 0; u < rows_type::shape::vectors && mine.is_full(u); ++u) {
      mine.open(u);
      for (int k = 0; k < rows_type::shape::elements; ++k)
        sum += program.at(fragment<rows_type>::position{mine, u, k});
    }
    mine.for_tails(false, [&](const offsets<1>& first, int count) {
      for (int k = 0; k < count; ++k) sum += program.at(first.after(rows.step, k));
    });
    return static_cast<int>(sum);
  }
};

TEST_F(Collective, FragmentsCoverRaggedRowsOnce) {
  counting_loader counting(3'000);
  layout_with<1> work(st::shape{3, 201});
  work.operands[0] = {0, {{1'000, 1}}, counting.elements.data(), 4};
  const call_facts call = facts_of<add_fragment::rows_type::shape, words_operand>(backend_of(device()), work);
  access_plan access = plan_access(call);
  access.kind = access_kind::shifted;
  const ints sums = results_of(
      add_fragment{{{counting.elements.data()}}, {plan_rows<1, 2>(call, work, call.wide, access, false)}});
  EXPECT_EQ(std::accumulate(sums.begin(), sums.end(), 0), 3 * 200 * 201 / 2 + 201 * 3'000);
}

struct reduce_neighbours {
  int bits;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    const row_threads<false> row{bits, block.thread() & ((1 << bits) - 1)};
    auto total = lifted(block.thread());
    block_reduce(block, composing{}, total, row, block.shared());
    return row.rank == 0 ? term_of(total) : 0;
  }
};

TEST_F(Collective, BlockReduceKeepsTheOrderOfNeighbours) {
  for (int bits = 0; 1 << bits <= threads(); ++bits) {
    const auto expected = [&](int t) { return t % (1 << bits) == 0 ? composed(t, t + (1 << bits)) : 0; };
    EXPECT_EQ(results_of(reduce_neighbours{bits}), tabulate<int>(threads(), expected)) << bits << " bits";
  }
}

struct reduce_stripes {
  SEETHRU_DEVICE int operator()(const auto& block) const {
    total_of<adding> total;
    total.emplace(block.thread());
    block_reduce(block, adding{}, total, row_threads<true>{5, block.thread() / 7, 7}, block.shared());
    return block.thread() < 7 ? *total : 0;
  }
};

TEST_F(Collective, BlockReduceOfStripesLeavesOutSpareThreads) {
  const auto expected = [](int t) { return t < 7 ? 32 * t + 7 * (32 * 31 / 2) : 0; };
  EXPECT_EQ(results_of(reduce_stripes{}), tabulate<int>(threads(), expected));
}

struct scan_stripes {
  SEETHRU_DEVICE int operator()(const auto& block) const {
    total_of<composing> all;
    const auto before =
        block_exclusive_scan(block, composing{}, lifted(1'000 * (block.thread() % 4) + block.thread() / 4), 4,
                             all, block.shared());
    return term_of(block.thread() < 4 ? all : before);
  }
};

TEST_F(Collective, BlockExclusiveScanGoesDownEachStripe) {
  const auto expected = [](int t) {
    return composed(1'000 * (t % 4), 1'000 * (t % 4) + (t < 4 ? threads() : t) / 4);
  };
  EXPECT_EQ(results_of(scan_stripes{}), tabulate<int>(threads(), expected));
}

/// Copies a matrix into the other's transpose, by way of their boxes.
struct move_boxes {
  using to = operand<memory<int>, 0, use::write>;
  using from = operand<memory<int>, 1, use::read>;
  box_tiling<2, 2> tiling;

  SEETHRU_DEVICE int operator()(const auto& block) const {
    const auto tile = tiling.grid.locate(block.index());
    const node<zip_kind, no_function, to, from> arrays;
    const auto origin = load_boxes(block, arrays, tiling, tile, block.shared());
    for (int item = block.thread(); item < tiling.items.count; item += block.size()) {
      const auto start = tiling.items.starts.after(origin, item);
      box_position<3>(block.shared(), start)
          .along(tiling.steps, 0, tiling.items.loop.length(tile, start),
                 [](const auto& at, int) { to{}.at(at) = from{}.at(at); });
    }
    store_boxes(block, arrays, tiling, tile, block.shared());
    return 0;
  }
};

TEST_F(Collective, BoxesComeInAndGoOutWhole) {
  constexpr int rows = 75;
  constexpr int columns = 101;
  device_array<int> in(tabulate<int>(rows * columns, std::identity{}), 1);
  auto out = zeros<int>(rows * columns, 2);
  layout_with<2> work(st::shape{rows, columns});
  work.operands[0] = {0, {{columns, 1}}, out.data(), 4, true};
  work.operands[1] = {0, {{1, rows}}, in.data(), 4};
  gpu_limits small = backend_of(device()).limits();
  small.shared_bytes = 16 << 10;
  move_boxes body{};
  ASSERT_TRUE(plan_tiling(body.tiling, work, small));
  aim(body.tiling, work);
  results_of(body, static_cast<int>(body.tiling.grid.tiles));
  EXPECT_EQ(out.read(),
            tabulate<int>(rows * columns, [](int i) { return i / columns + i % columns * rows; }));
}

struct reduce_grid {
  split_rows<composing> grid;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    const auto split = static_cast<int>(block.index());
    auto total = lifted(split * block.size() + block.thread());
    const row_threads<false> row{lowest_bit(block.size()), block.thread()};
    return grid_reduce(block, composing{}, total, row, grid, {0, split}, 0, block.shared()) ? term_of(total)
                                                                                            : 0;
  }
};

TEST_F(Collective, GridReduceJoinsSplitsOnOneLevelOrTwo) {
  auto tickets = zeros<unsigned>(4);
  st::buffer<total_of<composing>> totals(device(), 14);
  for (const int cluster_bits : {4, 2}) {
    ints results = results_of(
        reduce_grid{
            {{divisor<std::uint64_t>(1), 1, 11, 11, 1, 1, cluster_bits}, tickets.data(), totals.data()}},
        11);
    std::erase(results, 0);
    EXPECT_EQ(results, ints{composed(0, 11 * threads())});
    EXPECT_EQ(tickets.read(), std::vector<unsigned>(4));
  }
}

/// Each warp tile is one element. One block takes all tiles in turn, so nothing waits. Thread `t` returns
/// what came before the last warp tile of tile `t`, counted from the end.
struct look_back_alone {
  look_back<composing> grid;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    auto& prefix = *reinterpret_cast<tile_prefix<composing>*>(block.shared());
    int result = 0;
    for (int tile = 0; tile < grid.tree.tiles; ++tile) {
      block.barrier();
      if (block.thread() < warp_tiles)
        prefix.of_warp_tile(block.thread()) = {lifted(tile * warp_tiles + block.thread()), 0};
      prefix.post(block, composing{}, grid, tile);
      const int parts = prefix.await(block, composing{}, grid, tile);
      const int before = term_of(prefix.before(composing{}, parts, warp_tiles - 1).open);
      if (tile + block.thread() + 1 == grid.tree.tiles) result = before;
    }
    return result;
  }
};

TEST_F(Collective, LookBackJoinsAllEarlierTilesInOrder) {
  for (const int tiles : {1, 200, 1'200}) {
    aggregate_tree<composing> tree{nullptr, tiles};
    auto slots = zeros<std::uint64_t>(tree.pitch() * aggregate_tree<composing>::word_count);
    tree.words = slots.data();
    const auto expected = [&](int t) { return t < tiles ? composed(0, (tiles - t) * warp_tiles - 1) : 0; };
    EXPECT_EQ(results_of(look_back_alone{{tree, look_back_role::posts_and_reads}}),
              tabulate<int>(threads(), expected))
        << tiles << " tiles";
  }
}

/// One block takes all tiles in turn. Thread `t` has column `t`, and returns what came before its last tile.
struct look_back_down_columns {
  column_look_back<composing> grid;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    if (block.thread() >= grid.columns) return 0;
    for (unsigned tile = 0; tile + 1 < grid.tiles; ++tile)
      grid.post(block, composing{}, block.thread(), tile, composing::lift(block.thread() + tile));
    total_of<composing> before;
    for (int level = column_levels(grid.tiles) - 1; level >= 0; --level)
      append(composing{}, before, grid.read(block, composing{}, block.thread(), grid.tiles - 1, level));
    return term_of(before);
  }
};

TEST_F(Collective, ColumnLookBackKeepsColumnsApart) {
  for (const int tiles : {1, 8, 65, 600}) {
    auto slots = zeros<std::uint64_t>(column_nodes(tiles) * slots_for<affine> * 3);
    const auto expected = [&](int t) { return t < 3 ? composed(t, t + tiles - 1) : 0; };
    EXPECT_EQ(results_of(look_back_down_columns{{slots.data(), 3, static_cast<unsigned>(tiles)}}),
              tabulate<int>(threads(), expected))
        << tiles << " tiles";
  }
}

/// Each thread stores five words, but for every third, which stores none.
struct store_fives {
  int* out;
  SEETHRU_DEVICE int operator()(const auto& block) const {
    std::uint32_t own[5];
    for (int k = 0; k < 5; ++k) own[k] = 5 * block.thread() + k;
    void* const shared = block.shared() + 20 * (block.thread() - lane_of(block));
    store_coalesced<4, 20>(block, shared, block.thread() % 3 == 0 ? nullptr : out + 5 * block.thread(), own);
    return 0;
  }
};

TEST_F(Collective, CoalescedStoresGoWhereEachLaneSays) {
  auto out = zeros<int>(5 * threads());
  results_of(store_fives{out.data()});
  EXPECT_EQ(out.read(), tabulate<int>(5 * threads(), [](int i) { return i / 5 % 3 == 0 ? 0 : i; }));
}

/// Larger than any back end's arguments.
struct read_own_table {
  int table[9'001];
  SEETHRU_DEVICE int operator()(const auto& block) const { return table[9'000 - 35 * block.thread()]; }
};

TEST_F(Collective, AKernelOfAnySizeIsLaunched) {
  read_own_table body{};
  std::iota(std::begin(body.table), std::end(body.table), 0);
  EXPECT_EQ(results_of(body), tabulate<int>(threads(), [](int t) { return 9'000 - 35 * t; }));
}

#if SEETHRU_DEFAULT_SYCL
// DPC++'s CPU device takes its width from this variable, but silently ignores it under some of its options.
TEST_F(Collective, SubGroupsHaveTheWidthThatTheEnvironmentAsksFor) {
  const char* const width = std::getenv("CL_CONFIG_CPU_VECTORIZER_MODE");  // NOLINT(concurrency-mt-unsafe)
  if (width == nullptr) GTEST_SKIP() << "it asks for none";
  EXPECT_EQ(std::to_string(lanes()), width);
}
#endif

}  // namespace
}  // namespace tests
