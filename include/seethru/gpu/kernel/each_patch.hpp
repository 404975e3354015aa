// Runs a program of which one operand is patches, in halo tiles.
#pragma once

#include <seethru/gpu/block/halo_tile.hpp>
#include <seethru/gpu/thread/prefetch.hpp>

namespace seethru::detail {

/// Patches of one row need no tile, since a vector of them is one longer vector.
template <class Operand>
concept takes_halo_tiles =
    (traits_of<Operand>().patch_rows > 1) && suits_halos<unit_t<typename Operand::origin_type::node_type>> &&
    counts_plainly<typename Operand::origin_type::node_type> &&
    may_be_read_early<typename Operand::origin_type::node_type, Operand::how>;

/// The number of the first such operand, or -1.
template <class... Operands>
consteval int halo_operand(leaf_list<Operands...> /*operands*/) {
  int found = -1;
  ((found = found < 0 && takes_halo_tiles<Operands> ? Operands::index : found), ...);
  return found;
}

/// Each thread takes a few rows of a column, and the compiler keeps what their patches share in registers. If
/// the output's elements are smaller than a word, it takes a word's worth of columns.
template <class Program>
struct each_patch_kernel {
  using operands = operands_t<Program>;
  static constexpr int count = operands::size;
  static constexpr int patches = detail::halo_operand(operands{});
  using node_type =
      std::remove_cvref_t<decltype(detail::operand_at<patches>(std::declval<Program>()).origin.node)>;
  using rule_type = decltype(node_type::function);
  using unit = unit_t<node_type>;
  using output = std::remove_cvref_t<decltype(detail::operand_at<0>(std::declval<Program>()))>;

  static constexpr int resident_blocks = kernel_tuning::patch_blocks;
  static constexpr bool has_narrow_output = is_memory<typename output::origin_type> &&
                                            traits_of<output>().staged && traits_of<output>().written &&
                                            traits_of<output>().bytes <= 2;
  static constexpr int word_columns = has_narrow_output ? 4 / traits_of<output>().bytes : 1;
  static constexpr int columns =
      rule_type::rows * (word_columns + rule_type::width - 1) <= kernel_tuning::patch_registers ? word_columns
                                                                                                : 1;
  static constexpr bool gathers_words = columns > 1;
  static constexpr int rows = power_of_two_up_to(
      smaller(kernel_tuning::patch_rows,
              kernel_tuning::patch_reads / (rule_type::rows * rule_type::width * columns)));

  Program program;
  halo_tiles<count> plan;
  rule_type in_tile;               ///< With the strides of shared memory.
  divisor<std::uint32_t> strips;   ///< Of `columns`, across a tile.
  divisor<std::uint32_t> middles;  ///< Results, in a tile.

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const auto tile = plan.locate(block.index());
    const auto& data = detail::only_table(detail::operand_at<patches>(program).origin.node);
    const unit* const staged = detail::load_halo_tile(block, data.source, {0, data.size - 1}, plan,
                                                      tile.results, tile.first.of[patches]);

    const int items =
        ceil_shift(tile.results.down, lowest_bit(rows)) * static_cast<int>(strips.value() * middles.value());
    SEETHRU_NO_UNROLL
    for (int item = block.thread(); item < items; item += block.size()) {
      auto rest = static_cast<std::uint32_t>(item);
      const int column = static_cast<int>(strips.split(rest)) * columns;
      const auto middle = static_cast<int>(middles.split(rest));
      const int row = static_cast<int>(rest) * rows;
      if (column >= tile.results.across || middle >= tile.results.middle) continue;
      const position first{
          *this, plan.at(tile, row, middle, column),
          staged + ((row * plan.axes.down.pitch) + (middle * plan.axes.middle.pitch) + column)};
      run_item(first, smaller(tile.results.down - row, rows), smaller(tile.results.across - column, columns));
    }
  }

 private:
  /// So many rows and columns after an item's first result.
  struct position {
    const each_patch_kernel& kernel;
    typename halo_tiles<count>::position first;
    const unit* corner;
    int row = 0;
    int column = 0;
    void* result = nullptr;  ///< Stands for the output's element, if words are gathered.

    SEETHRU_DEVICE auto offsets() const {
      return first.after(kernel.plan.steps.down, row).after(kernel.plan.steps.across, column);
    }

    template <class Operand>
    SEETHRU_DEVICE typename Operand::reference element(const Operand& leaf) const {
      if constexpr (Operand::index == patches) {
        constexpr int per_row = rule_type::rows / rule_type::height;
        return rule_type::template made_of<unit>([&](int line, int k) {
          return corner[((row + (line / per_row)) * kernel.plan.axes.down.pitch) +
                        static_cast<int>(kernel.in_tile.to_row(line % per_row)) + column + k];
        });
      } else if constexpr (gathers_words && Operand::index == 0) {
        return *static_cast<source_value_t<Operand>*>(result);
      } else {
        return offsets().element(leaf);
      }
    }
  };

  SEETHRU_DEVICE void run_item(position at, int row_count, int column_count) const {
    [[maybe_unused]] bool is_aligned = false;
    if constexpr (gathers_words) {
      if (column_count < columns || plan.steps.across.of[0] != 1)
        return run_edge(at, row_count, column_count);
      is_aligned = detail::misalignment(output_at(at), 4) == 0 && plan.steps.down.of[0] % columns == 0;
    }
    // The program stores between its loads, so only a prefetch lets them overlap.
    SEETHRU_UNROLL
    for (at.row = 1; at.row < rows; ++at.row) {
      if (at.row < row_count) detail::prefetch_operands<cache::l1, true>(program, at.offsets());
    }
    SEETHRU_UNROLL
    for (at.row = 0; at.row < rows; ++at.row) {
      if (at.row >= row_count) break;
      if constexpr (gathers_words) {
        run_word(at, is_aligned);
      } else {
        program.at(at);
      }
    }
  }

  SEETHRU_DEVICE auto* output_at(const position& at) const {
    return __builtin_addressof(at.offsets().element(detail::operand_at<0>(program)));
  }

  SEETHRU_DEVICE void run_word(position at, bool is_aligned) const {
    using value = source_value_t<output>;
    value* const to = output_at(at);
    raw<value> results[columns];
    packed_vector<value, columns> word;
    SEETHRU_UNROLL
    for (; at.column < columns; ++at.column) {
      at.result = &results[at.column];
      program.at(at);
    }
    detail::copy_bytes(&word, results, 4);
    if (is_aligned) return detail::store_chunks<4, 4>(to, word.held.data());
    SEETHRU_UNROLL
    for (int k = 0; k < columns; ++k) detail::copy_pieces<value>(to + k, &results[k]);
  }

  SEETHRU_DEVICE void run_edge(position at, int row_count, int column_count) const {
    SEETHRU_NO_UNROLL
    for (at.row = 0; at.row < row_count; ++at.row) {
      SEETHRU_NO_UNROLL
      for (at.column = 0; at.column < column_count; ++at.column) {
        at.result = output_at(at);
        program.at(at);
      }
    }
  }
};

}  // namespace seethru::detail
