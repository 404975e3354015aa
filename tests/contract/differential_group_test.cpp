// Random reductions and scans of every kind of group, against plain loops.
#include "elements.hpp"

namespace tests {
namespace {

using Differential = differential_test;

template <class Reduction, class Grouping, bool Dense = false>
void reduce_groups(random_case& drawn) {
  const random_input<Reduction, Dense> in(drawn);
  const Grouping groups(drawn, in.box.extents);
  const auto results = in.walk(groups.members, [](const auto&...) {});
  const auto out = drawn.dense_output<typename Reduction::result>(std::ssize(results), in);
  auto expected = random_case::expect(out);
  for (index_t k = 0; k < out.size(); ++k) expected.set(k, results[k]);
  if constexpr (is<Grouping, by_runs>) {
    const auto keys = drawn.dense_output<std::uint16_t>(out.size(), groups.keys);
    auto expected_keys = random_case::expect(keys);
    for (index_t k = 0; k < out.size(); ++k) expected_keys.set(k, by_runs::key_of(k));
    EXPECT_EQ(st::reduce_by_key(drawn.ex, groups.keys_like(in.composed()), in.composed(), keys.dense(),
                                st::map_output(out.dense(), owning_identity{}), Reduction::reducer()),
              out.size());
    EXPECT_TRUE(expected_keys.holds());
  } else {
    st::reduce_into(drawn.ex, groups.of(in.composed()), st::map_output(out.dense(), owning_identity{}),
                    Reduction::reducer());
    drawn.ex.wait();
  }
  EXPECT_TRUE(expected.holds()) << "from " << in.box;
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Differential, SumsBytesAlongAxes) { for_cases(reduce_groups<byte_sum, by_axes>); }
TEST_F(Differential, FindsMaximaAlongAxes) { for_cases(reduce_groups<first_maximum, by_axes>); }
TEST_F(Differential, FoldsTwelveBytesAlongAxes) {
  for_cases(reduce_groups<composition<twelve_bytes>, by_axes>);
}
TEST_F(Differential, FoldsKilobytes) { for_cases(reduce_groups<composition<kilobyte>, as_a_whole, true>); }
TEST_F(Differential, FindsNansInQuantitiesAlongAxes) { for_cases(reduce_groups<longest_length, by_axes>); }
#if !SEETHRU_DEFAULT_SYCL
TEST_F(Differential, SumsWideIntegersInSegments) { for_cases(reduce_groups<wide_sum, by_segments, true>); }
#endif
TEST_F(Differential, SumsFloatsInSegments) { for_cases(reduce_groups<float_sum, by_segments>); }
TEST_F(Differential, FindsMaximaInSegments) { for_cases(reduce_groups<first_maximum, by_segments, true>); }
TEST_F(Differential, FoldsKilobytesInSegments) {
  for_cases(reduce_groups<composition<kilobyte>, by_segments, true>);
}
TEST_F(Differential, SumsFloatsInSegmentsOfRows) { for_cases(reduce_groups<float_sum, by_segments_of_rows>); }
TEST_F(Differential, FoldsThreeBytesByKey) { for_cases(reduce_groups<composition<three_bytes>, by_runs>); }
TEST_F(Differential, SumsBytesByKey) { for_cases(reduce_groups<byte_sum, by_runs, true>); }

template <class Reduction, class Grouping, bool Inclusive, bool Dense = false>
void scan_groups(random_case& drawn) {
  using result = typename Reduction::result;
  const random_input<Reduction, Dense> in(drawn);
  const Grouping groups(drawn, in.box.extents);
  const auto out =
      Dense ? drawn.dense_output<result>(in.size(), in) : drawn.output<result>(in.box.extents, in);
  auto expected = random_case::expect(out);
  in.walk(groups.members, [&](index_t position, const result& before, const result& after) {
    expected.set(position, Inclusive ? after : before);
  });
  const auto results = [&] {
    if constexpr (Dense) {
      return out.dense();
    } else {
      return out.view();
    }
  }();
  if constexpr (Inclusive) {
    st::inclusive_scan(drawn.ex, groups.of(in.composed()), results, Reduction::reducer());
  } else {
    st::exclusive_scan(drawn.ex, groups.of(in.composed()), results, Reduction::reducer());
  }
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds()) << "from " << in.box;
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Differential, ScansFloatsAlongAxes) { for_cases(scan_groups<float_sum, by_axes, false>); }
TEST_F(Differential, ScansTwelveBytes) {
  for_cases(scan_groups<composition<twelve_bytes>, as_a_whole, true>);
}
TEST_F(Differential, ScansThreeBytesInSegments) {
  for_cases(scan_groups<composition<three_bytes>, by_segments, false, true>);
}
TEST_F(Differential, ScansThreeBytesInSegmentsOfRows) {
  for_cases(scan_groups<composition<three_bytes>, by_segments_of_rows, false>);
}
TEST_F(Differential, ScansBytes) { for_cases(scan_groups<byte_sum, as_a_whole, true, true>); }
TEST_F(Differential, ScansMaximaInRuns) { for_cases(scan_groups<first_maximum, by_runs, true, true>); }
TEST_F(Differential, ScansKilobytes) {
  for_cases(scan_groups<composition<kilobyte>, as_a_whole, true, true>);
}

}  // namespace
}  // namespace tests
