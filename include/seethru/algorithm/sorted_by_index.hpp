// Reduces by index through a sort, which suits any reducer and any number of groups.
#pragma once

#include <seethru/algorithm/in_order.hpp>
#include <seethru/algorithm/row_segments.hpp>
#include <seethru/program/record_scratch.hpp>
#include <seethru/program/sorted_segments.hpp>

namespace seethru::detail {

/// So many members, each of so many columns, in so many groups. None of the three is 0.
struct index_sizes {
  index_t members;
  index_t columns;
  index_t groups;
};

/// One call. `Output` is as in program/tally_outputs.hpp.
template <class Backend, class Operation, class Output>
struct sorting_reduction {
  const Backend& backend;
  index_sizes sizes;
  Operation op;
  Output output;

  /// Sorts the elements of the flat source `in` themselves, which must be small. Their positions are lost.
  template <class Indices, class Source>
  void carrying_elements(const Indices& indices, const Source& in) const {
    using value = source_value_t<Source>;
    const owned_memory keys = detail::scratch_for(backend, sizes.members, sizeof(std::uint32_t));
    const owned_memory values = detail::scratch_for(backend, sizes.members, sizeof(value));
    const sorted_keys sorted{reinterpret_cast<std::uint32_t*>(keys.get())};
    const auto elements = seethru::view(reinterpret_cast<value*>(values.get()), sizes.members);
    sort(bucket_job<Indices, element_carrier<Source, no_comparison>,
                    decltype(detail::flattened_source(elements))>{
        {indices, groups()}, {{}, in}, sorted, detail::flattened_source(elements)});

    with_offsets(sorted, [&](const auto& offsets, const sorted_segments<sorted_keys>& segments) {
      call<Backend, decltype(detail::strided_source(elements)), 1> folding(
          backend, "reduce_into", detail::strided_source(elements), elements.shape());
      folding.template run<false>([&](const auto& program) {
        const auto reader =
            detail::loader_of<for_segments<typename Operation::accumulator>>(backend, folding, program);
        const auto naming = detail::make_node<output_kind<tabulating_writer>>(
            detail::hold(naming_groups<sorted_keys, Output>{segments, output}), leaf<positions>{});
        detail::launch_reduce_segments(
            backend, segment_heads<leaf<memory<const index_t>>>{offsets, segments.count(), sizes.members},
            scanning<giving_tallies<Operation>>{{op}}, reader, naming, {});
      });
    });
  }

  /// Sorts the members' positions, and then reads their rows where they lie.
  template <class Indices, class Source>
  void looking_up_rows(const Indices& indices, const Source& in) const {
    const int key_bits = detail::significant_bits(groups());
    if (key_bits + detail::significant_bits(static_cast<std::uint64_t>(sizes.members)) > 64)
      fail("by_index: ", sizes.members, " members are too many for ", sizes.groups, " groups");
    const owned_memory words = detail::scratch_for(backend, sizes.members, sizeof(std::uint64_t));
    const sorted_members sorted{reinterpret_cast<std::uint64_t*>(words.get()), key_bits};
    sort(member_job<Indices>{{indices, groups()}, sorted});

    with_offsets(sorted,
                 [&]<class Offsets>(const Offsets& offsets, const sorted_segments<sorted_members>& segments) {
                   const row_segments<Offsets, sorted_segments<sorted_members>> layout{
                       {offsets, segments.count(), sizes.members}, 1, sizes.columns, segments};
                   detail::reduce_row_segments(backend, layout, in, op, output);
                 });
  }

 private:
  std::uint32_t groups() const { return static_cast<std::uint32_t>(sizes.groups); }

  void sort(const auto& job) const { detail::launch_sort(backend, job, one_group{{1, sizes.members}}, true); }

  /// Calls `reduce(offsets as a flat source, sorted_segments)`.
  template <class Sorted, class Reduce>
  void with_offsets(const Sorted& sorted, const Reduce& reduce) const {
    const sorted_segments<Sorted> segments{sorted, sizes.members, sizes.groups};

    const owned_memory kept = detail::scratch_for(backend, segments.count() + 1, sizeof(index_t));
    auto* const offsets = reinterpret_cast<index_t*>(kept.get());
    detail::for_each_index(backend, segments.count() + 1, find_segment_offset<Sorted>{segments, offsets});
    reduce(leaf<memory<const index_t>>{{offsets}}, segments);
    if constexpr (Output::takes_empty) {
      constexpr index_t stretch =
          Backend::is_gpu ? kernel_tuning::absent_results : cpu_tuning::absent_results;
      const index_t results = segments.is_sparse() ? sizes.groups * sizes.columns : 0;
      detail::for_row_tasks(backend, ceil_div(results, stretch), results,
                            give_absent_groups<Sorted, Output>{segments, sizes.columns, stretch, output});
    }
  }
};

}  // namespace seethru::detail
