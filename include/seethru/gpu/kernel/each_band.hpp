// Runs a program whose inputs are shifted boxes of one array, as a stencil's are.
#pragma once

#include <seethru/gpu/kernel/each.hpp>

namespace seethru::detail {

/// Made by `plan_bands`. A band is a few rows. The operand after the program's own counts those above it.
template <int Operands>
struct band_plan {
  walk<Operands, max_rank> columns;  ///< Through planes, bands, and then the columns of a band.
  offsets<Operands> origin;
  int down[Operands];  ///< Kept narrow, so that one instruction finds each address.
  void* address[Operands];
  index_t threads;
  index_t rows;
  int band_rows;
};

/// Each thread goes down a column of a band,
/// so the cache serves most loads, and little is spent on finding them.
template <class Program>
struct each_band_kernel : band_plan<operands_t<Program>::size + 1> {
  static constexpr int count = operands_t<Program>::size + 1;
  static constexpr int resident_blocks = kernel_tuning::band_blocks;

  Program program;

  /// A fragment is a few rows of the column.
  struct column {
    struct shape : shape_for<Program, element_access> {
      static constexpr int vectors = smaller(shape_for<Program, element_access>::vectors,
                                             power_of_two_up_to(kernel_tuning::band_loads / (count - 2)));
    };
    offsets<count> step;
    void* const* address;

    SEETHRU_DEVICE static constexpr int gap() { return 1; }
  };
  using shape = typename column::shape;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const index_t number = (block.index() * block.size()) + block.thread();
    offsets<count> at = this->columns.after(this->origin, static_cast<std::uint32_t>(number));
    const int rows = number < this->threads
                         ? static_cast<int>(smaller(this->rows - at.of[count - 1], this->band_rows))
                         : 0;
    column own{{}, this->address};
    SEETHRU_UNROLL
    for (int i = 0; i < count; ++i) own.step.of[i] = this->down[i];

    SEETHRU_NO_UNROLL
    for (int row = 0; row < this->band_rows; row += shape::vectors, at.advance(own.step, shape::vectors)) {
      fragment<column> mine(program, own, fragment_place<count>{at, 0, rows - row, 0});
      detail::run_fragment(block, program, mine, block.shared());
      if (shape::loads_late && !mine.is_full(0)) detail::run_tails(program, own, mine);
    }
  }
};

}  // namespace seethru::detail
