// These jobs' data, right answers and goals. The data is small whole numbers, so that every sum is exact.
#include "edges/jobs.hpp"

#include "harness/reference.hpp"
#include "harness/registry.hpp"
#include "ordered/data.hpp"

namespace bench::edges {
namespace {

using ordered::level;
using ordered::steps;

constexpr index_t image_side = 16384;

index_t rows_of(index_t n, index_t columns) { return std::max<index_t>(n / columns, 8); }

wrapped_stencil seven_points(trial& arrays, index_t n) {
  constexpr index_t side = 640;
  const index_t depth = std::max<index_t>(side * n >> 28, 3);
  const auto expected = [=] BENCH_FN(index_t i) -> float {
    const auto at = [&](int z, int y, int x) {
      return level{}((wrapped(i / side / side + z, depth) * side + wrapped(i / side % side + y, side)) *
                         side +
                     wrapped(i % side + x, side));
    };
    return laplacian{}(at(0, 0, 0), at(-1, 0, 0), at(1, 0, 0), at(0, -1, 0), at(0, 1, 0), at(0, 0, -1),
                       at(0, 0, 1));
  };
  return {{depth, side, arrays.input<float>(depth * side * side, level{}),
           arrays.output<float>(depth * side * side, expected)}};
}

template <int Side, int Channels>
box_blur<Side, Channels> blurring(trial& arrays, index_t n) {
  constexpr index_t length = image_side * Channels;
  const index_t rows = rows_of(n, length);
  const auto expected = [=] BENCH_FN(index_t i) -> int {
    int total = 0;
    for (int k = 0; k < Side * Side; ++k) {
      const index_t row = clamped(i / length + k / Side - Side / 2, rows);
      const index_t pixel = clamped(i % length / Channels + k % Side - Side / 2, image_side);
      total += random_bytes{1}(row * length + pixel * Channels + i % Channels);
    }
    return total / (Side * Side);
  };
  return {{rows, image_side, arrays.input<std::uint8_t>(rows * length, random_bytes{1}),
           arrays.output<std::uint8_t>(rows * length, expected)}};
}

square_maxima maxima_of_squares(trial& arrays, index_t n) {
  constexpr index_t side = 5;
  constexpr index_t columns = image_side - side + 1;
  const index_t rows = rows_of(n, image_side);
  const auto expected = [] BENCH_FN(index_t i) -> float {
    float most = 0;
    for (int k = 0; k < side * side; ++k)
      most = fmaxf(most, level{}((i / columns + k / side) * image_side + i % columns + k % side));
    return most;
  };
  return {{rows, image_side, arrays.input<float>(rows * image_side, level{}),
           arrays.output<float>((rows - side + 1) * columns, expected)},
          side};
}

max_pool pooling(trial& arrays, index_t n) {
  constexpr index_t side = 112;
  constexpr index_t half_side = side / 2;
  const index_t count = std::max<index_t>(n / (64 * side * side), 1) * 64;
  const auto expected = [] BENCH_FN(index_t i) -> float {
    float most = 0;
    for (int k = 0; k < 9; ++k) {
      const index_t y = 2 * (i / half_side % half_side) + k / 3 - 1;
      const index_t x = 2 * (i % half_side) + k % 3 - 1;
      if (y >= 0 && x >= 0) most = fmaxf(most, level{}((i / half_side / half_side * side + y) * side + x));
    }
    return most;
  };
  return {count, side, arrays.input<half>(count * side * side, level{}),
          arrays.output<half>(count * half_side * half_side, expected)};
}

template <index_t Size>
rolling_mean rolling(trial& arrays, index_t n) {
  const auto expected = [] BENCH_FN(index_t i) -> float { return steps{Size}(i) / Size; };
  return {{n, arrays.input<float>(n, steps{}), arrays.output<float>(n - Size + 1, expected)}, Size};
}

reflected_pad reflecting(trial& arrays, index_t n) {
  constexpr index_t margin = 3;
  constexpr index_t columns = image_side + 2 * margin;
  const index_t rows = rows_of(n, image_side);
  const auto expected = [=] BENCH_FN(index_t i) -> float {
    return level{}(reflected(i / columns - margin, rows) * image_side +
                   reflected(i % columns - margin, image_side));
  };
  return {{rows, image_side, arrays.input<float>(rows * image_side, level{}),
           arrays.output<float>((rows + 2 * margin) * columns, expected)},
          margin};
}

roll rolling_both_axes(trial& arrays, index_t n) {
  const index_t rows = rows_of(n, image_side);
  const index_t down = rows / 3;
  constexpr index_t across = 4321;
  const auto expected = [=] BENCH_FN(index_t i) -> float {
    return level{}(wrapped(i / image_side - down, rows) * image_side +
                   wrapped(i % image_side - across, image_side));
  };
  return {{rows, image_side, arrays.input<float>(rows * image_side, level{}),
           arrays.output<float>(rows * image_side, expected)},
          down,
          across};
}

concat joining(trial& arrays, index_t n) {
  constexpr index_t left = 100;
  constexpr index_t right = 28;
  using bits = random_integers<std::uint16_t>;
  const index_t rows = rows_of(n, left + right);
  const auto expected = [] BENCH_FN(index_t i) -> std::uint16_t {
    const index_t row = i / (left + right);
    const index_t column = i % (left + right);
    return column < left ? bits{1}(row * left + column) : bits{2}(row * right + column - left);
  };
  return {rows,
          left,
          right,
          arrays.input<std::uint16_t>(rows * left, bits{1}),
          arrays.input<std::uint16_t>(rows * right, bits{2}),
          arrays.output<std::uint16_t>(rows * (left + right), expected)};
}

// Each row once, in an order that no cache foresees. It walks a permutation of a power of two until it is in
// range.
struct shuffled {
  index_t count;

