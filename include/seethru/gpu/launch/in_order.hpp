// Runs scans, selections, and reductions of runs and segments on a GPU.
#pragma once

#include <seethru/gpu/kernel/reduce_runs.hpp>
#include <seethru/gpu/kernel/reduce_segments.hpp>
#include <seethru/gpu/kernel/scan.hpp>
#include <seethru/gpu/kernel/select.hpp>
#include <seethru/gpu/launch/facts.hpp>
#include <seethru/gpu/plan/in_order.hpp>

namespace seethru::detail {

template <int MostAxes, class Style, class Program, class Loader = tile_loader<Program, MostAxes, Style>>
Loader make_loader(const gpu_backend auto& gpu, const Program& program, const layout& work,
                   call_trace& trace) {
  const call_facts call = detail::facts_of<typename Loader::shape, Program>(gpu, work);
  return {program, detail::plan_loader<Loader::operands, MostAxes>(call, Style::peels, trace)};
}

/// Finds each tile's start on the merge path ahead, which repays its launch where a block has many tiles.
template <class Heads>
struct find_partition {
  Heads heads;
  int tile_size;
  merge_point* partitions;

  SEETHRU_DEVICE void operator()(index_t number) const {
    partitions[number] = heads.template partition<kernel_tuning::search_ways>(number, tile_size);
  }
};

/// Each position stands for `span` elements.
template <gpu_backend Backend, ordered_pass Pass>
SEETHRU_PLANNING void launch_in_order(const Backend& gpu, Pass pass, int span = 1) {
  using kernel = ordered_kernel<Pass>;
  using operation = typename Pass::operation;
  static_assert(!owns_resources<typename operation::partial>,
                "seethru: on a GPU a reducer's values must be copyable as bytes");
  using heads = decltype(pass.heads);
  const gpu_limits device = gpu.limits();
  ordered_job job{Pass::facts(), pass.heads.items(), kernel::state_bytes, kernel::alignment,
                  kernel::resident_blocks};
  job.bytes *= span;
  const ordered_tiles plan = plan_ordered_tiles(job, device);
  const int shared_bytes = job.shared_bytes(plan, device);
  const index_t tiles = larger(ceil_div(job.items, plan.tile_size), 1);
  require(fits_narrow(2 * tiles), "the input is too large", ": it needs ", tiles, " tiles");

  // The zeroed part of the scratch holds the tickets, then the tree.
  aggregate_tree<operation> tree{nullptr, tiles};
  const index_t zeroed = 4 + (2 * tree.pitch() * tree.word_count);
  const index_t at_once = detail::blocks_at_once<kernel>(gpu, shared_bytes);
  constexpr bool may_search_ahead = merge_path_heads<heads> && Pass::facts().lane_items == 0;
  const index_t partitions =
      may_search_ahead && tiles > device.tuning->searching_waves * at_once ? tiles + 1 : 0;
  const workspace scratch =
      tiles > 1 ? workspace(gpu, zeroed, partitions * sizeof(merge_point)) : workspace();
  if (tiles > 1) tree.words = reinterpret_cast<std::uint64_t*>(scratch.tickets() + 4);
  if constexpr (may_search_ahead) {
    auto* const found = partitions > 0 ? static_cast<merge_point*>(scratch.data()) : nullptr;
    detail::for_each_index(gpu, partitions, find_partition<heads>{pass.heads, plan.tile_size, found});
    pass.heads.partitions = found;
  }

  const auto launch_as = [&](look_back_role role, bool takes_tickets) {
    const index_t blocks = takes_tickets && plan.turns > 1 ? smaller(at_once, tiles) : tiles;
    const int to_clear = scratch.is_kept() && role != look_back_role::posts ? static_cast<int>(zeroed) : 0;
    const kernel run{pass,          {tree, role},      plan,    static_cast<int>(blocks),
                     takes_tickets, scratch.tickets(), to_clear};
    detail::launch(gpu, run, blocks, shared_bytes);
  };
  if constexpr (!Backend::blocks_always_progress) {
    if (tiles > 1 && !detail::blocks_may_wait(gpu)) {
      launch_as(look_back_role::posts, false);
      for (tree_level here{0, tiles}; here.above().nodes > 0; here = here.above())
        detail::launch(gpu, tree_level_kernel<operation>{pass.op, tree, here}, here.above().nodes);
      return launch_as(look_back_role::reads, false);
    }
  }
  launch_as(look_back_role::posts_and_reads, tiles > 1 && (plan.turns > 1 || !device.starts_blocks_in_order));
}

/// Shared memory keeps `ListBytes` a position of the elements at heads, if they are worth it.
template <int ListBytes, bool AtHeads, class In, class Out, class Span = single_elements>
auto for_warps(const compaction<AtHeads, In, Out>& moving, Span span = {}) {
  constexpr bool lists = AtHeads && is_worth_holding<source_value_t<In>>;
  return warp_compaction<lists ? ListBytes : 0, AtHeads, In, Out, Span>{moving, span};
}

template <head_rule Heads, class Form, class Reader, class Writer>
void launch_scan(const gpu_backend auto& gpu, const Heads& heads, const auto& op, const Form& form,
                 const Reader& reader, const Writer& writer) {
  const scan_work<Heads::has_heads, Form, Reader, Writer> work{form, reader, writer};
  detail::launch_in_order(gpu, flagged_pass{heads, op, work});
}

/// Shortens rows of `flags` that repeat one flag, and returns for how many elements each position then
/// stands.
inline divisor<std::uint32_t> shorten_rows(const gpu_backend auto& gpu, layout& flags) {
  return divisor<std::uint32_t>(plan_span(flags, gpu.limits()));
}

template <int ListBytes, class Span, class Count, class... Compactions>
void launch_select(const gpu_backend auto& gpu, const head_rule auto& heads, Span span, const Count& count,
                   const Compactions&... moving) {
  using work = select_work<Count, decltype(detail::for_warps<ListBytes>(moving, span))...>;
  detail::launch_in_order(gpu, flagged_pass{heads, no_operation{}, work{count, {{{moving, span}}...}}},
                          static_cast<int>(span.value()));
}

template <class Operation, class Reader, class Out, class Count>
void launch_reduce_runs(const gpu_backend auto& gpu, const head_rule auto& heads, const Operation& op,
                        const Reader& reader, const Out& out, index_t capacity, const auto& first_keys,
                        const Count& count) {
  // A short list leaves room for long tiles, and is enough unless runs are only a few elements long.
  auto keys = detail::for_warps<1>(first_keys);
  const run_work<Operation, Reader, Out, decltype(keys), Count> work{reader, out, capacity, keys, count};
  detail::launch_in_order(gpu, flagged_pass{heads, op, work});
}

template <class Offsets, class Operation, class Reader, class Out>
void launch_reduce_segments(const gpu_backend auto& gpu, const segment_heads<Offsets>& heads,
                            const Operation& op, const Reader& reader, const Out& out,
                            const empty_t<Operation>& of_nothing) {
  detail::launch_in_order(
      gpu, segment_pass<Offsets, decltype(op.op), Reader, Out>{{heads, op.op, reader}, out, of_nothing});
}

}  // namespace seethru::detail
