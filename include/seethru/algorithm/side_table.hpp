// The views that a call looks up by index, beside the source that it walks through.
#pragma once

#include <seethru/algorithm/repeated_output.hpp>
#include <seethru/program/actions.hpp>
#include <seethru/program/compile.hpp>
#include <seethru/program/program.hpp>

namespace seethru::detail {

template <use How, class Source>
struct side_table {
  static constexpr use how = How;
  table<Source> elements;
  bool is_positional = false;  ///< The call is safe in place, where an output is just this input.

  /// The flat source for a kernel. An overlap may move it, so take it only when launching.
  template <class Backend>
  auto sited() const {
    return siting<typename Backend::site>::template on_source<How>(elements.source);
  }

  /// What stores each group's result there. Take it only when launching, too.
  template <class Backend>
  auto storing() const {
    return stored_in<decltype(sited<Backend>())>{sited<Backend>()};
  }

  index_t capacity() const { return summary_of<Source>::fits_any_shape ? largest_index / 2 : elements.size; }
};

template <class Source>
using side_input = side_table<use::read_exact, Source>;
template <class Source>
using side_output = side_table<use::write, Source>;

template <class View>
auto input_table(const View& in) {
  return side_input<decltype(detail::flattened_source(in))>{{detail::flattened_source(in), in.size()}};
}

/// Only the first `most` elements can be written, so only those can overlap an input.
template <class View>
auto output_table(const char* algorithm, const View& out, index_t most = largest_index) {
  detail::check_no_repeated_output(algorithm, out);
  return side_output<decltype(detail::flattened_source(out))>{
      {detail::flattened_source(out), smaller(out.size(), most)}};
}

}  // namespace seethru::detail
