// Turns a job's times into figures, and holds them against its goal.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/measure.hpp"

namespace bench {

// A figure is a percentage of copy bandwidth, microseconds of latency, or nanoseconds of overhead.
struct verdict {
  std::string name;
  metric measured;
  job_result result;
  std::map<column, double> figures;  // Of the fastest right spelling in each column.
  std::optional<double> target;
  std::optional<double> floor;
  std::vector<std::string> misses;  // Of "floor", "target", "iterators" and "misaligned".
  bool wrong = false;
};

verdict judge(const job& what, metric measured, const job_result& result, const conditions& run);

}  // namespace bench
