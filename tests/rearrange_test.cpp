// Calls on rearranged views whose right result depends on what they must not do. contract/ has the random
// ones.
#include "support/device.hpp"

namespace tests {
namespace {

using Rearranged = needs_device;

constexpr index_t length = 5'000;

struct add_ends {
  SEETHRU_FN int operator()(const st::patch<int, 3>& near) const { return near(0) + near(2); }
};

TEST_F(Rearranged, AStencilOrARollMayWriteOverItsInput) {
  const ints values = random_values<int>(length, 0, 1'000);
  device_array<int> data(values);
  st::copy(device(), st::roll(data.view(), -7, 0), data.view());
  st::copy(device(), st::map(add_ends{}, st::patches<3>(st::pad(data.view(), {1}, {1}, st::border::wrap))),
           data.view());
  EXPECT_EQ(data.read(), tabulate<int>(length, [&](index_t i) {
              return values[(i + 6) % length] + values[(i + 8) % length];
            }));
}

TEST_F(Rearranged, AValueThatLeftAWindowDoesNotLinger) {
  for (const index_t size : {2, 40, 999}) {
    std::vector<float> values(length, 1);
    values[1'000] = 1e17F;
    device_array<float> in(values);
    auto out = zeros<float>(length - size + 1);
    st::reduce_into(device(), st::along(st::windows(in.view(), {size}), 1), out.view());
    EXPECT_TRUE(same(out.read(), tabulate<float>(length - size + 1, [&](index_t i) {
                       return i <= 1'000 && 1'000 < i + size ? 1e17F : static_cast<float>(size);
                     })));
  }
}

TEST_F(Rearranged, LongWindowsKeepTheBoundOnASumsError) {
  constexpr double small = 0x1p-24;
  std::vector<float> values(8'192, small);
  values[0] = 1;
  device_array<float> in(values);
  const auto check = [&](auto windows, index_t size) {
    auto out = zeros<float>(windows.size() / size);
    st::reduce_into(device(), st::along(windows, 2, 3), out.view().reshape(-1, windows.shape()[1]));
    EXPECT_NEAR(out.read()[0], 1 + (static_cast<double>(size - 1) * small), 0x1p-15) << size;
  };
  for (const index_t step : {1, 2, 4}) {
    check(st::windows(in.view().reshape(1, -1), {1, 4'096 / step}, {1, step}), 4'096 / step);
    check(st::windows(in.view().slice(0, 0, 2'400).reshape(-1, 2), {670, 1}, {step, 1}), 670);
  }
}

struct last_of_patch {
  SEETHRU_FN int operator()(const st::patch<int, 3, 3, 1>& near) const { return near(2, 2, 0); }
};

TEST_F(Rearranged, NoIndexIsFollowedBetweenThePixelsOfAPatch) {
  device_array<int> pixels(tabulate<int>(64 * 64 * 3, [](index_t i) { return i % 3; }));
  device_array<int> channels({2, 1, INT32_MIN});
  const auto near = st::patches<3, 3, 1>(st::take(pixels.view().reshape(64, 64, 3), channels.view(), 2));
  auto out = zeros<int>(62 * 62 * 2);
  st::copy(device(), st::map(last_of_patch{}, near.slice(2, 0, 2)), out.view().reshape(62, 62, 2));
  EXPECT_EQ(out.read(), tabulate<int>(62 * 62 * 2, [](index_t i) { return 2 - (i % 2); }));
}

struct is_index {
  SEETHRU_FN bool operator()(int index) const { return index >= 0; }
};

TEST_F(Rearranged, NoIndexIsFollowedForAnElementThatIsLeftOut) {
  constexpr int none = INT32_MIN;
  device_array<int> table(tabulate<int>(3 * 64, [](index_t i) { return i / 64 + 1; }));
  device_array<int> chosen({none, 2, 0, none});
  const auto rows = st::take(table.view().reshape(3, 64), chosen.view());
  EXPECT_EQ(st::reduce(device(), st::masked(rows, st::map(is_index{}, chosen.view().reshape(4, 1)))), 64 * 4);

  device_array<int> offsets({64, 100, 192});
  auto sums = zeros<int>(2);
  st::reduce_into(device(), st::segments(rows, offsets.view()), sums.view());
  EXPECT_EQ(sums.read(), (ints{36 * 3, 28 * 3 + 64}));
}

/// Rows of `left` and `right` elements, which start so far past alignment, are joined and padded, and then
/// split again.
template <class T>
void expect_joins(index_t left, index_t right, index_t skipped) {
  constexpr index_t rows = 37;
  const index_t columns = left + right;
  const index_t padded = columns + right;
  const auto values = random_values<T>(skipped + (rows * columns), 1, 200);
  device_array<T> in(values);
  const auto parts_of = [&](auto all) {
    return st::concat(1, all.slice(0, skipped, skipped + (rows * left)).reshape(rows, left),
                      all.slice(0, skipped + (rows * left), all.size()).reshape(rows, right));
  };
  auto out = zeros<T>(rows * padded);
  const auto wide = out.view().reshape(rows, padded);
  st::copy(device(), st::pad(parts_of(in.view()), {0, 0}, {0, right}), wide);
  EXPECT_EQ(out.read(),
            tabulate<T>(rows * padded,
                        [&](index_t i) -> T {
                          const index_t row = i / padded;
                          const index_t column = i % padded;
                          if (column < left) return values[skipped + (row * left) + column];
                          return column < columns
                                     ? values[skipped + (rows * left) + (row * right) + column - left]
                                     : 0;
                        }))
      << left << " and " << right << ", after " << skipped;

  auto back = zeros<T>(std::ssize(values));
  st::copy(device(), wide.slice(1, 0, columns), parts_of(back.view()));
  EXPECT_EQ(back.read(),
            tabulate<T>(std::ssize(values), [&](index_t i) { return i < skipped ? 0 : values[i]; }));
}

TEST_F(Rearranged, EdgesFallAtEveryAlignment) {
  for (const auto& [left, right] :
       {std::pair{96, 32}, {104, 24}, {100, 28}, {6, 2}, {33, 7}, {2'048, 4'001}}) {
    for (const index_t skipped : {0, 1, 4}) {
      expect_joins<std::uint8_t>(left, right, skipped);
      expect_joins<std::uint16_t>(left, right, skipped);
    }
  }
}

struct add_parts {
  SEETHRU_FN void operator()(int& total, float part) const { total += static_cast<int>(part); }
};

TEST_F(Rearranged, ZipsAndMasksAreWrittenThrough) {
  device_array<int> totals({1, 2, 3});
  device_array<float> parts({10, 20, 30});
  device_array<int> chosen({2, 0});
  st::for_each(device(), st::take(st::zip(totals.view(), parts.view()), chosen.view()),
               st::spread(add_parts{}));
  EXPECT_EQ(totals.read(), (ints{11, 2, 33}));

  auto rest = zeros<int>(2);
  st::copy(device(), st::iota(5), st::concat(0, totals.view(), st::masked(rest.view(), chosen.view())));
  EXPECT_EQ(totals.read(), (ints{0, 1, 2}));
  EXPECT_EQ(rest.read(), (ints{3, 0}));
}

TEST_F(Rearranged, AnOutputThatRepeatsIsRefused) {
  auto out = zeros<int>(4);
  const auto repeating = st::roll(out.view().broadcast(3, 4), 1, 1);
  EXPECT_TRUE(refuses([&] { st::fill(device(), repeating, 1); }, {"share one place"}));
  const auto pairs = st::concat(0, st::zip(out.view(), out.view()).broadcast(2, 4));
  EXPECT_TRUE(refuses([&] { st::fill(device(), pairs, st::make_tuple(1, 1)); }, {"share one place"}));
  const auto columns = st::take(out.view().broadcast(2, 4), st::iota(3), 1);
  EXPECT_TRUE(refuses([&] { st::fill(device(), columns, 1); }, {"share one place"}));
  EXPECT_EQ(out.read(), ints(4));
  st::fill(device(), repeating.index(0, 1), 1);
  EXPECT_EQ(out.read(), ints(4, 1));
}

}  // namespace
}  // namespace tests
