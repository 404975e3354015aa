// Times seethru beside memcpy and its peers, and checks every result.
#include <getopt.h>

#include <array>
#include <charconv>
#include <exception>
#include <fstream>
#include <iostream>
#include <optional>
#include <regex>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/device.hpp"
#include "harness/report.hpp"
#include "mix/mix.hpp"
#include "nd/sweep.hpp"

namespace bench {
namespace {

constexpr const char* usage = R"(usage: bench [options]
  --filter REGEX   run only the jobs with a match in their name
  --log2-size K    n = 2^K, for K from 10 to 31 (default: 28 on a GPU, else 26)
  --size N         any other n in that range, or up to 2^33 for jobs without 32-bit indices
  --runs COUNT     timed runs behind each median (default: 41 on a GPU, else 3)
  --json PATH      also write every figure to PATH
  --sweep SEED     instead of the jobs, time random copies and axis sums of at least n / 2 bytes
  --mix SEED       instead of the jobs, time random cases of calls of every kind; takes --filter too
  --cases COUNT    in the mix (default: 300), or of each kind in the sweep (default: 200)
  --round          sweep arrays whose extents are powers of two, less what a box crops
  --list           print the jobs' names, and run nothing
  --help           print this
The exit status is 1 if a result is wrong, and 2 if the benchmark could not run.
)";

struct options {
  std::string filter;
  std::optional<index_t> n;
  std::optional<int> runs;
  std::optional<std::string> json_path;
  std::optional<int> sweep_seed;
  std::optional<int> mix_seed;
  std::optional<int> cases;
  bool round = false;
  bool list = false;
  bool help = false;
};

template <class Integer>
Integer parse_integer(const std::string& flag, const std::string& text, Integer least, Integer most) {
  Integer value = 0;
  const char* const last = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc{} || stop != last || value < least || value > most)
    throw std::invalid_argument(flag + " takes an integer from " + std::to_string(least) + " to " +
                                std::to_string(most) + ", not '" + text + "'");
  return value;
}

void take_option(options& chosen, int flag) {
  if (flag == 'f') chosen.filter = optarg;
  if (flag == 's') chosen.n = index_t{1} << parse_integer("--log2-size", optarg, 10, 31);
  if (flag == 'n') chosen.n = parse_integer("--size", optarg, index_t{1} << 10, index_t{1} << 33);
  if (flag == 'r') chosen.runs = parse_integer("--runs", optarg, 1, 100'000);
  if (flag == 'j') chosen.json_path = optarg;
  if (flag == 'w') chosen.sweep_seed = parse_integer("--sweep", optarg, 0, 1'000'000'000);
  if (flag == 'm') chosen.mix_seed = parse_integer("--mix", optarg, 0, 1'000'000'000);
  if (flag == 'c') chosen.cases = parse_integer("--cases", optarg, 1, 100'000);
  if (flag == 'o') chosen.round = true;
  if (flag == 'l') chosen.list = true;
  if (flag == 'h') chosen.help = true;
  if (flag == '?') throw std::invalid_argument("see --help for the options");
}

options parse_options(int argc, char** argv) {
  const auto flags = std::to_array<option>({{"filter", required_argument, nullptr, 'f'},
                                            {"log2-size", required_argument, nullptr, 's'},
                                            {"size", required_argument, nullptr, 'n'},
                                            {"runs", required_argument, nullptr, 'r'},
                                            {"json", required_argument, nullptr, 'j'},
                                            {"sweep", required_argument, nullptr, 'w'},
                                            {"mix", required_argument, nullptr, 'm'},
                                            {"cases", required_argument, nullptr, 'c'},
                                            {"round", no_argument, nullptr, 'o'},
                                            {"list", no_argument, nullptr, 'l'},
                                            {"help", no_argument, nullptr, 'h'},
                                            {}});
  options chosen;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is no other thread yet.
  for (int flag = 0; (flag = getopt_long(argc, argv, "", flags.data(), nullptr)) != -1;) {
    take_option(chosen, flag);
  }
  if (optind < argc)
    throw std::invalid_argument(std::string("unexpected argument '") + argv[optind] + "'; see --help");
  return chosen;
}

std::regex parse_filter(const std::string& filter) {
  try {
    return std::regex(filter);
  } catch (const std::regex_error& failure) {
    throw std::invalid_argument("--filter '" + filter + "' is not a regular expression: " + failure.what());
  }
}

// On the CPU, calls of 1,024 elements take the place of the GPU's latencies.
std::vector<family> all_jobs() {
  const bool on_cpu = std::string(device::backend) == "cpu";
  std::vector<family> all;
  family small{"Calls of 1,024 elements, in nanoseconds", metric::overhead, {}};
  for (const auto& [place, table] : families()) {
    if (!on_cpu || table.measured != metric::latency) all.push_back(table);
    for (job each : table.jobs) {
      each.name = "small_" + each.name;
      if (on_cpu && each.aim.small_n > 0) small.jobs.push_back(each);
    }
  }
  all.push_back(small);
  return all;
}

std::vector<family> select_jobs(const std::string& filter) {
  const std::regex pattern = parse_filter(filter);
  std::vector<family> selected;
  for (family kept : all_jobs()) {
    std::erase_if(kept.jobs,
                  [&](const job& candidate) { return !std::regex_search(candidate.name, pattern); });
    if (!kept.jobs.empty()) selected.push_back(kept);
  }
  if (selected.empty()) throw std::invalid_argument("no job matches '" + filter + "'; see --list");
  return selected;
}

// Returns whether every result was right.
bool run_jobs(const options& chosen) {
  const std::vector<family> selected = select_jobs(chosen.filter);
  // Appending shows a bad path before the run, without yet losing an earlier run's figures.
  if (chosen.json_path && !std::ofstream(*chosen.json_path, std::ios::app))
    throw std::runtime_error("cannot write '" + *chosen.json_path + "'");

  const conditions run = survey_device(chosen.n, chosen.runs);
  print_conditions(run);
  std::vector<verdict> rows;
  bool all_right = true;
  for (const family& table : selected) {
    print_heading(table);
    for (const job& next : table.jobs) {
      rows.push_back(judge(next, table.measured, measure(next, table.measured, run), run));
      print_row(rows.back());
      all_right = all_right && !rows.back().wrong;
    }
  }
  print_summary(rows);

  if (chosen.json_path) {
    std::ofstream json(*chosen.json_path);
    write_json(json, run, rows);
    if (!json.flush()) throw std::runtime_error("cannot write '" + *chosen.json_path + "'");
  }
  return all_right;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  const bench::options chosen = bench::parse_options(argc, argv);
  if (chosen.help) {
    std::cout << bench::usage;
  } else if (chosen.list) {
    for (const bench::family& table : bench::select_jobs(chosen.filter))
      for (const bench::job& listed : table.jobs) std::cout << listed.name << '\n';
  } else if (chosen.sweep_seed || chosen.mix_seed) {
    const bench::conditions run = bench::survey_device(chosen.n, 1);
    std::cout << run.backend << " on " << run.device << '\n';
    if (chosen.sweep_seed)
      bench::nd::run_sweep(*chosen.sweep_seed, chosen.cases.value_or(200), run.n, chosen.round);
    if (chosen.mix_seed)
      bench::mix::run_mix(*chosen.mix_seed, chosen.cases.value_or(300), run.n,
                          bench::parse_filter(chosen.filter));
  } else if (!bench::run_jobs(chosen)) {
    return 1;
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << "bench: " << failure.what() << '\n';
  return 2;
}
