// A rearrangement's part of a fragment, in registers.
#pragma once

#include <seethru/gpu/thread/grains.hpp>
#include <seethru/tuning/kernels.hpp>

namespace seethru::detail {

/// Where a fragment's full vectors lie in a rearrangement.
struct vector_positions {
  index_t first;
  index_t step;
  int gap;  ///< In elements.
  int count;

  template <int Elements, int Count>
  SEETHRU_DEVICE requests<Count> requests_from(int vector) const {
    requests<Count> wanted;
    SEETHRU_UNROLL
    for (int u = 0; u < Count; ++u)
      wanted[u] = {first + ((vector + u) * gap * step), step, 0, vector + u < count ? Elements : 0};
    return wanted;
  }
};

/// Away from edges a whole fragment is one stretch of an array, which one search finds. This gives its first
/// vector, which otherwise has no start. The node must be narrow.
template <class T, int Elements, int Vectors, class Node>
SEETHRU_DEVICE array_request<T, Elements> find_interior(const Node& node, const vector_positions& at) {
  using found_type = array_request<T, Elements>;
  found_type found;
  const int span = ((Vectors - 1) * at.gap) + Elements;
  if (at.count < Vectors || at.step != 1 || detail::slot_at<0>(node.children).origin.typical_interval < span)
    return found;

  const auto note = [&]<class Holder>(const Holder& holder, const offset_range& range, const auto& places) {
    if constexpr (source_traits<Holder>::is_direct) {
      const request<>& all = places[0];
      if (all.last == span)
        found = {holder.origin.address + all.front, all.step, 0, Elements,
                 all.step == 1 && found_type::has_room(range, all.front, span)};
    }
  };
  detail::follow_requests(node, {}, requests<1, int>{{{static_cast<int>(at.first), 1, 0, span}}}, note);
  return found;
}

/// Only the open vector is split into elements. A fragment moves in the first of these ways that suits it: as
/// one stretch of an array, in wide grains, in single elements if intervals are short, or by turns.
template <class Node, int Elements, int Vectors>
class staged_rearrangement {
  using value = source_value_t<Node>;
  using vector = packed_vector<value, Elements>;
  static constexpr bool seeks_interior = is_piecewise<Node> && counts_plainly<Node> && Vectors > 1 &&
                                         array_request<value, Elements>::may_be_wide;

 public:
  SEETHRU_DEVICE value& element(int /*u*/, int k) const { return *reinterpret_cast<value*>(&open_[k]); }
  SEETHRU_DEVICE void open(int u) {
    if constexpr (sizeof(value) == 1) {
      SEETHRU_UNROLL
      for (int k = 0; k < Elements; ++k) open_[k] = held_[u].get(k);
    } else {
      detail::copy_bytes(open_, &held_[u], sizeof(open_));
    }
  }
  SEETHRU_DEVICE void close(int u) { detail::copy_bytes(&held_[u], open_, sizeof(open_)); }

  /// An output only remembers its node.
  template <bool IsWritten>
  SEETHRU_DEVICE void load(const Node& node, const vector_positions& at) {
    node_ = &node;
    if constexpr (!IsWritten) move<false>(node, at, held_);
  }

  SEETHRU_DEVICE void store(const vector_positions& at) const {
    packed_vectors<value, Elements, Vectors> left = held_;
    move<true>(*node_, at, left);
  }

 private:
  using vectors = packed_vectors<value, Elements, Vectors>;

  template <bool Stores>
  SEETHRU_DEVICE static void move(const Node& node, const vector_positions& at, vectors& held) {
    if constexpr (is_piecewise<Node>) {
      if (detail::is_narrow(node) && try_without_turns<Stores>(node, at, held)) return;
    }
    // These searches take many registers, so few vectors move at once.
    constexpr int singles = is_piecewise<Node> ? 1 : kernel_tuning::fragment_vectors;
    constexpr int batch = Elements > 1 ? kernel_tuning::rearranged_batch : singles;
    for_batches<smaller(batch, Vectors)>(
        held, at.count, [&]<std::size_t Count>(int first, array<vector, Count>& some) {
          if constexpr (Stores) {
            detail::store_requested(node, at.requests_from<Elements, Count>(first), some);
          } else {
            detail::load_requested(node, {}, at.requests_from<Elements, Count>(first), some);
          }
        });
  }

  template <bool Stores>
  SEETHRU_DEVICE static bool try_without_turns(const Node& node, const vector_positions& at, vectors& held) {
    if constexpr (seeks_interior) {
      using element = std::conditional_t<Stores, value, const value>;
      const auto first = detail::find_interior<element, Elements, Vectors>(node, at);
      if (first.start != nullptr) {
        move_interior<Stores>(first, at.gap, held);
        return true;
      }
    }
    // Loads of half a vector meet in the cache, so those serve for whole vectors too. Stores do not.
    constexpr int wide_grain = Stores ? Elements : Elements / 2;
    if constexpr (wide_grain > 1 && widest_access % sizeof(value) == 0) {
      if (at.step == 1 && ((at.first | detail::boundaries_of(node)) & (wide_grain - 1)) == 0) {
        move_grains<Stores, wide_grain>(node, at, held);
        return true;
      }
    }
    if (!suits_single_elements<Stores>(node)) return false;
    move_grains<Stores, 1>(node, at, held);
    return true;
  }

