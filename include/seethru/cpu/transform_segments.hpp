// Runs a program at each position of some segments, beside a result that was kept for its segment.
#pragma once

#include <seethru/cpu/row_loader.hpp>
#include <seethru/cpu/row_with_results.hpp>
#include <seethru/program/segments.hpp>

namespace seethru::detail {

/// Runs the program on a row that has these `positions` of a tile, of whose segments `label` have ended
/// earlier. Returns how many have then. It copies its arguments, so that they stay in registers.
template <class Program, class Row, class Offsets, class Results>
int transform_pieces(const Program& program, const Row row, const tile_range positions,
                     const segment_heads<Offsets> heads, const segment_tile tile, int label,
                     const Results results) {
  for (int done = positions.begin; done < positions.end; ++label) {
    const index_t segment = smaller(tile.first_segment + label, heads.segments - 1);
    const int end = label < tile.segments ? heads.place(tile, heads.offset(segment + 1)) : INT32_MAX;
    const int count = smaller(end, positions.end) - done;
    if (count > 0 && results.has(segment))
      detail::transform_piece(program, row, done - positions.begin, count, results[segment]);
    if (end > positions.end) break;
    done = larger(done, end);
  }
  return label;
}

/// Whether the processor would keep guessing the length of a loop for each segment wrongly. The first few
/// lengths stand for the rest.
template <class Offsets>
bool has_short_uneven_segments(const segment_heads<Offsets>& heads, const segment_tile& tile) {
  if (tile.end > tile.segments * cpu_tuning::short_segment) return false;
  const auto length_of = [&](int label) {
    const auto end_of = [&](int k) { return heads.place(tile, heads.offset(tile.first_segment + k + 1)); };
    return end_of(label) - end_of(label - 1);
  };
  for (int label = 2; label < smaller(tile.segments, cpu_tuning::sampled_segments); ++label) {
    if (length_of(label) != length_of(1)) return true;
  }
  return false;
}

/// `transform_pieces` for those. Positions are labelled first, in strides of one length, so each segment
/// overwrites the excess of those before it.
template <class Program, class Row, class Offsets, class Results>
int transform_labelled(const Program& __restrict program, const Row row, const tile_range positions,
                       const segment_heads<Offsets> heads, const segment_tile tile, int label,
                       const Results results) {
  constexpr int stride = cpu_tuning::label_stride;
  static_assert(cpu_tuning::task <= UINT16_MAX);
  const int last = static_cast<int>(smaller(tile.segments, heads.segments - 1 - tile.first_segment));
  std::uint16_t labels[cpu_tuning::labelled_at_once + stride];
  for (int first = positions.begin; first < positions.end; first += cpu_tuning::labelled_at_once) {
    const int count = smaller(positions.end - first, cpu_tuning::labelled_at_once);
    for (int done = 0;; ++label) {
      const int end =
          label < last ? heads.place(tile, heads.offset(tile.first_segment + label + 1)) - first : INT32_MAX;
      for (int start = done;; start += stride) {
        for (int k = 0; k < stride; ++k) labels[start + k] = static_cast<std::uint16_t>(label);
        if (start + stride >= smaller(end, count)) break;
      }
      if (end > count) break;
      done = larger(done, end);
    }
    for (int k = 0; k < count; ++k) {
      const given_result<Program, typename Results::value_type> finishing{
          program, results[tile.first_segment + labels[k]]};
      finishing.at(row.at(first - positions.begin + k));
    }
  }
  return label;
}

/// `loader` has the whole program, and `results` the result of each segment.
template <class Offsets, class Loader, class Results>
void launch_transform_segments(const cpu_backend& cpu, const segment_heads<Offsets>& heads,
                               const Loader& loader, const Results& results) {
  const index_t tiles = ceil_div(heads.items(), cpu_tuning::task);
  cpu.run_tasks(tiles, [&](index_t number) {
    const segment_tile tile = heads.tile({number, tiles, cpu_tuning::task});
    if constexpr (has_assertions) heads.check(tile);
    [[maybe_unused]] const bool is_labelled = detail::has_short_uneven_segments(heads, tile);
    int label = 0;
    loader.for_rows(tile, [&](const auto& row, int first, int length) {
      const tile_range positions{0, first, first + length};
      if constexpr (plain_bytes<typename Results::value_type>) {
        if (is_labelled) {
          label = detail::transform_labelled(loader.program, row, positions, heads, tile, label, results);
          return;
        }
      }
      label = detail::transform_pieces(loader.program, row, positions, heads, tile, label, results);
    });
  });
}

}  // namespace seethru::detail
