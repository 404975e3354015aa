#include "mix/mix.hpp"

#include <iostream>

#include "mix/case.hpp"

namespace bench::mix {

void run_mix(std::uint64_t seed, int cases, index_t n, const std::regex& filter) {
  if (n > index_t{1} << 28) throw std::invalid_argument("--mix takes a size of at most 2^28");
  dice roll(seed);
  const cold_timer timer;
  std::vector<double> usual;
  std::vector<double> apart;
  int behind = 0;
  std::cout << "  ours  plain     MiB  call\n" << std::fixed << std::setprecision(1);
  // The calls take turns, so that each has its share of the cases.
  for (auto call = calls().begin(); cases > 0; --cases) {
    const auto& [name, set_up] = *call;
    if (++call == calls().end()) call = calls().begin();
    const auto bytes = static_cast<index_t>(4 * static_cast<double>(n) * std::exp2(-10 * roll.fraction()));
    mix_case drawn(roll.below(INT64_MAX), std::max<index_t>(bytes, 1 << 14));
    if (!std::regex_search(name, filter)) continue;
    try {
      set_up(drawn);
      drawn.verify(drawn.ours);
    } catch (const std::exception& failure) {
      throw std::runtime_error(name + drawn.about.str() + ": " + failure.what());
    }

    const launcher copy = copy_moving(drawn, drawn.bytes_moved());
    std::vector<double>& shares = drawn.is_summarised_apart ? apart : usual;
    shares.push_back(100 * timer.speed_ratio(drawn.ours, copy));
    std::cout << std::setw(6) << shares.back() << std::setw(7);
    if (drawn.plain.empty()) {
      std::cout << '-';
    } else {
      const launcher plain = [&] {
        for (const launcher& kernel : drawn.plain) kernel();
      };
      const double share = 100 * timer.speed_ratio(plain, copy);
      behind += 1.1 * shares.back() < share ? 1 : 0;
      std::cout << share;
    }
    std::cout << std::setw(8) << static_cast<double>(drawn.bytes_moved()) / (1 << 20) << "  " << name
              << drawn.about.str() << '\n'
              << std::flush;
  }
  if (usual.empty() && apart.empty()) throw std::invalid_argument("no call of the mix matches the filter");
  std::cout << "\nIn percent of copy bandwidth. The targets are 85, 55 and 35, with no case behind.\n";
  if (!usual.empty()) std::cout << summary_of(usual) << '\n';
  if (!apart.empty()) std::cout << "calls whose own targets are under 75: " << summary_of(apart) << '\n';
  std::cout << behind << " of " << usual.size() + apart.size() << " are 10% slower than a plain kernel\n";
}

}  // namespace bench::mix
