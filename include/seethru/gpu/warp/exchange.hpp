// A warp's results for one round, in shared memory: lanes put neighbours there, and others take them out.
#pragma once

#include <new>

#include <seethru/gpu/block/tile_memory.hpp>

namespace seethru::detail {

inline constexpr int most_staged_bytes = 128;

/// For each thread. It is 0 where a pack's results are too large to stage.
template <class Stream, class T>
inline constexpr int staged_bytes = Stream::longest_pack * sizeof(T) <= most_staged_bytes
                                        ? static_cast<int>(4 * ceil_div(Stream::longest_pack * sizeof(T), 4))
                                        : 0;

template <class T>
class staged_round {
 public:
  template <class Block>
  SEETHRU_INLINE staged_round(const Block& block, const tile_memory& memory, int longest_pack)
      : elements_(static_cast<raw<T>*>(memory.staging) +
                  ((block.thread() - detail::lane_of(block)) * longest_pack)) {}

  SEETHRU_INLINE const T& operator[](int k) const { return *reinterpret_cast<const T*>(place(k)); }
  SEETHRU_INLINE void set(int k, const T& value) const { ::new (static_cast<void*>(place(k))) T(value); }

 private:
  /// Shuffled within each 32, so that lanes a power of two apart meet in no bank.
  SEETHRU_INLINE raw<T>* place(int k) const {
    const auto bits = static_cast<unsigned>(k);
    return elements_ + (bits ^ (bits / 32));
  }

  raw<T>* elements_;
};

}  // namespace seethru::detail
