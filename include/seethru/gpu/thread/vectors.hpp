// One array's part of a fragment, in registers: how it is loaded, and how it is stored.
#pragma once

#include <seethru/gpu/thread/coalesced_store.hpp>
#include <seethru/gpu/thread/fragment_shape.hpp>

namespace seethru::detail {

/// Where an operand's vectors lie. Only `full` ones are touched.
template <class T, int Vectors>
struct vector_addresses {
  T* start;
  index_t step;
  int first[Vectors];  ///< The elements from `start` to each vector.
  bool full[Vectors];
  bool is_last_use = false;  ///< If so, aligned vectors should be the first to leave the caches.

  /// Calls `visit(u, k, the offset from start)` for the first `Elements` of each full vector.
  template <int Elements, class Visit>
  SEETHRU_DEVICE void for_elements(const Visit& visit) const {
    SEETHRU_UNROLL
    for (int u = 0; u < Vectors; ++u) {
      SEETHRU_UNROLL
      for (int k = 0; k < Elements; ++k) {
        if (full[u]) visit(u, k, (first[u] * step) + (k * step));
      }
    }
  }
};

/// For an operand that gains nothing from wide accesses. Its loads are still all issued before any is used.
template <class T, int Elements, int Vectors>
class staged_elements {
  using addresses = vector_addresses<T, Vectors>;

 public:
  SEETHRU_DEVICE T& element(int u, int k) const { return *reinterpret_cast<T*>(&held_[u][k]); }
  SEETHRU_DEVICE static void open(int /*u*/) {}
  SEETHRU_DEVICE static void close(int /*u*/) {}

  SEETHRU_DEVICE void load(const addresses& at) {
    at.template for_elements<Elements>(
        [&](int u, int k, index_t offset) { detail::copy_pieces<T>(&held_[u][k], at.start + offset); });
  }

  SEETHRU_DEVICE void load_aligned(const addresses& at) { load(at); }
  SEETHRU_DEVICE void start_load(const addresses& at) { load(at); }
  SEETHRU_DEVICE static void finish_load(const addresses& /*at*/) {}

  /// Asks once whether the texture is bound, so that no branch comes between the fetches.
  SEETHRU_DEVICE void fetch(const texels<T>& origin, index_t first, const addresses& at) {
    if (!origin.binding.object) return load(at);
    at.template for_elements<Elements>([&](int u, int k, index_t offset) {
      const T value = origin.at(first + offset);
      detail::copy_bytes(&held_[u][k], detail::address_of(value), sizeof(T));
    });
  }

  template <bool Streams>
  SEETHRU_DEVICE void store([[maybe_unused]] const thread_block auto& block, const addresses& at,
                            [[maybe_unused]] void* shared) const {
    if constexpr (!Streams && Elements == 1 && is_coalesced(sizeof(T), alignof(T))) {
      SEETHRU_UNROLL
      for (int u = 0; u < Vectors; ++u) {
        detail::store_coalesced<smaller<int>(alignof(T), widest_access), sizeof(T)>(
            block, shared, at.full[u] ? at.start + (at.first[u] * at.step) : nullptr, held_[u][0].part);
      }
    } else {
      at.template for_elements<Elements>(
          [&](int u, int k, index_t offset) { detail::copy_pieces<T>(at.start + offset, &held_[u][k]); });
    }
  }

 private:
  mutable raw<T> held_[Vectors][Elements];
};

/// Vectors wait as words. Only the open one is split into elements, which may take a register each.
/// Unless `Aligned`, vectors may start anywhere, and be read at any stride that `loads_wide`.
template <class T, int Elements, int Vectors, bool Aligned, bool TakesGaps>
class staged_words {
  static constexpr int size = sizeof(T);
  static constexpr int bytes = size * Elements;
  static constexpr int width = operand_traits{size}.width(Elements);
  using addresses = vector_addresses<T, Vectors>;

 public:
  SEETHRU_DEVICE T& element(int /*u*/, int k) const { return reinterpret_cast<T*>(open_)[k]; }
  SEETHRU_DEVICE void open(int u) {
    if constexpr (size == 1) {
      SEETHRU_UNROLL
      for (int k = 0; k < Elements; ++k) open_[k] = byte_of(held_[u][k / 4], k % 4);
    } else {
      detail::copy_bytes(open_, &held_[u], bytes);
    }
  }
  SEETHRU_DEVICE void close(int u) { detail::copy_bytes(&held_[u], open_, bytes); }

