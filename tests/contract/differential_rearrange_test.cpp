// Random calls on padded, rolled, joined, taken, windowed and packed views, against their models.
#include "../support/affine.hpp"
#include "../support/rearranging.hpp"
#include "elements.hpp"

namespace tests {
namespace {

using Differential = differential_test;

/// An array of rank 3 in a case's memory.
template <class T>
struct cube : placed<T> {
  st::strided_view<T, 3> strided() const {
    const auto last_three = [](const indices& list) { return indices(list.end() - 3, list.end()); };
    return st::view(this->lowest + this->box.first, st::shape<3>(last_three(this->box.extents)),
                    last_three(this->box.strides));
  }

  model with_values(const indices& values) const {
    return {{this->box.extents.end() - 3, this->box.extents.end()}, values};
  }
  auto elements() const {
    const auto values = this->values();
    return with_model(strided(), with_values({values.begin(), values.end()}));
  }
  /// For an output: the model says which of its elements each position is.
  auto places() const {
    return with_model(strided(), with_values(tabulate<index_t>(this->size(), std::identity{})));
  }
};

indices of_rank_eight(const indices& extents) {
  indices all(st::max_rank - extents.size(), 1);
  all.insert(all.end(), extents.begin(), extents.end());
  return all;
}

/// Half are dense. Rows are often long enough for whole vectors.
template <class T>
cube<T> random_cube(random_case& drawn, index_t most = 12'000) {
  const index_t size =
      random_case::one_in(2) ? random_between(0, most) : std::min(random_case::length(64), most);
  const index_t columns = random_case::one_in(2) ? random_between(1, 70) : random_between(size / 40, size);
  const index_t planes = random_between(1, 3);
  const indices extents = of_rank_eight({planes, size / planes / std::max<index_t>(columns, 1) + 1, columns});
  if (random_case::one_in(2)) return {drawn.input<T>(extents)};
  placed<T> dense = drawn.dense_input<T>(product(extents));
  dense.box.extents = extents;
  dense.box.strides = of_rank_eight({extents[6] * columns, columns, 1});
  return {dense};
}

/// Padding can make a view far larger than its array. A case's memory has room for so many results.
constexpr index_t most_results = 200'000;

/// Copies it to an output that may overlap `in`.
template <class T, class View, class In>
void expect_copy(random_case& drawn, const modelled<View>& from, const placed<In>& in) {
  const indices extents = of_rank_eight(from.plain.extents);
  if (product(extents) > most_results) return;
  const auto out =
      random_case::one_in(2) ? drawn.output<T>(extents, in) : drawn.dense_output<T>(product(extents), in);
  auto expected = random_case::expect(out);
  for (index_t i = 0; i < out.size(); ++i) expected.set(i, static_cast<T>(from.plain.values[i]));
  const indices strides = out.box.extents == extents ? out.box.strides : of_rank_eight(from.plain.strides());
  st::copy(drawn.ex, from.view,
           st::view(out.lowest + out.box.first, from.view.shape(),
                    indices(strides.end() - View::rank, strides.end())));
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds()) << "from " << in.box;
}

void pad_bytes(random_case& drawn) {
  const auto in = random_cube<std::uint8_t>(drawn);
  expect_copy<std::uint8_t>(drawn, restrided(padded(in.elements(), random_border())), in);
}

TEST_F(Differential, PadsBytes) { for_cases(pad_bytes); }

void pad_a_map_of_a_roll(random_case& drawn) {
  const auto in = random_cube<std::uint16_t>(drawn);
  const auto turned = rolled(in.elements());
  const auto mapped = with_model(st::map(low_bits<float>{}, turned.view),
                                 turned.plain.mapped([](index_t x) { return x % 16; }));
  expect_copy<float>(drawn, reshaped(restrided(padded(mapped, 77))), in);
}

TEST_F(Differential, PadsAMapOfARoll) { for_cases(pad_a_map_of_a_roll); }

/// Some of an axis's indices, each once.
indices some_indices(index_t extent) {
  indices order = random_order(extent);
  order.resize(random_between(extent / 2, extent));
  return order;
}

void take_from_parts(random_case& drawn) {
  const auto in = random_cube<std::uint16_t>(drawn);
  const auto parts = reordered(in.elements());
  const index_t axis = random_between(0, 2);
  const indices chosen = some_indices(parts.plain.extents[axis]);
  const auto held = drawn.dense_input(ints(chosen.begin(), chosen.end()));
  expect_copy<std::uint16_t>(drawn, restrided(taken(parts, axis, held.dense(), chosen)), in);
}

TEST_F(Differential, TakesFromConcatenatedParts) { for_cases(take_from_parts); }

void write_through(random_case& drawn) {
  const auto in = random_cube<std::uint16_t>(drawn);
  const cube<std::uint16_t> out{drawn.output<std::uint16_t>(in.box.extents, in)};
  const auto parts = reordered(out.places());
  const index_t axis = random_between(0, 2);
  const indices chosen = some_indices(parts.plain.extents[axis]);
  const auto held = drawn.dense_input(chosen);
  const auto to = taken(parts, axis, held.dense(), chosen);
  const auto from = sliced(in.elements(), axis, 0, std::ssize(chosen));
  auto expected = random_case::expect(out);
  for (index_t i = 0; i < to.view.size(); ++i) expected.set(to.plain.values[i], from.plain.values[i]);
  st::copy(drawn.ex, from.view, to.view);
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds()) << "from " << in.box;
}

