// Runs a program at each position of some segments, beside a result that was kept for its segment.
#pragma once

#include <seethru/cpu/row_loader.hpp>
#include <seethru/cpu/row_with_results.hpp>
#include <seethru/meta/room_for.hpp>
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

/// Whether a loop for each segment would often end in a mispredicted branch. The first few lengths stand for
/// the rest.
template <class Offsets>
bool has_short_uneven_segments(const segment_heads<Offsets>& heads, const segment_tile& tile) {
  if (tile.end > tile.segments * cpu_tuning::short_segment || tile.segments <= cpu_tuning::sampled_segments)
    return false;
  const auto end_of = [&](int label) {
    return heads.place(tile, heads.offset(tile.first_segment + label + 1));
  };
  int changes = 0;
  for (int label = 2; label <= cpu_tuning::sampled_segments; ++label)
    changes += end_of(label) - end_of(label - 1) != end_of(label - 1) - end_of(label - 2) ? 1 : 0;
  return changes >= cpu_tuning::uneven_changes;
}

/// Results that every segment has, and that are cheap to copy.
template <class Result>
concept suits_labels = plain_bytes<Result> && sizeof(Result) <= cpu_tuning::labelled_bytes;

/// Like `transform_pieces`, for short, uneven segments. Each result is read once, and its positions are
/// labelled with its place. Labels go in strides of one length, and each segment overwrites the excess of the
/// last.
template <class Program, class Row, class Offsets, class Results>
SEETHRU_NO_INLINE int transform_labelled(const Program& program, const Row row, const tile_range positions,
                                         const segment_heads<Offsets> heads, const segment_tile tile,
                                         int label, const Results results) {
  using result = typename Results::value_type;
  constexpr int piece = cpu_tuning::labelled_at_once;
  constexpr int stride = cpu_tuning::label_stride;
  const int last = static_cast<int>(smaller(tile.segments, heads.segments - 1 - tile.first_segment));
  std::uint16_t places[piece + stride];
  room_for<result> own[piece + 1];

  for (int first = positions.begin; first < positions.end; first += piece) {
    const int count = smaller(positions.end - first, piece);
    for (int done = 0, place = 0;; ++label) {
      const index_t segment = tile.first_segment + label;
      const int end = label < last ? heads.place(tile, heads.offset(segment + 1)) - first : INT32_MAX;
      own[place].emplace(results[segment]);
      for (int start = done;; start += stride) {
        for (int k = 0; k < stride; ++k) places[start + k] = static_cast<std::uint16_t>(place);
        if (start + stride >= smaller(end, count)) break;
      }
      if (end > count) break;
      place += end > done ? 1 : 0;
      done = larger(done, end);
    }
    const auto result_at = [&](index_t k) -> const result& { return *own[places[k]]; };
    detail::run_row(
        program, row_with_results<Row, decltype(result_at)>{row, first - positions.begin, result_at}, count);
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
      if constexpr (suits_labels<typename Results::value_type>) {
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