  template <bool Stores>
  SEETHRU_DEVICE static bool suits_single_elements(const Node& node) {
    if (Elements <= (Stores || !source_traits<Node>::is_direct ? 1 : kernel_tuning::short_vector))
      return true;
    return detail::innermost_origin(detail::slot_at<0>(node.children).origin).typical_interval <
           (Stores ? kernel_tuning::short_stored_interval : kernel_tuning::short_interval) * Elements;
  }

  template <bool Stores, class T>
  SEETHRU_DEVICE static void move_interior(const array_request<T, Elements>& first, int gap, vectors& held) {
    array_requests<T, Elements, Vectors> all;
    SEETHRU_UNROLL
    for (int u = 0; u < Vectors; ++u) {
      all[u] = {first.start + (u * gap * first.step), first.step, 0, Elements, first.is_wide};
      if constexpr (Stores) detail::store_in_array(all[u], held[u]);
    }
    if constexpr (!Stores)
      first.is_wide ? detail::load_shifted<value>(all, held) : detail::load_by_elements<value>(all, held);
  }

  template <bool Stores, int Grain>
  SEETHRU_DEVICE static void move_grains(const Node& node, const vector_positions& at, vectors& held) {
    constexpr int per_vector = Elements / Grain;
    constexpr int batch = clamped(kernel_tuning::grains_at_once / per_vector, 1, Vectors);
    // A branch would keep loads apart, so a vector that is not full repeats the last one that is.
    constexpr bool may_repeat = !Stores && source_traits<Node>::is_direct;
    const int step = Grain > 1 ? 1 : static_cast<int>(at.step);
    for_batches<batch>(held, at.count, [&](int first, array<vector, batch>& some) {
      raw<grain<value, Grain>> grains[batch][per_vector] = {};
      SEETHRU_UNROLL
      for (int u = 0; u < batch; ++u) {
        if (!may_repeat && first + u >= at.count) continue;
        const int front = static_cast<int>(at.first) + (smaller(first + u, at.count - 1) * at.gap * step);
        if constexpr (Stores) detail::copy_bytes(grains[u], &some[u], sizeof(grains[u]));
        SEETHRU_UNROLL
        for (int g = 0; g < per_vector; ++g) {
          if constexpr (Stores) {
            detail::store_grain<value, Grain>(node, front + (g * Grain * step), grains[u][g]);
          } else {
            grains[u][g] = detail::load_grain<value, Grain>(node, front + (g * Grain * step));
          }
        }
      }
      SEETHRU_UNROLL
      for (int u = 0; u < batch && !Stores; ++u) detail::copy_bytes(&some[u], grains[u], sizeof(grains[u]));
    });
  }

  /// Calls `visit(first vector's number, batch)` for each batch with some of the first `count` vectors. They
  /// go once round their registers, so that the code of one serves for all.
  template <int Batch>
  SEETHRU_DEVICE static void for_batches(vectors& all, int count, const auto& visit) {
    SEETHRU_NO_UNROLL
    for (int first = 0; first < Vectors; first += Batch) {
      array<vector, Batch> some;
      SEETHRU_UNROLL
      for (int u = 0; u < Batch; ++u) some[u] = all[u];
      if (first < count) visit(first, some);
      SEETHRU_UNROLL
      for (int u = 0; u < Vectors; ++u)
        all[u] = u + Batch < Vectors ? all[(u + Batch) % Vectors] : some[u % Batch];
    }
  }

  const Node* node_ = nullptr;
  vectors held_{};
  mutable raw<value> open_[Elements];
};

/// Neighbouring patches share most of their elements, so a vector of them is a few longer rows. Unless it has
/// one patch, their step must be 1.
template <class Node, int Elements, int Vectors>
  requires is_patches<Node>
class staged_rearrangement<Node, Elements, Vectors> {
  using rule = decltype(Node::function);
  using unit = unit_t<Node>;
  static constexpr int length = Elements + rule::width - 1;

 public:
  SEETHRU_DEVICE source_value_t<Node> element(int u, int k) const {
    return rule::template made_of<unit>([&](int row, int column) {
      const raw<unit> bytes = rows_[row][u].get(k + column);
      return *reinterpret_cast<const unit*>(&bytes);
    });
  }
  SEETHRU_DEVICE static void open(int /*u*/) {}

  template <bool IsWritten>
  SEETHRU_DEVICE void load(const Node& node, const vector_positions& at) {
    if (at.count == 0) return;
    const auto& data = detail::only_table(node);
    const requests<Vectors> corners = detail::counted_by(node, at.requests_from<Elements, Vectors>(0));
    // Rows move up through the registers, so that the code of one load serves for all.
    SEETHRU_NO_UNROLL
    for (int row = 0; row < rule::rows; ++row) {
      requests<Vectors> line;
      SEETHRU_UNROLL
      for (int u = 0; u < Vectors; ++u)
        line[u] = {corners[u].front + node.function.to_row(row), 1, 0, corners[u].empty() ? 0 : length};
      SEETHRU_UNROLL
      for (int k = 1; k < rule::rows; ++k) rows_[k - 1] = rows_[k];
      detail::load_requested(data.source, {0, data.size - 1}, line, rows_[rule::rows - 1]);
    }
  }

 private:
  packed_vectors<unit, length, Vectors> rows_[rule::rows] = {};
};

}  // namespace seethru::detail
