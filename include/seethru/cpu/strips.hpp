// For groups that lie side by side, as columns do, or whose rows are too short for lanes of their own: a
// strip of them goes down the reduced axes together, with a group in each lane.
#pragma once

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
  const T* data() const { return reinterpret_cast<const T*>(bytes_); }
  T* data() { return reinterpret_cast<T*>(bytes_); }
  void set(int k, const T& value) { ::new (detail::address_of((*this)[k])) T(value); }

 private:
  alignas(64) unsigned char bytes_[Width * sizeof(T)];
};

/// The same with an array for each word of a `T`, so that a vectorised loop need not shuffle them apart.
template <class T, int Width>
class planes_of {
  using word = std::uint32_t;
  static constexpr int count = sizeof(T) / sizeof(word);

 public:
  T operator[](int k) const {
    array<word, count> words;
    for (int i = 0; i < count; ++i) words[i] = planes_[i][k];
    return __builtin_bit_cast(T, words);
  }
  void set(int k, const T& value) {
    const auto words = __builtin_bit_cast(array<word, count>, value);
    for (int i = 0; i < count; ++i) planes_[i][k] = words[i];
  }

 private:
  alignas(64) word planes_[count][Width];
};

/// Those whose accumulator is a few numbers, which `extend` changes with no branch.
template <class Operation>
concept suits_planes =
    (suits_passes<Operation> && sizeof(typename Operation::real) == 4) ||
    (suits_filtering<Operation> && Operation::adds_zeros && sizeof(typename Operation::accumulator) == 8);

template <class Operation, int Width>
using strip_states =
    std::conditional_t<suits_planes<Operation>, planes_of<typename Operation::accumulator, Width>,
                       strip_of<typename Operation::accumulator, Width>>;

template <class Operation>
inline constexpr bool suits_strips =
    plain_bytes<typename Operation::partial> && sizeof(typename Operation::partial) <= 64;

/// Whether halves may be widened to floats first, in a way that can be vectorised.
template <class Operation, class Reference>
concept takes_widened = widens_by_bits<Reference> && suits_lanes<Operation> && !mapping<Operation> &&
                        std::is_same_v<typename Operation::accumulator, float>;

inline bool wants_strips(const reduction& plan) {
  const bool has_short_rows =
      plan.reduced.rank > 1 && plan.reduced.extent[plan.reduced.rank - 1] < cpu_tuning::shortest_row;
  return plan.groups.rank > 0 && plan.groups.extent[plan.groups.rank - 1] >= cpu_tuning::shortest_row &&
         (plan.groups_are_neighbours() || has_short_rows);
}

template <class Program, int Operands>
class cpu_strips {
 public:
  /// No result depends on the width, so it may suit the number of `threads`.
  SEETHRU_PLANNING cpu_strips(const Program& program, const reduction& plan, index_t widest, index_t threads)
      : across_(steps_along<Operands>(plan.groups, plan.groups.rank - 1)),
        down_(steps_along<Operands>(plan.reduced, plan.reduced.rank - 1)),
        staging_(program, plan.groups, across_, down_),
        origin_(first_offsets<Operands>(plan.groups)),
        planes_(walk_of<Operands, max_rank - 1>(plan.groups, plan.groups.rank - 1)),
        stacks_(walk_of<Operands, max_rank - 1>(plan.reduced, plan.reduced.rank - 1)),
        columns_(plan.groups.extent[plan.groups.rank - 1]),
        height_(plan.reduced.extent[plan.reduced.rank - 1]) {
    const index_t share =
        ceil_div(plan.groups.size(), threads * cpu_tuning::shortest_row) * cpu_tuning::shortest_row;
    const index_t room = staging_.has_buffers() ? larger(staging_.capacity() / 32, 1) : widest;
    width_ = smaller(smaller(share, columns_), smaller(widest, room));
    rows_ = staging_.has_buffers() ? staging_.capacity() / width_ : cpu_tuning::task;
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

  /// Where the rows from `first` that share an accumulator end. Their positions are evenly spaced.
  index_t fold_end(index_t first, index_t end) const {
    return smaller(smaller(end, first + cpu_tuning::fold_length), first - (first % height_) + height_);
  }

  /// Of a strip's first group.
  offsets<Operands> row_start(const strip& groups, index_t number) const {
    return stacks_.after(groups.origin, static_cast<std::uint64_t>(number / height_))
        .after(down_, number % height_);
  }

  /// Calls `visit(row, its number among them)` for such rows.
  void cover(const strip& groups, index_t first, index_t end, const auto& visit) const {
    for (index_t done = 0; first + done < end; done += rows_) {
      const auto rows = static_cast<int>(smaller(rows_, end - first - done));
      staging_.cover(row_start(groups, first + done), rows, groups.width,
                     [&](const auto& row, int number) { visit(row, static_cast<int>(done) + number); });
    }
  }

  /// The processor foresees a lone strip's rows by itself.
  void prefetch_below(const auto& row, int first, int length) const {
    if (count_ > 1) staging_.prefetch_below(row, first, length);
  }

  void print(call_trace& trace, const reduction& plan) const {
    if (tracing()) trace.print("columns", plan.whole<Operands>().extents(), staging_.explain(trace));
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
