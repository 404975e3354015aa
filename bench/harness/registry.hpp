// Jobs, and the spellings that compete on them. The two meet through the type of a job's operands, and each
// file registers its own before main() starts: a new family of jobs, or a new peer, is just a new file.
#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <typeindex>
#include <utility>
#include <vector>

#include "harness/index.hpp"

namespace bench {

class trial;

// In the order of the table. Everything after `misaligned` is a peer.
enum class column : std::uint8_t { view, iterators, misaligned, cccl_iterators, cccl_best, thrust, loop };

constexpr bool is_peer(column which) { return which > column::misaligned; }

// Enqueues one run. Whatever is done to make a launcher, such as allocating scratch, is not timed.
using launcher = std::function<void()>;

struct spelling {
  std::type_index operands;
  column place;
  std::string description;
  std::function<launcher(const std::any& operands)> prepare;
};

// What a job should reach: on an H100, in percent of copy bandwidth, and on a CPU.
struct goal {
  std::optional<double> target = std::nullopt;
  std::optional<double> floor = std::nullopt;  // If it is not 10 points under the target.
  bool target_is_cccl = false;                 // The target is CCCL's figure through its iterators.
  bool iterators_match_cccl = false;           // Our iterators are held to that figure, not to our views'.
  std::optional<double> times_thrust = std::nullopt;
  std::optional<double> times_cccl = std::nullopt;  // A target as a multiple of CCCL's speed.
  index_t small_n = 0;  // If not 0, a CPU also times a call at this problem size, which has 1,024 elements.
};

inline goal aiming_at(double target) { return {.target = target, .floor = 0.85 * target}; }

struct job {
  // `set_up(trial, n)` returns the operands for the problem size n.
  template <class SetUp>
  job(std::string job_name, goal job_goal, SetUp job_set_up)
      : name(std::move(job_name)),
        aim(job_goal),
        operands(typeid(std::invoke_result_t<SetUp, trial&, index_t>)),
        set_up(job_set_up) {}

  std::string name;
  goal aim;
  std::type_index operands;
  std::function<std::any(trial&, index_t)> set_up;
};

enum class metric : std::uint8_t { bandwidth, latency, overhead };

// One table of the report.
struct family {
  std::string title;
  metric measured;
  std::vector<job> jobs;
};

// By their place in the report.
inline std::multimap<int, family>& families() {
  static std::multimap<int, family> all;
  return all;
}

inline std::vector<spelling>& spellings() {
  static std::vector<spelling> all;
  return all;
}

// Where several spellings of a job share a column, the table shows the fastest.
template <class Operands, class Prepare>
void add_spelling(column place, std::string description, Prepare prepare) {
  spellings().push_back({typeid(Operands), place, std::move(description), [=](const std::any& operands) {
                           return launcher(prepare(std::any_cast<const Operands&>(operands)));
                         }});
}

// Calls a file's registering function, as the initialiser of a constant.
inline bool at_start_up(void (*add)()) noexcept {
  add();
  return true;
}

}  // namespace bench
