// Cuts a layout into panels of its last two axes, and deals them out in tasks of a fixed size.
#pragma once

#include <cstdint>

#include <seethru/cpu/staging.hpp>
#include <seethru/layout/crossing.hpp>

namespace seethru::detail {

/// Shorter rows do not repay a vectorised loop.
inline constexpr index_t shortest_cpu_row = 16;

/// For work that may go in any order: makes the rows long, and puts before them an axis that crosses them.
template <int Operands>
SEETHRU_PLANNING void arrange_for_panels(layout<Operands>& work) {
  const int last = work.rank - 1;
  if (last == 0) return;
  for (int k = last - 1; k >= 0 && work.extent[last] < shortest_cpu_row; --k) {
    if (work.extent[k] < shortest_cpu_row) continue;
    work.move_axis(k, last);
    return;
  }
  if (const int crossing = detail::crossing_axis(work); crossing != last) work.move_axis(crossing, last - 1);
}

template <class Program, int Operands, int MostAxes>
class cpu_panels {
 public:
  /// `work` is cut up. It is all of `whole`, or axes of it. Unless it `keeps_order`, panels may be squares.
  cpu_panels(const layout<Operands>& work, const layout<Operands>& whole, bool keeps_order)
      : along_(detail::steps_along(work, work.rank - 1)),
        down_(has_rows(work) ? detail::steps_along(work, work.rank - 2) : offsets<Operands>{}),
        staging_(whole, along_, down_),
        width_(work.extent[work.rank - 1]),
        height_(has_rows(work) ? work.extent[work.rank - 2] : 1),
        columns_(smaller(width_, staging_.capacity())) {
    if (has_rows(work)) {
      const index_t room = staging_.capacity();
      is_crossed_ = !keeps_order && detail::crossing_axis(work) == work.rank - 2;
      while (is_crossed_ && rows_ < height_ && 16 * rows_ * rows_ <= room) rows_ *= 2;
      columns_ = smaller(width_, room / rows_);
      rows_ = smaller(height_, room / columns_);
      planes_ = {work, work.rank - 2, false};
      down_count_ = ceil_div(height_, rows_);
      panels_ = work.size() / (width_ * height_) * down_count_;
    }
    if (work.size() <= columns_) return;
    across_count_ = ceil_div(width_, columns_);
    panels_ *= across_count_;
    each_ = ceil_div(cpu_chunk, rows_ * columns_);
    tasks_ = ceil_div(panels_, each_);
  }

  index_t tasks() const { return tasks_; }
  bool hold_whole_rows() const { return across_count_ == 1; }

  /// Calls `visit(row, its length)` for all of a task.
  template <class Visit>
  void cover(const offsets<Operands>& origin, index_t task, const Visit& visit) const {
    for_corners(origin, task, [&](const offsets<Operands>& corner, int rows, int columns) {
      staging_.cover(corner, rows, columns, [&](const auto& row, int /*number*/) { visit(row, columns); });
    });
  }

  /// The same with `visit(panel)`.
  template <class Visit>
  void for_panels(const offsets<Operands>& origin, index_t task, const Visit& visit) const {
    for_corners(origin, task, [&](const offsets<Operands>& corner, int rows, int columns) {
      staging_.with_panel(corner, rows, columns, visit);
    });
  }

  void print(call_trace& trace, const layout<Operands>& work) const {
    if (tracing()) trace.print(is_crossed_ ? "blocked" : "loop", work.extents(), staging_.explain(trace));
  }

 private:
  template <class Visit>
  void for_corners(const offsets<Operands>& origin, index_t task, const Visit& visit) const {
    index_t band = task == 0 ? 0 : task * each_ / across_count_;
    index_t column = ((task * each_) - (band * across_count_)) * columns_;
    for (index_t left = smaller(each_, panels_ - (task * each_)); left > 0; --left) {
      const index_t plane = band < down_count_ ? 0 : band / down_count_;
      const index_t row = (band - (plane * down_count_)) * rows_;
      const auto length = static_cast<int>(smaller(columns_, width_ - column));
      const offsets<Operands> corner = planes_.after(origin, static_cast<std::uint64_t>(plane));
      visit(corner.after(down_, row).after(along_, column), static_cast<int>(smaller(rows_, height_ - row)),
            length);
      column += columns_;
      if (column < width_) continue;
      column = 0;
      ++band;
    }
  }

  static bool has_rows(const layout<Operands>& work) { return MostAxes > 1 && work.rank > 1; }

  offsets<Operands> along_;
  offsets<Operands> down_;
  cpu_staging<operands_t<Program>, Operands> staging_;
  walk<Operands, (MostAxes > 1 ? MostAxes - 2 : 0)> planes_;
  index_t width_;
  index_t height_;
  index_t columns_;  ///< Of a panel.
  index_t rows_ = 1;
  index_t across_count_ = 1;
  index_t down_count_ = 1;
  index_t panels_ = 1;
  index_t each_ = 1;  ///< Panels in a task.
  index_t tasks_ = 1;
  bool is_crossed_ = false;
};

}  // namespace seethru::detail
