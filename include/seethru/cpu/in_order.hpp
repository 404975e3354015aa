// Runs a pass in order on the CPU. Threads take tiles by turns, and each is still in cache when it is
// finished. A thread starts its next tile first, so it seldom waits for another.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/backend/scratch.hpp>
#include <seethru/cpu/row_loader.hpp>
#include <seethru/gpu/kernel/flagged_pass.hpp>
#include <seethru/platform/host_threads.hpp>

namespace seethru::detail {

/// One thread's end of the chain. Each thread joins all tiles' links itself, and all in the same way.
template <class Operation>
class cpu_chain {
 public:
  struct posted_link {
    link<Operation> value;
    thread_flag is_ready;
  };

  /// Null for a lone tile.
  explicit cpu_chain(posted_link* links) : links_(links) {}

  SEETHRU_INLINE static bool writes_results() { return true; }
  SEETHRU_INLINE static int levels(index_t tile) { return tile == 0 ? 0 : 1; }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void post(const lone_block& /*block*/, const Operation& /*op*/, index_t tile,
                           const link<Operation>& mine) const {
    if (links_ != nullptr) publish(links_[tile], mine);
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE link<Operation> read(const lone_block& /*block*/, const Operation& op, index_t /*tile*/,
                                      int /*level*/) const {
    return *totals_type(joined_).total({op});
  }

  /// Waits for all tiles before `tile`, which `read` then gives.
  void catch_up(const Operation& op, index_t tile) {
    for (; next_ < tile; ++next_) {
      links_[next_].is_ready.await();
      joined_.add({op}, links_[next_].value);
    }
  }

 private:
  struct linking {
    using partial = link<Operation>;

    const Operation& op;

    SEETHRU_ANY_CALLEE
    SEETHRU_INLINE partial combine(partial a, const partial& b) const {
      a.extend(op, b);
      return a;
    }
  };
  using totals_type = cascade<linking, 4>;

  static void publish(posted_link& place, const link<Operation>& value) {
    place.value = value;
    place.is_ready.raise();
  }

  posted_link* links_;
  totals_type joined_;
  index_t next_ = 0;
};

/// Where there are many rows, a thread takes whole ones, and reads them once.
template <class Work>
bool try_whole_rows(const cpu_backend& cpu, const ordered_pass<row_marks, Work>& pass) {
  const auto length = static_cast<index_t>(pass.marks.length.value());
  const index_t size = pass.marks.size;
  if (length > (1 << 24) || (size / length < 64 && length > cpu_chunk)) return false;
  const index_t each = ceil_div(cpu_chunk, length) * length;
  cpu.run_tasks(ceil_div(size, each), [&](index_t task) {
    const stretch part{task * each, 0, static_cast<int>(smaller(each, size - (task * each)))};
    const auto next_end = [step = static_cast<int>(length), end = 0]() mutable { return end += step; };
    pass.work.writer.scan_groups(pass.op(), pass.work.form, part, {}, next_end);
  });
  return true;
}

template <class Pass>
void run_in_order(const cpu_backend& cpu, const Pass& pass) {
  if constexpr (std::is_same_v<decltype(pass.marks), row_marks>) {
    if (detail::try_whole_rows(cpu, pass)) return;
  }
  using chain_type = cpu_chain<typename Pass::operation>;
  constexpr int tile_size = cpu_chunk;
  struct started_tile {
    typename Pass::tile_state state;
    unsigned words[Pass::has_heads ? tile_memory::words_for(tile_size) : 1];
  };
  const index_t tiles = larger(ceil_div(pass.marks.items(), tile_size), 1);
  const scratch_array<typename chain_type::posted_link> links(cpu, tiles > 1 ? tiles : 0);
  index_t taken = 0;
  cpu.run_tasks(tiles > 1 ? smaller(tiles, cpu.threads()) : 1, [&](index_t /*thread*/) {
    chain_type chain(links.data());
    started_tile started[2];
    for (index_t turn = 0, last = -1; last < tiles; turn ^= 1) {
      const index_t number = tiles > 1 ? count_up(taken) : turn;
      started_tile& next = started[turn];
      if (number < tiles)
        pass.start(lone_block{}, {number, tiles, tile_size}, next.state, {next.words, nullptr, nullptr},
                   chain);
      if (started_tile& earlier = started[turn ^ 1]; last >= 0) {
        chain.catch_up(pass.op(), last);
        pass.finish(lone_block{}, {last, tiles, tile_size}, earlier.state, {earlier.words, nullptr, nullptr},
                    chain);
      }
      last = number;
    }
  });
}

}  // namespace seethru::detail
