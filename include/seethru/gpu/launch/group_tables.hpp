// Reduces by index on a GPU without sorting: in tables, or by atomics.
#pragma once

#include <seethru/gpu/launch/histogram.hpp>
#include <seethru/gpu/plan/group_tables.hpp>
#include <seethru/program/table_tree.hpp>

namespace seethru::detail {

/// Atomics cannot tell an empty group from one whose sum is zero, and not every SYCL device has those of 64
/// bits.
template <class Backend, class Operation, class Output, class Sum = typename Operation::partial>
concept suits_atomics = gpu_backend<Backend> && Output::takes_empty &&
                        (only_counts<Operation> || (adds_in_any_order<Operation> && atomic_number<Sum> &&
                                                    (sizeof(Sum) == 4 || !SEETHRU_HAS_SYCL)));

/// Makes the totals of bins into tallies.
template <class Operation, class Output>
struct tallying_bins {
  Output output;

  SEETHRU_DEVICE void operator()(index_t bin, const auto& total) const {
    if constexpr (only_counts<Operation>) {
      output(bin, giving_tallies<Operation>::finish({}, static_cast<index_t>(total)));
    } else {
      output(bin, giving_tallies<Operation>::finish(total, 0));
    }
  }
};

template <class Backend, class Operation, class Output>
  requires suits_atomics<Backend, Operation, Output>
inline constexpr bool never_sorts<Backend, Operation, Output> = true;

template <gpu_backend Backend, class Loader, class Operation, class Output>
SEETHRU_PLANNING void launch_group_tables(const Backend& gpu, const Loader& loader, index_t size,
                                          const Operation& op, index_t groups, const Output& output,
                                          group_tables_plan plan) {
  using kernel = group_tables_kernel<Loader, Operation, Output>;
  using level = table_level<Operation, Output>;
  const int shared_bytes = static_cast<int>(groups) * plan.tables * kernel::tables_type::entry_bytes;
  detail::allow_large_shared<kernel>(gpu, shared_bytes);
  const index_t blocks = ceil_div(size, index_t{plan.share} * gpu.limits().block_size);
  detail::through_tables(
      gpu, level{{op}, output, groups, blocks, nullptr},
      [&](const level& first) {
        detail::launch(gpu, kernel{plan, loader, size, first}, blocks, shared_bytes);
      },
      [&](index_t entries, const auto& step) { detail::for_each_index(gpu, entries, step); });
}

/// The loader's program is an `indexed_kind`, and has some elements. Returns the method's name,
/// or null if it has done nothing.
template <gpu_backend Backend, class Loader, suits_tables Operation, class Output>
const char* try_without_sorting(const Backend& gpu, const Loader& loader, index_t size, const Operation& op,
                                index_t groups, const Output& output) {
  using tables = shared_tables<tallying<Operation>>;
  const gpu_limits device = gpu.limits();
  const group_tables_plan plan =
      groups > tables::most_groups
          ? group_tables_plan{}
          : plan_group_tables(size, groups, tables::entry_bytes, !Operation::commutes, device);
  if constexpr (suits_atomics<Backend, Operation, Output>) {
    if (plan.tables < device.block_size ||
        groups * plan.tables * tables::entry_bytes > device.large_shared_bytes) {
      detail::add_to_bins(gpu, loader, size, adding_by_index<Operation>{op, groups}, groups,
                          tallying_bins<Operation, Output>{output});
      return "atomics";
    }
  }
  if (plan.tables == 0) return nullptr;
  detail::launch_group_tables(gpu, loader, size, op, groups, output, plan);
  return "tables";
}

}  // namespace seethru::detail
