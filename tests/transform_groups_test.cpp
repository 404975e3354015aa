// transform_groups, as softmax, normalisation and quantisation. contract/ has the random calls.
#include <cmath>
#include <limits>

#include "support/affine.hpp"
#include "support/device.hpp"

namespace tests::transforming {
namespace {

using TransformGroups = needs_device;
using floats = std::vector<float>;
using exact = long double;

constexpr float infinity = std::numeric_limits<float>::infinity();

struct to_probability {
  SEETHRU_FN float operator()(float x, st::tuple<float, float> group) const {
    return expf(x - st::get<0>(group)) / st::get<1>(group);
  }
};

/// Replaces `count` values, `step` apart, with their softmax.
void plain_softmax(float* values, index_t count, index_t step) {
  exact most = -HUGE_VALL;
  exact sum = 0;
  for (index_t k = 0; k < count; ++k) most = std::max<exact>(most, values[k * step]);
  for (index_t k = 0; k < count; ++k) sum += std::exp(values[k * step] - most);
  for (index_t k = 0; k < count; ++k)
    values[k * step] = static_cast<float>(std::exp(values[k * step] - most) / sum);
}

testing::AssertionResult all_near(const floats& actual, const floats& expected, float tolerance,
                                  float floor = 0) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (std::isnan(expected[i])
            ? !std::isnan(actual[i])
            : !(std::abs(actual[i] - expected[i]) <= tolerance * std::max(std::abs(expected[i]), floor)))
      return testing::AssertionFailure()
             << "element " << i << " is " << actual[i] << ", and should be " << expected[i];
  }
  return testing::AssertionSuccess();
}

floats logits(index_t n) {
  const ints drawn = random_values<int>(n, -128, 127);
  return tabulate<float>(n, [&](index_t i) { return static_cast<float>(drawn[i]) / 16; });
}

/// Along the middle axis. With a negative `offset` it is in place; otherwise the output is so far past
/// alignment.
void expect_softmax(const floats& values, index_t length, index_t inner, index_t offset = 0) {
  const auto n = std::ssize(values);
  floats expected = values;
  for (index_t group = 0; group < n / length; ++group)
    plain_softmax(&expected[(group / inner * length * inner) + (group % inner)], length, inner);
  device_array<float> in(values, offset < 0 ? -offset : 0);
  auto other = zeros<float>(n, std::abs(offset));
  device_array<float>& out = offset < 0 ? in : other;
  st::transform_groups(device(), st::along(in.view().reshape(-1, length, inner), 1), out.view(),
                       st::max_and_sum_exp, to_probability{});
  EXPECT_TRUE(all_near(out.read(), expected, 1e-5F))
      << n / length / inner << " x " << length << " x " << inner << ", offset " << offset;
}

