// Random calls of transform_groups, against plain loops.
#include "elements.hpp"

namespace tests {
namespace {

using Differential = differential_test;

/// An element of type `T` that depends on the one given, and on all of its group's result.
template <class T>
struct stir {
  template <class Word, int Words>
  SEETHRU_FN T operator()(const record<Word, Words>& x, const record<Word, Words>& total) const {
    return compose_records{}(x, total);
  }
  SEETHRU_FN T operator()(T x, st::key_value_pair<index_t, index_t> best) const {
    return static_cast<T>((3 * x) + (best.key * 17) + best.value);
  }
  template <class Number>
    requires std::is_arithmetic_v<Number>
  SEETHRU_FN T operator()(std::type_identity_t<Number> x, Number total) const {
    return static_cast<T>((3 * static_cast<std::uint64_t>(x)) + static_cast<std::uint64_t>(total));
  }
};

template <class Reduction, class Grouping, bool Dense = false>
void transform_each_group(random_case& drawn) {
  using element = typename Reduction::element;
  const random_input<Reduction, Dense> in(drawn);
  const Grouping groups(drawn, in.box.extents);
  const auto results = in.walk(groups.members, [](const auto&...) {});
  const auto out =
      Dense ? drawn.dense_output<element>(in.size(), in) : drawn.output<element>(in.box.extents, in);
  const auto kept = drawn.dense_output<typename Reduction::result>(std::ssize(results));

  auto expected = random_case::expect(out);
  auto expected_results = random_case::expect(kept);
  const std::vector<element> values = in.values();
  const auto seen = Reduction::over(st::view(values));
  for (index_t k = 0; k < kept.size(); ++k) {
    expected_results.set(k, results[k]);
    for (const index_t position : groups.members[k])
      expected.set(position, stir<element>{}(seen[position], results[k]));
  }
  const auto to = [&] {
    if constexpr (Dense) {
      return out.dense();
    } else {
      return out.view();
    }
  }();
  st::transform_groups(drawn.ex, groups.of(in.composed()), to,
                       st::map_output(kept.dense(), owning_identity{}), Reduction::reducer(),
                       stir<element>{});
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds()) << "from " << in.box;
  EXPECT_TRUE(expected_results.holds()) << "from " << in.box;
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Differential, TransformsBytesAlongAxes) { for_cases(transform_each_group<byte_sum, by_axes>); }
TEST_F(Differential, TransformsByMaximaAlongAxes) { for_cases(transform_each_group<first_maximum, by_axes>); }
TEST_F(Differential, TransformsByFoldsAlongAxes) {
  for_cases(transform_each_group<composition<twelve_bytes>, by_axes>);
}
TEST_F(Differential, TransformsKilobytes) {
  for_cases(transform_each_group<composition<kilobyte>, as_a_whole, true>);
}
TEST_F(Differential, TransformsFloatsInSegments) { for_cases(transform_each_group<float_sum, by_segments>); }
TEST_F(Differential, TransformsBytesInSegmentsOfRows) {
  for_cases(transform_each_group<byte_sum, by_segments_of_rows>);
}
TEST_F(Differential, TransformsByMaximaInSegments) {
  for_cases(transform_each_group<first_maximum, by_segments, true>);
}

}  // namespace
}  // namespace tests