  BENCH_FN index_t operator()(index_t k) const {
    int bits = 2;
    while ((index_t{1} << bits) < count) ++bits;
    const index_t mask = (index_t{1} << bits) - 1;
    for (bool is_first = true; is_first || k >= count; is_first = false) {
      k = (k * 0x2545f491 + 1) & mask;
      k = ((k ^ (k >> (bits / 2))) * 0x3c6ef373) & mask;
      k ^= k >> (bits / 2);
    }
    return k;
  }
};

struct level_of_shuffled {
  shuffled rows;
  index_t columns;
  BENCH_FN float operator()(index_t i) const { return level{}(rows(i / columns) * columns + i % columns); }
};

auto taking(index_t columns) {
  return [=](trial& arrays, index_t n) -> take_rows {
    const index_t rows = rows_of(n, columns);
    return {{{rows, columns, arrays.input<half>(rows * columns, level{}),
              arrays.output<half>(rows * columns, level_of_shuffled{{rows}, columns})},
             arrays.input<std::int32_t>(rows, shuffled{rows})}};
  };
}

put_rows putting(trial& arrays, index_t n) {
  constexpr index_t columns = 128;
  const index_t rows = rows_of(n, columns);
  return {{{rows, columns, arrays.input<half>(rows * columns, level_of_shuffled{{rows}, columns}),
            arrays.output<half>(rows * columns, level{})},
           arrays.input<std::int32_t>(rows, shuffled{rows})}};
}

valid_sum summing_valid(trial& arrays, index_t n) {
  constexpr index_t first_bit = 3;
  const double total = arrays.answer([=] {
    return host_sum(n, [](index_t i) {
      return (random_bytes{2}((i + first_bit) / 8) >> ((i + first_bit) % 8)) % 2 != 0 ? level{}(i) : 0;
    });
  });
  return {{n, arrays.input<float>(n, level{}), arrays.result<float>(total, 1e-5)},
          arrays.input<std::uint8_t>((n + first_bit + 7) / 8, random_bytes{2}),
          first_bit};
}

compare_to_bits comparing(trial& arrays, index_t all) {
  const index_t n = all / 8 * 8;
  const auto expected = [] BENCH_FN(index_t i) -> int {
    int byte = 0;
    for (int k = 0; k < 8; ++k) byte |= steps{}(8 * i + k) > 0 ? 1 << k : 0;
    return byte;
  };
  return {{n, arrays.input<float>(n, steps{}), arrays.output<std::uint8_t>(n / 8, expected)}};
}

void add_all() {
  const std::vector<job> jobs{
      {"stencil7_f32", aiming_at(85), seven_points},
      {"blur3x3_u8", aiming_at(78), blurring<3, 1>},
      {"blur5x5_rgb_u8", aiming_at(35), blurring<5, 3>},
      {"max5x5_f32", aiming_at(65), maxima_of_squares},
      {"maxpool3x3_f16", aiming_at(75), pooling},
      {"rolling_mean_f32_32", aiming_at(65), rolling<32>},
      {"rolling_mean_f32_1000", aiming_at(55), rolling<1000>},
      {"pad_reflect_f32", aiming_at(97), reflecting},
      {"roll_f32", aiming_at(97), rolling_both_axes},
      {"concat_bf16", aiming_at(97), joining},
      {"take_rows_f16_64", aiming_at(92), taking(64)},
      {"take_rows_f16_4096", aiming_at(97), taking(4096)},
      {"put_rows_f16", aiming_at(90), putting},
      {"valid_sum_f32", aiming_at(95), summing_valid},
      {"compare_to_bits_f32", aiming_at(95), comparing},
  };
  families().insert(
      {28, {"Edges, windows and rearrangement, in percent of copy bandwidth", metric::bandwidth, jobs}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::edges
