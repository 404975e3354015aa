// The mix: calls that cross every algorithm with compositions and reducers, on shapes drawn from a seed.
#pragma once

#include <cstdint>
#include <regex>

#include "harness/index.hpp"

namespace bench::mix {

// Prints each case and a summary. Cases move from n / 256 to 4 n bytes, and their calls have names that match
// `filter`. Throws if a result is wrong.
void run_mix(std::uint64_t seed, int cases, index_t n, const std::regex& filter);

}  // namespace bench::mix
