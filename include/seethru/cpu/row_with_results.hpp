// Runs the program of `transform_groups` on a row, beside the results of its elements' groups.
#pragma once

#include <seethru/cpu/each.hpp>
#include <seethru/program/group_result.hpp>

namespace seethru::detail {

/// A row from element `first` on, with `result_at(k)` beside each element.
template <class Row, class ResultAt>
struct row_with_results {
  Row row;
  index_t first;
  ResultAt result_at;

  auto at(index_t k) const {
    return beside_result<decltype(row.at(k)), std::remove_cvref_t<decltype(result_at(k))>>{row.at(first + k),
                                                                                           result_at(k)};
  }
};

/// Runs the program on `count` elements of one group. A plain result is copied, so that no store can change
/// it.
template <class Program, class Row, class Result>
void transform_piece(const Program& program, const Row& row, index_t first, int count, const Result& result) {
  const std::conditional_t<plain_bytes<Result>, const Result, const Result&> own = result;
  const auto result_at = [one = detail::address_of(own)](index_t /*k*/) -> const Result& {
    return *static_cast<const Result*>(one);
  };
  detail::run_row(program, row_with_results<Row, decltype(result_at)>{row, first, result_at}, count);
}

}  // namespace seethru::detail
