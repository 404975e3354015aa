#include "harness/measure.hpp"

#include <algorithm>
#include <cstddef>
#include <exception>

#include "harness/random.hpp"
#include "harness/trial.hpp"

namespace bench {
namespace {

// A call of a few microseconds is noisier than a long one, and costs little to repeat.
constexpr int latency_run_factor = 20;
// A CPU is often shared, so there spellings take turns, and the best turn counts.
constexpr int cpu_turns = 3;

double median_seconds(const launcher& launch, int runs) {
  // A spelling that is hundreds of times too slow would otherwise take most of the benchmark's time.
  if (const double once = device::seconds(launch); once > 0.15 && !device::is_gpu()) return once;
  if (device::seconds(launch) > 0.02) runs = std::min(runs, 5);
  for (int warm_up = 0; warm_up < runs / 5; ++warm_up) launch();
  std::vector<double> times(static_cast<std::size_t>(runs));
  for (double& time : times) time = device::seconds(launch);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

double copy_bytes_per_second(index_t n, int runs) {
  trial arrays;
  const random_fractions<float> values{1};
  const auto* const from = arrays.input<float>(n, values);
  auto* const to = arrays.output<float>(n, values);
  const launcher copy = [=] { device::copy(to, from, static_cast<std::size_t>(n) * sizeof(float)); };
  arrays.verify(copy);
  // Every share depends on this figure, and the device's clocks may still be rising.
  return static_cast<double>(arrays.bytes_moved()) / median_seconds(copy, 5 * runs);
}

// A failure is recorded, not thrown, so that one bad spelling does not cost the rest of the run.
measurement measure_spelling(const spelling& entry, const trial& arrays, const std::any& operands, int runs,
                             int calls, bool checks) {
  measurement result{entry.place, entry.description, 0, ""};
  try {
    const launcher launch = entry.prepare(operands);
    if (checks) arrays.reset();
    const launcher repeated = [&] {
      for (int call = 0; call < calls; ++call) launch();
    };
    result.seconds = median_seconds(repeated, runs) / calls;
    if (checks) arrays.verify(launch);  // Last, so that state left over from earlier runs would show.
  } catch (const std::exception& failure) {
    result.error = failure.what();
  }
  return result;
}

}  // namespace

conditions survey_device(std::optional<index_t> n, std::optional<int> runs) {
  const bool on_gpu = device::is_gpu();
  const index_t size = n.value_or(index_t{1} << (on_gpu ? 28 : 26));
  const int repeats = runs.value_or(on_gpu ? 41 : 3);
  return {device::backend, device::name(), on_gpu, size, repeats, copy_bytes_per_second(size, repeats)};
}

job_result measure(const job& what, metric measured, const conditions& run) {
  const int runs = measured == metric::bandwidth ? run.runs : latency_run_factor * run.runs;
  const int calls = measured == metric::overhead ? 100 : 1;  // the clock itself takes as long as one
  job_result result;
  trial arrays;
  for (const layout placement : {layout::aligned, layout::misaligned}) {
    arrays.restart(placement);
    const std::any operands = what.set_up(arrays, measured == metric::overhead ? what.aim.small_n : run.n);
    result.bytes = arrays.bytes_moved();
    for (int turn = run.on_gpu ? 1 : cpu_turns; turn > 0; --turn) {
      for (const spelling& entry : spellings()) {
        const layout wanted = entry.place == column::misaligned ? layout::misaligned : layout::aligned;
        if (entry.operands == what.operands && wanted == placement)
          result.measurements.push_back(measure_spelling(entry, arrays, operands, runs, calls, turn == 1));
      }
    }
  }
  return result;
}

}  // namespace bench
