// The work of a scan: a result for every element.
#pragma once

#include <seethru/gpu/kernel/flagged_pass.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

/// `reader` loads the input, and `writer` the output. Elements that are not worth holding are read again, and
/// the writer's program is then the whole assigning node.
template <bool HasHeads, class Form, class Reader, class Writer>
struct scan_work {
  using value = typename Reader::value;
  static constexpr int bytes = Reader::bytes + Writer::bytes_written;
  static constexpr int held_bytes = is_worth_holding<value> ? sizeof(value) : 0;
  static constexpr int list_bytes = 0;
  static constexpr int exchange_bytes = 0;

  Form form;
  Reader reader;
  Writer writer;

  template <class Operation>
  SEETHRU_DEVICE total_of<Operation> reduce(const thread_block auto& block, const Operation& op,
                                            [[maybe_unused]] const tile_memory& memory,
                                            const tile_range& range, int from) const {
    if constexpr (held_bytes > 0) {
      return detail::warp_tile_reduce(
          block, op, reader, range, from, [&]<lane_vector Vector>(const Vector& vector) {
            held_vector<value, Vector>::store(memory.held, reader.program, vector);
          });
    } else {
      return detail::warp_tile_reduce(block, op, reader, {range.base, from, range.end});
    }
  }

  template <class Operation>
  SEETHRU_DEVICE void finish(const thread_block auto& block, const Operation& op, const tile_memory& memory,
                             const tile_range& range, head_count /*found*/,
                             aggregate<Operation> earlier) const {
    writer.for_rounds(block, range, [&]<lane_vector Vector>(const Vector& vector) {
      const unsigned starts = HasHeads ? memory.flags.at(vector.first, vector.count) : 0;
      const auto scan = [&](const auto& element, const auto& out) {
        const auto emit = [&](int k, const auto& before, const auto& after) {
          detail::assign(out.at(vector.at(k)), form(op, ((starts >> k) & 1U) != 0, before, after));
        };
        detail::scan_round<HasHeads ? heads_in::some : heads_in::none>(block, op, vector, element, starts,
                                                                       earlier.open, emit);
      };
      if constexpr (held_bytes > 0) {
        scan(held_vector<value, Vector>(memory.held, vector), writer.program);
      } else {
        scan(detail::reading(detail::input_of(writer.program), vector), detail::output_of(writer.program));
      }
    });
  }

  SEETHRU_DEVICE static void conclude(const auto& /*op*/, const auto& /*all*/) {}
};

}  // namespace seethru::detail
