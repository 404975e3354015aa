// One call of each kind that needs scratch memory, on floats whose sums round, for the tests of faults and of
// repeatability.
#pragma once

#include <cmath>

#include "../support/runtime.hpp"

namespace tests {

class float_calls {
 public:
  static constexpr int kinds = 22;

  /// `n` is a multiple of 1,024.
  float_calls(const st::default_executor& ex, index_t n)
      : in_(st::upload(
            ex, tabulate<float>(n, [](index_t i) { return static_cast<float>(i * 7'919 % 1'009) / 7; }))),
        keys_(st::upload(ex, tabulate<int>(n, [](index_t i) { return std::cbrt(i); }))),
        offsets_(st::upload(ex, tabulate<int>(33, [&](index_t k) { return n / 1'024 * k * k; }))),
        out_(ex, n),
        count_(ex, 1),
        ends_(ex, 50) {
    st::fill(ex, out_, 0.0F);
    ex.wait();
  }

  st::buffer<float>& in() { return in_; }
  st::buffer<float>& out() { return out_; }

  /// Only enqueues.
  void run(const st::executor auto& ex, int kind) {
    const auto first = [&](index_t count) { return st::view(out_.data(), count); };
    const auto matrix = st::view(in_, -1, 64);
    if (kind == 0) st::reduce_into(ex, in_, first(1));
    if (kind == column_sum) st::reduce_into(ex, st::along(matrix, 0), first(64));
    if (kind == 2) st::reduce_into(ex, st::segments(in_, offsets_), first(32));
    if (kind == 3) st::reduce_by_key_into(ex, keys_, in_, st::discard, out_, count_);
    if (kind == 4) st::inclusive_scan(ex, in_, out_);
    if (kind == 5) st::inclusive_scan(ex, st::along(matrix, 0), out_);
    if (kind == 6) st::histogram(ex, in_, 0, 150, first(100));
    if (kind == 7) st::transform_groups(ex, st::along(st::view(in_, 2, -1), 1), out_, st::sum, st::minus{});
    if (kind == 8) st::transform_groups(ex, st::along(matrix, 0), out_, st::sum, st::minus{});
    if (kind == 9) st::transform_groups(ex, st::segments(in_, offsets_), out_, st::sum, st::minus{});
    if (kind == overlapping) st::copy(ex, st::view(out_).flip(0), out_);
    if (kind == first_sort) st::sort(ex, in_, out_);
    if (kind == 12) st::sort(ex, st::segments(in_, offsets_), out_);
    if (kind == 13) st::top_k(ex, in_, 100, first(100), st::discard);
    if (kind == 14) st::kth(ex, in_, in_.size() / 3, first(1));
    if (kind == 15) st::merge(ex, keys_, st::view(keys_.data(), 0), out_);
    if (kind == 16) st::lower_bound(ex, keys_, keys_, out_);
    if (kind == first_by_index) st::reduce_into(ex, st::by_index(in_, keys_, 100), first(100));
    if (kind == 18) st::reduce_into(ex, st::by_index(in_, keys_, in_.size()), out_);
    if (kind == 19)
      st::reduce_into(ex, st::by_index(matrix, st::view(keys_.data(), in_.size() / 64), 16), first(1'024));
    if (kind == 20) st::bucket(ex, in_, keys_, out_, ends_);
    if (kind == 21) st::expand(ex, st::view(in_.data(), 32), offsets_, out_);
  }
  static constexpr int column_sum = 1;
  static constexpr int overlapping = 10;
  static constexpr int first_sort = 11;
  static constexpr int first_by_index = 17;

 private:
  st::buffer<float> in_;
  st::buffer<int> keys_;
  st::buffer<int> offsets_;
  st::buffer<float> out_;
  st::buffer<index_t> count_;
  st::buffer<int> ends_;
};

/// The output of a call made alone, on zeros.
inline std::vector<float> result_of(float_calls& calls, int kind, const st::default_executor& ex = device()) {
  st::fill(ex, calls.out(), 0.0F);
  calls.run(ex, kind);
  return st::download(ex, calls.out());
}

}  // namespace tests
