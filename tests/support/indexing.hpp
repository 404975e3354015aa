// Indices that spread elements over groups in every way, and the members that they give each group.
#pragma once

#include "device.hpp"

namespace tests {

/// `n` indices: uniform, skewed, sorted or all equal. In half of the cases some are out of range.
inline ints random_indices(index_t n, index_t groups) {
  const index_t last = std::max<index_t>(groups - 1, 0);
  const index_t kind = random_between(0, 3);
  const index_t favourite = random_between(0, last);
  const bool has_strays = random_between(0, 1) == 0;
  return tabulate<int>(n, [&](index_t i) -> index_t {
    if (has_strays && random_between(0, 9) == 0)
      return std::array<index_t, 4>{-1, groups, INT32_MIN, INT32_MAX}.at(random_between(0, 3));
    if (kind == 0) return random_between(0, last);
    if (kind == 1) return random_between(0, last) >> random_between(0, 20);
    return kind == 2 ? i * groups / n : favourite;
  });
}

inline std::vector<std::vector<index_t>> members_of(const ints& indices, index_t groups) {
  std::vector<std::vector<index_t>> members(groups);
  for (index_t i = 0; i < std::ssize(indices); ++i) {
    if (0 <= indices[i] && indices[i] < groups) members[indices[i]].push_back(i);
  }
  return members;
}

/// Calls `check(indices, number of groups)` at sizes that reach every method. Stops at a failure.
inline void for_each_spread(const std::function<void(const ints&, index_t)>& check, index_t most = 150'000) {
  for (const index_t n :
       {index_t{0}, index_t{1}, index_t{77}, most / 30, SEETHRU_DEFAULT_SYCL ? most / 7 : most}) {
    for (const index_t groups : {0, 1, 7, 40, 300, 1'000, 13'000, 200'000}) {
      SCOPED_TRACE(testing::Message() << n << " members in " << groups << " groups");
      check(random_indices(n, groups), groups);
      if (testing::Test::HasFailure()) return;
    }
  }
}

}  // namespace tests
