// For groups that lie side by side, as columns do, or whose rows are too short for lanes of their own: a
// strip of them goes down its members together, with a group in each lane.
#pragma once

#include <cstdint>
#include <new>

#include <seethru/cpu/fold.hpp>
#include <seethru/cpu/panels.hpp>
#include <seethru/layout/reduction.hpp>

namespace seethru::detail {

/// A value for each group of a strip. They need no constructor or destructor.
template <class T, int Width>
class strip_of {
 public:
  const T& operator[](int k) const { return reinterpret_cast<const T*>(bytes_)[k]; }
  T& operator[](int k) { return reinterpret_cast<T*>(bytes_)[k]; }
  void set(int k, const T& value) { ::new (detail::address_of((*this)[k])) T(value); }

 private:
  alignas(64) unsigned char bytes_[Width * sizeof(T)];
};

template <class Operation>
inline constexpr bool suits_strips =
    plain_bytes<typename Operation::partial> && sizeof(typename Operation::partial) <= 64;

template <int Operands>
bool wants_strips(const reduction<Operands>& plan) {
  const bool has_short_rows =
      plan.members.rank > 1 && plan.members.extent[plan.members.rank - 1] < shortest_cpu_row;
  return plan.groups.rank > 0 && plan.groups.extent[plan.groups.rank - 1] >= shortest_cpu_row &&
         (plan.groups_are_neighbours() || has_short_rows);
}

template <class Program, int Operands>
class cpu_strips {
 public:
  /// No result depends on the width, so it may suit the number of `threads`.
  SEETHRU_PLANNING cpu_strips(const reduction<Operands>& plan, index_t widest, int threads)
      : across_(detail::steps_along(plan.groups, plan.groups.rank - 1)),
        down_(detail::steps_along(plan.members, plan.members.rank - 1)),
        staging_(plan.groups, across_, down_),
        origin_(detail::first_offsets(plan.groups)),
        planes_(plan.groups, plan.groups.rank - 1, false),
        stacks_(plan.members, plan.members.rank - 1, false),
        columns_(plan.groups.extent[plan.groups.rank - 1]),
        height_(plan.members.extent[plan.members.rank - 1]) {
    const index_t share = ceil_div(plan.groups.size(), threads * shortest_cpu_row) * shortest_cpu_row;
    const index_t room = staging_.has_buffers() ? larger(staging_.capacity() / 32, 1) : widest;
    width_ = smaller(smaller(share, columns_), smaller(widest, room));
    rows_ = staging_.has_buffers() ? staging_.capacity() / width_ : cpu_chunk;
    in_a_plane_ = ceil_div(columns_, width_);
    count_ = plan.groups.size() / columns_ * in_a_plane_;
  }

  struct strip {
    offsets<Operands> origin;
    int width;
  };

  index_t count() const { return count_; }
  index_t width() const { return width_; }
  const offsets<Operands>& across() const { return across_; }

  strip operator[](index_t number) const {
    const index_t column = number % in_a_plane_ * width_;
    return {planes_.after(origin_, static_cast<std::uint64_t>(number / in_a_plane_)).after(across_, column),
            static_cast<int>(smaller(width_, columns_ - column))};
  }

  /// Where the run of members from `first` ends. In one, positions are evenly spaced.
  index_t run_end(index_t first, index_t end) const {
    return smaller(smaller(end, first + cpu_run), first - (first % height_) + height_);
  }

  /// Of a strip's first group.
  offsets<Operands> member(const strip& groups, index_t number) const {
    return stacks_.after(groups.origin, static_cast<std::uint64_t>(number / height_))
        .after(down_, number % height_);
  }

  /// Calls `visit(row, its number in the run)` for a run of members.
  template <class Visit>
  void cover(const strip& groups, index_t first, index_t end, const Visit& visit) const {
    for (index_t done = 0; first + done < end; done += rows_) {
      staging_.cover(member(groups, first + done), static_cast<int>(smaller(rows_, end - first - done)),
                     groups.width,
                     [&](const auto& row, int number) { visit(row, static_cast<int>(done) + number); });
    }
  }

  /// The processor foresees a lone strip's rows by itself.
  template <class Row>
  void prefetch_below(const Row& row, int first, int length) const {
    if (count_ > 1) staging_.prefetch_below(row, first, length);
  }

  void print(call_trace& trace, const reduction<Operands>& plan) const {
    if (tracing()) trace.print("columns", plan.whole().extents(), staging_.explain(trace));
  }

 private:
  offsets<Operands> across_;
  offsets<Operands> down_;
  cpu_staging<operands_t<Program>, Operands> staging_;
  offsets<Operands> origin_;
  walk<Operands, max_rank - 1> planes_;
  walk<Operands, max_rank - 1> stacks_;
  index_t columns_;
  index_t height_;
  index_t width_;
  index_t rows_;  ///< In a panel.
  index_t in_a_plane_;
  index_t count_;
};

}  // namespace seethru::detail
