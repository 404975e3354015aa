// Moves the elements that a request names between any flat source and a buffer, an interval at a time.
#pragma once

#include <seethru/cpu/move.hpp>
#include <seethru/program/fetched.hpp>
#include <seethru/program/requests.hpp>
#include <seethru/tuning/cpu.hpp>

namespace seethru::detail {

/// Element `k` of a request belongs at `first + k * step`.
template <class T>
struct buffer_line {
  T* first;
  index_t step = 1;
};

template <class T>
void move_line(T* to, index_t to_step, const T* from, index_t from_step, int count) {
  if (to_step == 1 && from_step == 1) return detail::copy_bytes(to, from, count * sizeof(T));
  // NOLINTNEXTLINE(*-const-cast): the mover only reads it
  element_mover<sizeof(T)>::move({reinterpret_cast<char*>(to), 0, to_step},
                                 {reinterpret_cast<char*>(const_cast<T*>(from)), 0, from_step}, 1, count);
}

template <class Source, class T>
void fetch_requested(const Source& source, const request<>& wanted, buffer_line<T> to);

/// Stands for a reshaped leaf or a rearrangement whose elements have been fetched.
template <class Source>
struct fetched_input {
  using reference = reference_t<Source>;
  using value = source_value_t<Source>;

  mutable raw<value> elements[cpu_tuning::computed_at_once];

  fetched_input(const Source& source, const request<>& wanted) {  // NOLINT(*-member-init)
    detail::fetch_requested(source, wanted, buffer_line<value>{reinterpret_cast<value*>(elements)});
  }
  reference at(const requested_position& at) const { return reinterpret_cast<value*>(elements)[at.k]; }
};

/// From a source that takes a `requested_position`. Constant steps let the loop be vectorised.
template <class Source, class T>
void compute_line(const Source& __restrict source, index_t start, auto step, int count, T* __restrict to,
                  auto to_step) {
  for (int k = 0; k < count; ++k)
    ::new (static_cast<void*>(to + (k * to_step)))
        T(detail::read(source, requested_position{0, k, start + (k * step)}));
}

/// From a node, a piece at a time. Inputs that are not plain arrays are fetched first.
template <class Source, class T>
void fetch_computed(const Source& source, const request<>& wanted, buffer_line<T> to) {
  constexpr int piece = cpu_tuning::computed_at_once;

  for (int first = wanted.first; first < wanted.last; first += piece) {
    const request<> part{wanted.at(first), wanted.step, 0, smaller(wanted.last - first, piece)};

    const auto fetch = [&]<class Input>(const Input& input) {
      if constexpr (rearrangement<Input> || summary_of<Input>::has_unravelled) {
        return fetched_input<Input>(input, part);
      } else {
        return read_in_place<Input>{input};
      }
    };
    const auto ready = [&] {
      if constexpr (rearrangement<Source>) {
        return read_in_place<Source>{source};
      } else {
        return detail::rewrite<use::read>(source, fetching_inputs<decltype(fetch)>{{}, fetch});
      }
    }();
    T* const out = to.first + (first * to.step);
    if (wanted.step == 1 && to.step == 1) {
      detail::compute_line(ready, part.front, number<1>{}, part.last, out, number<1>{});
    } else {
      detail::compute_line(ready, part.front, part.step, part.last, out, to.step);
    }
  }
}

/// Bytes from their fields, which are neighbours.
template <class Source>
  requires is_packing<Source>
void fetch_bits(const Source& source, index_t first_byte, int count, buffer_line<std::uint8_t> to) {
  constexpr int fields = Source::kind::fields;
  constexpr int piece = cpu_tuning::computed_at_once;
  for (int first = 0; first < count; first += piece) {
    const int bytes = smaller(count - first, piece);
    std::uint8_t held[piece * fields];
    detail::fetch_requested(detail::only_table(source).source,
                            {(first_byte + first) * fields, 1, 0, bytes * fields}, buffer_line{held});
    for (int k = 0; k < bytes; ++k) {
      unsigned byte = 0;
      for (int j = 0; j < fields; ++j) byte |= unsigned{held[(k * fields) + j]} << (j * Source::kind::width);
      to.first[(first + k) * to.step] = static_cast<std::uint8_t>(byte);
    }
  }
}

/// Fields that are neighbours, from their words.
template <class Source>
  requires is_unpacking<Source>
void fetch_bits(const Source& source, index_t first_field, int count, buffer_line<std::uint8_t> to) {
  using kind = typename Source::kind;
  const auto& data = detail::only_table(source).source;
  using word = source_value_t<std::remove_cvref_t<decltype(data)>>;
  constexpr int fields = kind::template fields<word>;
  constexpr int piece = cpu_tuning::computed_at_once / sizeof(word);
  for (int done = 0; done < count;) {
    const auto skipped = static_cast<int>((first_field + done) % fields);
    const int wanted = smaller(count - done, (piece * fields) - skipped);
    const auto word_count = static_cast<int>(ceil_div(skipped + wanted, fields));
    word words[piece];
    detail::fetch_requested(data, {(first_field + done) / fields, 1, 0, word_count}, buffer_line{words});
    std::uint8_t held[piece * fields];
    for (int w = 0; w < word_count; ++w) {
      for (int k = 0; k < fields; ++k) held[(w * fields) + k] = kind::field_of(words[w], k);
    }
    detail::move_line(to.first + (done * to.step), to.step, held + skipped, 1, wanted);
    done += wanted;
  }
}

/// Calls `visit(holder, request)` for each interval of `wanted`.
template <class Source, class Visit>
void for_intervals(const Source& source, request<> wanted, const Visit& visit) {
  while (!wanted.empty()) {
    detail::follow_requests(
        source, {}, requests<1>{{wanted}},
        [&](const auto& holder, const offset_range& /*inside*/, const requests<1>& places) {
          visit(holder, places[0]);
          wanted = wanted.from(places[0].last);
        });
  }
}

template <class Source, class T>
void fetch_requested(const Source& source, const request<>& wanted, buffer_line<T> to) {
  const auto fetch = [&]<class Holder>(const Holder& holder, const request<>& line) {
    const buffer_line<T> rest{to.first + (line.first * to.step), to.step};
    if constexpr (source_traits<Holder>::is_direct) {
      detail::move_line<T>(rest.first, to.step, holder.origin.address + line.front, line.step,
                           line.last - line.first);
    } else {
      if constexpr ((is_packing<Holder> || is_unpacking<Holder>) && counts_plainly<Holder>) {
        const auto& counter = detail::slot_at<0>(holder.children);
        if (line.step * counter.stride == 1)
          return detail::fetch_bits(holder, counter.at(line.front), line.last - line.first, rest);
      }
      detail::fetch_computed(holder, line, to);
    }
  };
  detail::for_intervals(source, wanted, fetch);
}

/// The other way, to a source whose elements all lie in memory.
template <class Source, class T>
void deliver_requested(const Source& source, const request<>& wanted, buffer_line<T> from) {
  const auto deliver = [&](const auto& array, const request<>& line) {
    detail::move_line<std::remove_const_t<T>>(array.origin.address + line.front, line.step,
                                              from.first + (line.first * from.step), from.step,
                                              line.last - line.first);
  };
  detail::for_intervals(source, wanted, deliver);
}

}  // namespace seethru::detail