  SEETHRU_DEVICE void load(const addresses& at) {
    if constexpr (Aligned) {
      load_aligned(at);
    } else if (at.step == 0) {
      load_repeated(at);
      repeat();
    } else {
      load_shifted(at);
    }
  }

  SEETHRU_DEVICE void load_aligned(const addresses& at) {
    SEETHRU_UNROLL
    for (int u = 0; u < Vectors; ++u) {
      if (at.full[u] && at.is_last_use)
        detail::load_chunks<width, bytes, true>(held_[u].data(), at.start + at.first[u]);
      if (at.full[u] && !at.is_last_use)
        detail::load_chunks<width, bytes>(held_[u].data(), at.start + at.first[u]);
    }
  }

  /// `load` in two steps. The first waits for nothing, so several operands' loads overlap unless they are
  /// shifted. An `Aligned` operand may have stride 0 here.
  SEETHRU_DEVICE void start_load(const addresses& at) {
    SEETHRU_UNROLL
    for (int u = 0; u < Vectors; ++u) held_[u] = {};  // for the reason given in `load_windows`
    if (Aligned ? at.step != 0 : is_aligned(at)) load_aligned(at);
    if (at.step == 0) load_repeated(at);
  }
  SEETHRU_DEVICE void finish_load(const addresses& at) {
    if (!Aligned && is_aligned(at)) return;
    if (at.step == 0) return repeat();
    if (!Aligned) load_shifted(at);
  }

  /// The stride is 1, or for an `Aligned` operand that `Streams`, perhaps -1. The whole warp must come here.
  template <bool Streams>
  SEETHRU_DEVICE void store([[maybe_unused]] const thread_block auto& block, const addresses& at,
                            [[maybe_unused]] void* shared) const {
    if constexpr (!Aligned) {
      store_realigned(block, at);
    } else if constexpr (!Streams && is_coalesced(bytes, width)) {
      SEETHRU_UNROLL
      for (int u = 0; u < Vectors; ++u)
        detail::store_coalesced<width, bytes>(block, shared, at.full[u] ? at.start + at.first[u] : nullptr,
                                              held_[u].data());
    } else {
      if constexpr (Streams && reverses_wide(size)) {
        if (at.step < 0) return store_backward(at);
      }
      SEETHRU_UNROLL
      for (int u = 0; u < Vectors; ++u) {
        if (!at.full[u]) continue;
        at.is_last_use ? detail::store_chunks<width, bytes, true>(at.start + at.first[u], held_[u].data())
                       : detail::store_chunks<width, bytes, Streams>(at.start + at.first[u], held_[u].data());
      }
    }
  }

 private:
  SEETHRU_DEVICE static bool is_aligned(const addresses& at) {
    return at.step == 1 && detail::misalignment(at.start, width) == 0;
  }

  SEETHRU_DEVICE void load_repeated(const addresses& at) {
    if (at.full[0]) repeated_ = *reinterpret_cast<const raw<T>*>(at.start);
  }

  SEETHRU_DEVICE void repeat() {
    raw<T> copies[Elements];
    SEETHRU_UNROLL
    for (int k = 0; k < Elements; ++k) copies[k] = repeated_;
    SEETHRU_UNROLL
    for (int u = 0; u < Vectors; ++u) detail::copy_bytes(&held_[u], copies, bytes);
  }

  SEETHRU_DEVICE void load_shifted(const addresses& at) {
    if (TakesGaps && size <= 2 && at.step == 2) {
      words<2 * bytes> with_gaps[Vectors];
      load_windows<2 * bytes>(with_gaps, at, at.start);
      SEETHRU_UNROLL
      for (int u = 0; u < Vectors; ++u) held_[u] = detail::every_other<size, bytes>(with_gaps[u]);
      return;
    }
    const bool backward = reverses_wide(size) && at.step < 0;
    load_windows<bytes>(held_, at, backward ? at.start + 1 - Elements : at.start);
    if constexpr (reverses_wide(size)) {
      if (!backward) return;
      SEETHRU_UNROLL
      for (int u = 0; u < Vectors; ++u) held_[u] = detail::reversed<size, bytes>(held_[u]);
    }
  }

