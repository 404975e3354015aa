// Asks a cache for elements that will soon be read. It never faults.
#pragma once

#include <seethru/program/operand_traits.hpp>
#include <seethru/source/traverse.hpp>
#include <seethru/tuning/kernels.hpp>

namespace seethru::detail {

enum class cache : std::uint8_t { l1, l2 };

/// The line that lies `byte` bytes after element `offset` of a leaf, if that is an array.
template <cache Level, class Origin>
SEETHRU_DEVICE void prefetch([[maybe_unused]] const Origin& origin, [[maybe_unused]] index_t offset,
                             [[maybe_unused]] int byte = 0) {
  if constexpr (is_memory<Origin> || is_texture<Origin>) {
    const void* const address = reinterpret_cast<const char*>(origin.address + offset) + byte;
    Level == cache::l1 ? prefetch_to_l1(address) : prefetch_to_l2(address);
  }
}

/// The line at `at` of each operand of a program that is a `Staged` input, or else of each that is not
/// staged.
template <cache Level, bool Staged, class Program, class Offsets>
SEETHRU_DEVICE void prefetch_operands(const Program& program, const Offsets& at) {
  detail::for_leaves(program, [&]<class Operand>(const Operand& leaf, auto /*how*/) {
    if constexpr (traits_of<Operand>().staged == Staged && !(Staged && writes(Operand::how)))
      detail::prefetch<Level>(leaf.origin, at.of[Operand::index]);
  });
}

/// The line at `at` of each staged input whose number is `wanted`.
template <cache Level, class Program, class Offsets, class Wanted>
SEETHRU_DEVICE void prefetch_inputs(const Program& program, const Offsets& at, const Wanted& wanted) {
  detail::for_leaves(program, [&]<class Operand>(const Operand& leaf, auto /*how*/) {
    if constexpr (traits_of<Operand>().staged && !writes(Operand::how)) {
      if (wanted(Operand::index)) detail::prefetch<Level>(leaf.origin, at.of[Operand::index]);
    }
  });
}

/// `count` elements of a flat source from `first`, of which `thread` of `threads` takes its share.
template <cache Level, class Source>
SEETHRU_DEVICE void prefetch_range(const Source& source, index_t first, int count, int thread, int threads) {
  detail::for_leaves(source, [&]<class Leaf>(const Leaf& leaf, auto /*how*/) {
    const int bytes = is_memory<decltype(leaf.origin)> && leaf.stride == 1
                          ? count * static_cast<int>(sizeof(source_value_t<Leaf>))
                          : 0;
    SEETHRU_NO_UNROLL
    for (int byte = thread * kernel_tuning::prefetch_step; byte < bytes;
         byte += threads * kernel_tuning::prefetch_step)
      detail::prefetch<Level>(leaf.origin, leaf.offset + first, byte);
  });
}

}  // namespace seethru::detail