TEST_F(Differential, WritesThroughTakenParts) { for_cases(write_through); }

template <class T, index_t... Sizes>
void weigh_patches(random_case& drawn) {
  const auto in = random_cube<T>(drawn);
  const auto whole = padded(in.elements(), random_border(), 2);
  if (in.size() == 0 || whole.view.size() > most_results) return;
  expect_copy<std::uint16_t>(drawn, restrided(weighed_patches<Sizes...>(whole)), in);
}

TEST_F(Differential, WeighsPatchesOfBytes) { for_cases(weigh_patches<std::uint8_t, 3, 3>); }
TEST_F(Differential, WeighsPatchesOfThreeAxes) { for_cases(weigh_patches<std::uint32_t, 2, 3, 2>); }

void repack_bits(random_case& drawn) {
  const auto in = random_cube<std::uint16_t>(drawn, 4'000);
  if (random_case::one_in(2)) {
    expect_copy<std::uint8_t>(drawn, restrided(unpacked<1>(in.elements())), in);
  } else {
    expect_copy<std::uint8_t>(drawn, restrided(packed<2>(in.elements())), in);
  }
}

TEST_F(Differential, PacksAndUnpacksBits) { for_cases(repack_bits); }

/// Windows of two axes, which are short or long, and may overlap or leave gaps.
template <class Reduction>
void reduce_windows(random_case& drawn) {
  const auto in = random_cube<typename Reduction::element>(drawn, 3'000);
  const auto whole = padded(in.elements(), 3, 1);
  if (whole.view.size() > most_results) return;
  const auto size_on = [&](int axis, index_t most) {
    return random_between(1, std::min(whole.plain.extents[axis], most));
  };
  const auto step = [] { return std::max<index_t>(random_between(-2, 3), 1); };
  const index_t long_axis = random_between(0, 3);
  const auto all = windowed(whole, {size_on(1, long_axis == 1 ? 40 : 3), size_on(2, long_axis == 2 ? 70 : 4)},
                            {step(), step()});
  const index_t size = all.view.extent(3) * all.view.extent(4);
  const auto out = drawn.dense_output<typename Reduction::result>(all.view.size() / size, in);
  auto expected = random_case::expect(out);
  for (index_t i = 0; i < out.size(); ++i) {
    auto result = Reduction::of_nothing();
    for (index_t k = 0; k < size; ++k) result = Reduction::step(result, all.plain.values[i * size + k], k);
    expected.set(i, result);
  }
  st::reduce_into(drawn.ex, st::along(Reduction::over(all.view), 3, 4), out.dense(), Reduction::reducer());
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds()) << "from " << in.box << ", windows "
                                << testing::PrintToString(all.plain.extents);
}

struct ordered_hash {
  using element = std::uint32_t;
  using result = affine;
  static auto over(const auto& view) { return st::map(make_affine{}, view); }
  static auto reducer() { return st::fold(compose{}); }
  static result of_nothing() { return {1, 0}; }
  static result step(result so_far, element x, index_t) { return compose{}(so_far, make_affine{}(x)); }
};

TEST_F(Differential, FindsMaximaOfWindows) { for_cases(reduce_windows<first_maximum>); }
TEST_F(Differential, FoldsWindowsInOrder) { for_cases(reduce_windows<ordered_hash>); }

void scan_and_sum(random_case& drawn) {
  const auto in = random_cube<std::uint32_t>(drawn);
  const auto from = restrided(rolled(in.elements()));
  const cube<std::uint32_t> out{drawn.output<std::uint32_t>(of_rank_eight(from.plain.extents), in)};
  const auto to = rolled(out.places());
  auto expected = random_case::expect(out);
  index_t total = 0;
  for (index_t i = 0; i < out.size(); ++i) expected.set(to.plain.values[i], total += from.plain.values[i]);
  EXPECT_EQ(st::reduce(drawn.ex, from.view), total);
  st::inclusive_scan(drawn.ex, from.view, to.view);
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds()) << "from " << in.box;
}

TEST_F(Differential, SumsAndScansRolls) { for_cases(scan_and_sum); }

void select_by_bitmap(random_case& drawn) {
  const auto in = drawn.dense_input<std::uint32_t>(random_case::length(4));
  const index_t skipped = random_between(0, 70);
  const auto bitmap = drawn.dense_input<std::uint8_t>((in.size() + skipped + 7) / 8);
  const auto out = drawn.dense_output<std::uint32_t>(in.size(), in);
  auto expected = random_case::expect(out);
  index_t count = 0;
  for (index_t i = 0; i < in.size(); ++i) {
    if (bitmap.lowest[(i + skipped) / 8] / (1 << ((i + skipped) % 8)) % 2 != 0)
      expected.set(count++, in.lowest[i]);
  }
  const auto flags = st::unpack_bits(bitmap.dense()).slice(0, skipped, skipped + in.size());
  EXPECT_EQ(st::select(drawn.ex, in.dense(), flags, out.dense()), count);
  EXPECT_TRUE(expected.holds());
}

TEST_F(Differential, SelectsByABitmap) { for_cases(select_by_bitmap); }

}  // namespace
}  // namespace tests
