// Copies the elements of a footprint between their array and scratch memory, knowing only their size.
#pragma once

#include <cstddef>
#include <cstdint>

#include <seethru/algorithm/kernels.hpp>
#include <seethru/layout/footprint.hpp>
#include <seethru/platform/bytes.hpp>
#include <seethru/source/divisor.hpp>

namespace seethru::detail {

/// Moves one aligned piece of one element.
struct move_piece_aside {
  struct axis {
    divisor<std::uint64_t> extent;
    index_t bytes;
  };

  char* in_array;
  char* in_copy;
  bool is_packed;  ///< The copy has no gaps. If not, it has those of the array.
  bool goes_back;
  int piece_bytes;
  int rank;
  axis axes[axis_capacity + 1];  ///< The pieces of an element, then the footprint's.

  SEETHRU_INLINE void operator()(index_t number) const {
    auto rest = static_cast<std::uint64_t>(number);
    index_t byte = 0;
    SEETHRU_NO_UNROLL
    for (int k = 0; k < rank; ++k) byte += static_cast<index_t>(axes[k].extent.split(rest)) * axes[k].bytes;
    char* const original = in_array + byte;
    char* const copy = in_copy + (is_packed ? number * piece_bytes : byte);
    char* const to = goes_back ? original : copy;
    const char* const from = goes_back ? copy : original;
    if (piece_bytes == 1) {
      *to = *from;
    } else {
      *reinterpret_cast<chunk<4>*>(to) = *reinterpret_cast<const chunk<4>*>(from);
    }
  }
};

/// Touches only the elements of `print`, in the order of its axes.
template <class Backend>
SEETHRU_PLANNING void move_elements(const Backend& backend, const footprint& print, std::byte* copy,
                                    bool is_packed, bool goes_back) {
  const int piece_bytes = (print.start() | print.element_bytes) % 4 == 0 ? 4 : 1;
  const int pieces = print.element_bytes / piece_bytes;
  move_piece_aside step{const_cast<char*>(print.lowest),  // NOLINT(*-const-cast)
                        reinterpret_cast<char*>(copy),
                        is_packed,
                        goes_back,
                        piece_bytes,
                        print.rank + 1,
                        {{divisor<std::uint64_t>(pieces), piece_bytes}}};
  for (int k = 0; k < print.rank; ++k)
    step.axes[k + 1] = {divisor<std::uint64_t>(print.axes[k].count + 1), print.axes[k].bytes};
  detail::for_each_index(backend, print.elements() * pieces, step);
}

}  // namespace seethru::detail