  /// Loads `Span` bytes for each vector, the first from `lowest`, through the aligned chunks that hold them.
  template <int Span>
  SEETHRU_DEVICE static void load_windows(words<Span> (&loaded)[Vectors], const addresses& at,
                                          const T* lowest) {
    const unsigned shift = detail::misalignment(lowest, width);
    const auto* const window = reinterpret_cast<const unsigned char*>(lowest) - shift;
    const int pitch = static_cast<int>(at.step) * size;
    // Zeroed, since a register that is only ever loaded under a condition stays in use all round a loop.
    words<Span + width> whole[Vectors] = {};
    SEETHRU_UNROLL
    for (int u = 0; u < Vectors; ++u) {
      if (at.full[u]) detail::load_chunks<width, Span>(whole[u].data(), window + (at.first[u] * pitch));
      if (at.full[u] && shift != 0)
        detail::load_chunks<width, width>(whole[u].data() + (Span / 4),
                                          window + (at.first[u] * pitch) + Span);
    }
    SEETHRU_UNROLL
    for (int u = 0; u < Vectors; ++u) loaded[u] = detail::shifted<width, Span, alignof(T)>(whole[u], shift);
  }

  SEETHRU_DEVICE void store_backward(const addresses& at) const {
    SEETHRU_UNROLL
    for (int u = 0; u < Vectors; ++u) {
      if (at.full[u])
        detail::store_chunks<width, bytes, true>(at.start + 1 - Elements - at.first[u],
                                                 detail::reversed<size, bytes>(held_[u]).data());
    }
  }

  /// Stores aligned chunks, the last of which takes its end from the next lane's vector. Where that vector
  /// lies elsewhere, both lanes store their odd ends piecemeal.
  SEETHRU_DEVICE void store_realigned(const thread_block auto& block, const addresses& at) const {
    const int lane = detail::lane_of(block);
    const auto from_next = [&](auto value) { return detail::from_lane(block, value, lane + 1); };
    unsigned full = 0;
    SEETHRU_UNROLL
    for (int u = 0; u < Vectors; ++u) full |= at.full[u] ? 1U << u : 0U;
    const auto here = reinterpret_cast<std::uintptr_t>(at.start);
    const unsigned next_full = from_next(full);
    const unsigned joins_next = from_next(here) == here + bytes ? full & next_full : 0;
    const unsigned joins_previous = detail::from_lane(block, joins_next, lane - 1);
    const int head = static_cast<int>(width - detail::misalignment(at.start, width)) % width;

    SEETHRU_UNROLL
    for (int u = 0; u < Vectors; ++u) {
      words<bytes + width> window;
      SEETHRU_UNROLL
      for (int w = 0; w < bytes / 4; ++w) window[w] = held_[u][w];
      SEETHRU_UNROLL
      for (int w = 0; w < width / 4; ++w) window[(bytes / 4) + w] = from_next(held_[u][w]);
      if (!at.full[u]) continue;

      const words<bytes> body = detail::shifted<width, bytes, alignof(T)>(window, head);
      auto* const to = reinterpret_cast<unsigned char*>(at.start + at.first[u]) + head;
      detail::store_chunks<width, bytes - width>(to, body.data());
      words<width> first_chunk;
      words<width> last_chunk;
      detail::copy_bytes(&first_chunk, &held_[u], width);
      detail::copy_bytes(&last_chunk, body.data() + ((bytes - width) / 4), width);
      if (head == 0 || ((joins_next >> u) & 1U) != 0) {
        detail::store_chunks<width, width>(to + bytes - width, last_chunk.data());
      } else {
        detail::store_part<width, alignof(T), false>(to + bytes - width, last_chunk, width - head);
      }
      if (head != 0 && ((joins_previous >> u) & 1U) == 0)
        detail::store_part<width, alignof(T), true>(to - head, first_chunk, head);
    }
  }

  words<bytes> held_[Vectors];
  raw<T> repeated_{};
  alignas(T) mutable unsigned char open_[bytes];
};

}  // namespace seethru::detail
