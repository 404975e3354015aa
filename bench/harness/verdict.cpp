#include "harness/verdict.hpp"

#include <algorithm>

namespace bench {
namespace {

constexpr double floor_below_target = 10;  // Points.
constexpr double floor_below_peers = 2;    // Points.
constexpr double least_speed_beside_peers = 0.95;
constexpr double least_iterator_speed = 0.98;
constexpr double least_misaligned_speed = 0.85;

std::optional<double> figure(const verdict& row, column place) {
  const auto found = row.figures.find(place);
  return found == row.figures.end() ? std::nullopt : std::optional(found->second);
}

void miss_if_below(verdict& row, std::optional<double> value, std::optional<double> least, const char* miss) {
  if (value && least && *value < *least) row.misses.emplace_back(miss);
}

void judge_bandwidth(verdict& row, const goal& aim) {
  const auto view = figure(row, column::view);
  const auto cccl = figure(row, column::cccl_iterators);
  row.target = aim.target_is_cccl ? cccl : aim.target;
  if (row.target) row.floor = aim.floor.value_or(*row.target - floor_below_target);
  if (cccl && aim.times_cccl) {
    row.target = *cccl * *aim.times_cccl;
    row.floor = *cccl * (*aim.times_cccl > 1.1 ? 0.85 * *aim.times_cccl : 0.9);
  }
  for (const auto& [place, share] : row.figures)
    if (is_peer(place)) row.floor = std::max(row.floor.value_or(0), share - floor_below_peers);

  if (!view) return;
  miss_if_below(row, view, row.floor, "floor");
  miss_if_below(row, view, row.target, "target");
  miss_if_below(row, figure(row, column::iterators),
                aim.iterators_match_cccl ? cccl : least_iterator_speed * *view, "iterators");
  miss_if_below(row, figure(row, column::misaligned), least_misaligned_speed * *view, "misaligned");
}

void judge_on_cpu(verdict& row, const goal& aim) {
  for (const auto& [place, share] : row.figures)
    if (is_peer(place)) row.floor = std::max(row.floor.value_or(0), least_speed_beside_peers * share);
  if (const auto thrust = figure(row, column::thrust); thrust && aim.times_thrust)
    row.target = *thrust * *aim.times_thrust;
  miss_if_below(row, figure(row, column::view), row.floor, "floor");
  miss_if_below(row, figure(row, column::view), row.target, "target");
}

void judge_overhead(verdict& row) {
  if (const auto loop = figure(row, column::loop)) row.target = 1.5 * *loop + 150;
  miss_if_below(row, row.target, figure(row, column::view), "target");
}

void judge_latency(verdict& row) {
  row.target = figure(row, column::cccl_iterators);
  miss_if_below(row, row.target, figure(row, column::view), "target");
}

}  // namespace

verdict judge(const job& what, metric measured, const job_result& result, const conditions& run) {
  verdict row{what.name, measured, result, {}, {}, {}, {}, false};
  const double copy_seconds = static_cast<double>(result.bytes) / run.copy_bytes_per_second;
  std::map<column, double> fastest;
  for (const measurement& timed : result.measurements) {
    if (!timed.error.empty()) {
      row.wrong = true;
    } else if (!fastest.contains(timed.place) || timed.seconds < fastest[timed.place]) {
      fastest[timed.place] = timed.seconds;
    }
  }
  const double ticks = measured == metric::latency ? 1e6 : 1e9;
  for (const auto& [place, seconds] : fastest)
    row.figures[place] = measured == metric::bandwidth ? 100 * copy_seconds / seconds : ticks * seconds;

  if (measured == metric::latency) {
    judge_latency(row);
  } else if (measured == metric::overhead) {
    judge_overhead(row);
  } else if (run.on_gpu) {
    judge_bandwidth(row, what.aim);
  } else {
    judge_on_cpu(row, what.aim);
  }
  return row;
}

}  // namespace bench