TEST_F(TransformGroups, SoftmaxOfRowsOfEveryLength) {
  for (const index_t length : {1, 2, 3, 8, 10, 32, 63, 77, 128, 1'000, 4'097, 20'000, 50'257}) {
    const floats values = logits(length * std::max<index_t>(20'000 / length, 3));
    for (const index_t offset : {0, 1, -3}) expect_softmax(values, length, 1, offset);
  }
}

TEST_F(TransformGroups, SoftmaxOfColumns) {
  for (const auto& [length, inner] : {std::pair{2, 5'000}, {64, 300}, {900, 70}, {30'000, 3}}) {
    const floats values = logits(2 * length * inner);
    for (const index_t offset : {0, -1}) expect_softmax(values, length, inner, offset);
  }
}

TEST_F(TransformGroups, SoftmaxOfManyLongRows) {
  if (!device_is_gpu()) GTEST_SKIP() << "only a GPU has more splits than run at once";
  expect_softmax(logits(100 * 131'071), 131'071, 1, -1);
}

TEST_F(TransformGroups, MasksAndInfinities) {
  constexpr index_t length = 4'097;
  floats values = logits(6 * length);
  std::fill_n(values.data(), length - 1, -infinity);
  std::fill_n(&values[length], length, -1e9F);
  std::fill_n(&values[2 * length], length, std::numeric_limits<float>::lowest());
  std::fill_n(&values[3 * length], length, -infinity);
  values[(4 * length) + 2'000] = std::numeric_limits<float>::quiet_NaN();
  expect_softmax(values, length, 1);
}

TEST_F(TransformGroups, SoftmaxOfSegmentsLeavesTheRestAlone) {
  ints offsets{5};
  for (const int length : {0, 1, 3, 0, 0, 700, 2, 40'000, 16, 0}) offsets.push_back(offsets.back() + length);
  for (int k = 0; k < 3'000; ++k) offsets.push_back(offsets.back() + (k / 100 % 2 * (k % 7)));
  floats expected = logits(offsets.back() + 9);
  device_array<float> data(expected);
  for (std::size_t k = 0; k + 1 < offsets.size(); ++k)
    plain_softmax(&expected[offsets[k]], offsets[k + 1] - offsets[k], 1);
  device_array<int> bounds(offsets);
  st::transform_groups(device(), st::segments(data.view(), bounds.view()), data.view(), st::max_and_sum_exp,
                       to_probability{});
  EXPECT_TRUE(all_near(data.read(), expected, 1e-5F));
}

TEST_F(TransformGroups, SegmentsTakeNoInfinityOrNanFromTheirNeighbours) {
  constexpr int length = 7;
  const float spoilers[] = {infinity, -infinity, std::numeric_limits<float>::quiet_NaN()};
  const ints offsets = tabulate<int>(3'001, [](index_t k) { return static_cast<int>(k) * length; });
  floats values = logits(offsets.back());
  for (index_t k = 0; k + 1 < std::ssize(offsets); ++k)
    std::fill_n(&values[offsets[k]], k % 2 == 0 ? 3 : length, k % 2 == 0 ? -infinity : spoilers[k % 3]);
  device_array<float> data(values);
  device_array<int> bounds(offsets);
  st::transform_groups(device(), st::segments(data.view(), bounds.view()), data.view(), st::max_and_sum_exp,
                       to_probability{});
  floats actual = data.read();
  for (index_t k = 0; k + 1 < std::ssize(offsets); k += 2) {
    plain_softmax(&values[offsets[k]], length, 1);
    // What the spoilt segments give is unspecified.
    std::copy_n(&actual[offsets[k + 1]], length, &values[offsets[k + 1]]);
  }
  EXPECT_TRUE(all_near(actual, values, 1e-5F));
}

struct to_term {
  SEETHRU_FN int operator()(int x, int y, int of_column, int of_row, int of_all) const {
    return ((x - of_row) * of_column) + (y * of_all);
  }
};

/// The arrays all start `offset` elements past alignment, and have rows `pitch` apart.
void expect_terms_below_their_greatest(index_t columns, index_t pitch, index_t offset) {
  const index_t rows = std::max<index_t>(30'000 / columns, 2);
  const index_t n = rows * pitch;
  const ints values = random_values<int>(2 * n, -50, 50);
  ints expected(n);
  for (index_t row = 0; row < rows; ++row) {
    int* const terms = &expected[row * pitch];
    for (index_t k = 0; k < columns; ++k) {
      const index_t i = (row * pitch) + k;
      terms[k] = to_term{}(values[i], values[n + i], values[k], values[1 + row], values[3]);
    }
    const int most = *std::max_element(terms, terms + columns);
    for (index_t k = 0; k < columns; ++k) terms[k] -= most;
  }

  device_array<int> in(values, offset);
  auto out = zeros<int>(n, offset);
  const auto part = [&](index_t first, index_t height, index_t width) {
    return in.view().slice(0, first, first + (height * width)).reshape(height, width);
  };
  const auto cropped = [&](const auto& matrix) { return matrix.slice(1, 0, columns); };
  const auto terms = st::map(to_term{}, cropped(part(0, rows, pitch)), cropped(part(n, rows, pitch)),
                             part(0, 1, columns), part(1, rows, 1), part(3, 1, 1));
  st::transform_groups(device(), st::along(terms, 1), cropped(out.view().reshape(rows, pitch)), st::max,
                       st::minus{});
  EXPECT_EQ(out.read(), expected) << columns << " columns, pitch " << pitch << ", offset " << offset;
}

TEST_F(TransformGroups, ManyInputsOfWhichSomeRepeatAlongRows) {
  for (const auto& [columns, pitch] : {std::pair{64, 64}, {1'001, 1'001}, {1'001, 1'004}, {40'000, 40'000}}) {
    for (const index_t offset : {0, 1}) expect_terms_below_their_greatest(columns, pitch, offset);
  }
}

struct has_weight {
  SEETHRU_FN bool operator()(float /*x*/, st::bfloat16 gain) const { return static_cast<float>(gain) != 0; }
};

struct first_part {
  SEETHRU_FN float operator()(float x, st::bfloat16 /*gain*/) const { return x; }
};

struct to_normal {
  SEETHRU_FN float operator()(float x, st::bfloat16 gain, st::tuple<float, float> group) const {
    return ((x - st::get<0>(group)) / sqrtf(st::get<1>(group)) * static_cast<float>(gain)) + 1;
  }
};

/// Group normalisation, with a gain for each channel. Channels whose gain is 0 do not count, but are
/// transformed.
void expect_normalised(const floats& values, const floats& gains, index_t pixels) {
  const index_t size = std::ssize(gains) * pixels;
  const index_t groups = std::ssize(values) / size;
  floats expected = values;
  floats expected_means;
  for (index_t first = 0; first < groups * size; first += size) {
    const auto total = [&](auto term) {
      exact sum = 0;
      for (index_t k = 0; k < size; ++k) sum += gains[k / pixels] != 0 ? term(values[first + k]) : 0;
      return sum;
    };
    const exact count = total([](exact) { return 1.0L; });
    const exact mean = total(std::identity{}) / count;
    const exact spread = std::sqrt(total([&](exact x) { return (x - mean) * (x - mean); }) / count);
    expected_means.push_back(static_cast<float>(mean));
    for (index_t k = 0; k < size; ++k)
      expected[first + k] = static_cast<float>(((values[first + k] - mean) / spread * gains[k / pixels]) + 1);
  }

  device_array<float> data(values);
  device_array<st::bfloat16> weights(
      tabulate<st::bfloat16>(std::ssize(gains), [&](index_t k) { return st::bfloat16(gains[k]); }));
  auto means = zeros<float>(groups);
  const auto parts = st::zip(data.view().reshape(groups, -1, pixels), weights.view().reshape(-1, 1));
  const auto moments = st::where(st::spread(has_weight{}),
                                 st::on(st::spread(first_part{}), st::together(st::mean, st::variance)));
  st::transform_groups(device(), st::along(parts, 1, 2), data.view(), st::zip(means.view(), st::discard),
                       moments, st::spread(to_normal{}));
  EXPECT_TRUE(all_near(data.read(), expected, 1e-3F, 1)) << pixels << " pixels";
  EXPECT_TRUE(all_near(means.read(), expected_means, 1e-6F)) << pixels << " pixels";
}

TEST_F(TransformGroups, NormalisesAboutALargeMean) {
  expect_normalised({9'999, 10'001}, {1, 1}, 1);
  for (const index_t pixels : {1, 9, 256, 7'001}) {
    floats values = logits(std::max<index_t>(3'000 / pixels, 2) * 5 * pixels);
    for (float& x : values) x += 1'000;
    expect_normalised(values, {1, 0, -2, 0.5F, 3}, pixels);
  }
}

struct after_all {
  SEETHRU_FN affine operator()(affine x, affine all) const { return compose{}(all, x); }
};

TEST_F(TransformGroups, AFoldKeepsItsOrderAcrossRowsAndSplits) {
  for (const auto& [rows, columns] :
       {std::pair{1, 5}, {1, 100'001}, {2, 100}, {7, 700}, {3, 20'001}, {2'000, 30}}) {
    const auto values = random_objects<std::uint32_t>(2 * rows * (columns + 1));
    const auto element = [&, width = columns](index_t i) {
      return make_affine{}(values[i + (i / width) + 1]);
    };
    const index_t size = index_t{rows} * columns;
    std::vector<affine> totals(2, affine{1, 0});
    for (index_t i = 0; i < 2 * size; ++i) totals[i / size] = compose{}(totals[i / size], element(i));

    device_array<std::uint32_t> in(values);
    auto out = zeros<affine>(2 * size);
    const auto boxes = in.view().reshape(2, rows, columns + 1).slice(2, 1, columns + 1);
    st::transform_groups(device(), st::along(st::map(make_affine{}, boxes), 1, 2), out.view(),
                         st::fold(compose{}), after_all{});
    EXPECT_TRUE(same(out.read(), tabulate<affine>(2 * size, [&](index_t i) {
                       return after_all{}(element(i), totals[i / size]);
                     })));
  }
}

struct magnitude {
  SEETHRU_FN float operator()(float x) const { return fabsf(x); }
};

struct to_scale {
  SEETHRU_FN float operator()(float most) const { return most / 128; }
};

struct to_byte {
  SEETHRU_FN int operator()(float x, float scale) const { return static_cast<int>(rintf(x / scale / 2)); }
};

class Quantise : public needs_device {
 protected:
  static void run(device_array<st::bfloat16>& in, index_t rows, index_t columns,
                  st::dense_view<std::int8_t> out, st::dense_view<float> scales) {
    st::transform_groups(device(), st::along(st::view(in.data(), rows, columns), -1), out, scales,
                         st::then(st::on(magnitude{}, st::max), to_scale{}), to_byte{});
  }
};

TEST_F(Quantise, GivesEachBlocksScale) {
  for (const index_t columns : {32, 48, 1'001}) {
    constexpr index_t rows = 300;
    floats values = logits(rows * columns);
    for (index_t row = 0; row < rows; ++row)
      values[(row * columns) + (row % columns)] = -static_cast<float>(8 << (row % 3));
    device_array<st::bfloat16> in(
        tabulate<st::bfloat16>(rows * columns, [&](index_t i) { return st::bfloat16(values[i]); }));
    auto out = zeros<std::int8_t>(rows * columns);
    auto scales = zeros<float>(rows);
    run(in, rows, columns, out.view(), scales.view());
    const auto scale_of = [](index_t row) { return static_cast<float>(8 << (row % 3)) / 128; };
    EXPECT_EQ(scales.read(), tabulate<float>(rows, scale_of));
    EXPECT_EQ(out.read(), tabulate<std::int8_t>(rows * columns, [&](index_t i) {
                return to_byte{}(values[i], scale_of(i / columns));
              }));
  }
}

TEST_F(Quantise, EmptyGroupsStillHaveResults) {
  auto in = zeros<st::bfloat16>(0);
  auto out = zeros<std::int8_t>(0);
  auto scales = zeros<float>(3);
  run(in, 0, 5, out.view(), st::view(scales.data(), 0));
  EXPECT_EQ(scales.read(), floats(3));
  run(in, 3, 0, out.view(), scales.view());
  EXPECT_EQ(scales.read(), floats(3, -infinity));
}

TEST_F(Quantise, AnOutputOfAnotherSizeIsRefused) {
  device_array<st::bfloat16> in(std::vector<st::bfloat16>(6, st::bfloat16(1.0F)));
  auto out = zeros<std::int8_t>(6);
  auto scales = zeros<float>(3);
  EXPECT_TRUE(refuses([&] { run(in, 2, 3, out.view(), scales.view()); },
                      {"transform_groups: results needs 2", "has 3"}));
  EXPECT_TRUE(
      refuses([&] { run(in, 3, 1, out.view(), scales.view()); }, {"transform_groups: out needs 3", "has 6"}));
  EXPECT_TRUE(refuses(
      [&] {
        st::transform_groups(st::cpu_executor{}, st::along(st::iota(6).reshape(3, 2), 1), st::discard,
                             st::view(scales.data(), 1).broadcast(3), st::sum, st::minus{});
      },
      {"results has stride 0"}));
  EXPECT_EQ(out.read(), std::vector<std::int8_t>(6));
  EXPECT_EQ(scales.read(), floats(3));
}

}  // namespace
}  // namespace tests::transforming
