// Cuts a layout into panels of its last two axes, and deals them out in tasks of a fixed size.
#pragma once

#include <seethru/cpu/staging.hpp>

namespace seethru::detail {

/// For work that may go in any order: makes the rows long, and puts before them an axis that crosses them.
SEETHRU_PLANNING inline void arrange_for_panels(layout& work) {
  const int last = work.rank - 1;
  if (last == 0) return;
  for (int k = last - 1; k >= 0 && work.extent[last] < cpu_tuning::shortest_row; --k) {
    if (work.extent[k] < cpu_tuning::shortest_row) continue;
    work.move_axis(k, last);
    return;
  }
  if (const int crossing = crossing_axis(work); crossing != last) work.move_axis(crossing, last - 1);
}

template <class Program, int Operands, int MostAxes>
class cpu_panels {
 public:
  /// Unless it `keeps_order`, panels may be squares.
  cpu_panels(const Program& program, const layout& work, bool keeps_order)
      : along_(steps_along<Operands>(work, work.rank - 1)),
        down_(has_rows(work) ? steps_along<Operands>(work, work.rank - 2) : offsets<Operands>{}),
        staging_(program, work, along_, down_),
        width_(work.extent[work.rank - 1]),
        height_(has_rows(work) ? work.extent[work.rank - 2] : 1),
        columns_(smaller(width_, staging_.capacity())) {
    if (has_rows(work)) {
      const index_t room = staging_.capacity();
      is_crossed_ = !keeps_order && crossing_axis(work) == work.rank - 2;
      while (is_crossed_ && rows_ < height_ && 16 * rows_ * rows_ <= room) rows_ *= 2;
      columns_ = smaller(width_, room / rows_);
      rows_ = smaller(height_, room / columns_);
      planes_ = walk_of<Operands, plane_axes>(work, work.rank - 2);
      down_count_ = ceil_div(height_, rows_);
      panels_ = work.size() / (width_ * height_) * down_count_;
    }
    if (work.size() <= columns_) return;
    across_count_ = ceil_div(width_, columns_);
    panels_ *= across_count_;
    each_ = ceil_div(cpu_tuning::task, rows_ * columns_);
    tasks_ = ceil_div(panels_, each_);
  }

  index_t tasks() const { return tasks_; }
  bool hold_whole_rows() const { return across_count_ == 1; }

  /// Calls `visit(row, its length)` for all of a task.
  void cover(const offsets<Operands>& origin, index_t task, const auto& visit) const {
    for_corners(origin, task, [&](const offsets<Operands>& corner, int rows, int columns) {
      staging_.cover(corner, rows, columns, [&](const auto& row, int /*number*/) { visit(row, columns); });
    });
  }

  /// The same with `visit(panel)`.
  void for_panels(const offsets<Operands>& origin, index_t task, const auto& visit) const {
    for_corners(origin, task, [&](const offsets<Operands>& corner, int rows, int columns) {
      staging_.with_panel(corner, rows, columns, visit);
    });
  }

  void print(call_trace& trace, const layout& work) const {
    if (tracing()) trace.print(is_crossed_ ? "blocked" : "loop", work.extents(), staging_.explain(trace));
  }

 private:
  void for_corners(const offsets<Operands>& origin, index_t task, const auto& visit) const {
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

  static constexpr int plane_axes = MostAxes > 1 ? MostAxes - 2 : 0;

  static bool has_rows(const layout& work) { return MostAxes > 1 && work.rank > 1; }

  offsets<Operands> along_;
  offsets<Operands> down_;
  cpu_staging<operands_t<Program>, Operands> staging_;
  walk<Operands, plane_axes> planes_;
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
