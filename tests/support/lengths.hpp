// Mixes of group lengths, from many empty groups to a few that span many tiles.
#pragma once

#include "boxes.hpp"

namespace tests {

/// Calls `check` with K + 1 offsets from 0. Stops at a failure.
inline void for_each_mix(const std::function<void(const indices&)>& check) {
  const auto ragged = [] { return index_t{40'000} / random_between(1, 40'000); };
  const std::vector<std::function<index_t()>> mixes{
      [] { return 1; },
      [] { return 3; },
      [] { return 37; },
      [] { return 1'024; },
      [] { return random_between(0, 9) == 0 ? random_between(1, 60) : 0; },
      [] { return random_between(0, 20'000) == 0 ? random_between(1, 50'000) : 0; },
      [] { return random_between(0, 70'000); },
      ragged,
      [] { return random_between(0, 999) == 0 ? 2'000 : random_between(0, 6); }};
  for (std::size_t mix = 0; mix < mixes.size(); ++mix) {
    for (const index_t items : {0, 1, 40, 1'000, 8'192, 33'000, 300'000}) {
      indices offsets{0};
      while (offsets.back() + std::ssize(offsets) <= items) offsets.push_back(offsets.back() + mixes[mix]());
      SCOPED_TRACE(testing::Message() << "mix " << mix << ", " << offsets.size() - 1 << " groups of "
                                      << offsets.back() << " elements");
      check(offsets);
      if (testing::Test::HasFailure()) return;
    }
  }
}

/// A key for each element, which changes at each offset, and comes back after three runs.
inline ints keys_for(const indices& offsets) {
  ints keys;
  for (std::size_t k = 1; k < offsets.size(); ++k)
    keys.resize(offsets[k], keys.empty() ? 0 : (keys.back() + 1) % 3);
  return keys;
}

}  // namespace tests
