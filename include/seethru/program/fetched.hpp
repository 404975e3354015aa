// Lets a computed source run on inputs that have been fetched ahead, for some requests.
#pragma once

#include <seethru/program/rearranged.hpp>
#include <seethru/source/traverse.hpp>

namespace seethru::detail {

/// A position in such a source: element `k` of request `u`.
struct requested_position {
  int u;
  int k;
  index_t position;
};

/// A part of such a source that was not fetched.
template <class Source>
struct read_in_place {
  using reference = reference_t<Source>;
  const Source& source;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE reference at(const requested_position& at) const { return source.at(at.position); }
};

/// Whether fetching it ahead is allowed, and of any use.
template <class Source, use How>
concept is_worth_fetching =
    !is_patches<Source> && (is_staged_rearrangement<Source, How> ||
                            (!is_node<Source> && !is_exact(How) && source_traits<Source>::loaded_bytes > 0));

/// Rewrites a flat source so that it takes a `requested_position`. `fetch(part)` gives what stands for each
/// leaf or rearrangement that is worth it.
template <class Fetch>
struct fetching_inputs : leaf_rewriter {
  const Fetch& fetch;

  SEETHRU_ANY_CALLEE
  template <use How, class Source>
  SEETHRU_INLINE auto on_leaf(const Source& source) const {
    if constexpr (is_worth_fetching<Source, How>) {
      return fetch(source);
    } else {
      return read_in_place<Source>{source};
    }
  }

  template <use How, rearrangement Node>
  SEETHRU_INLINE auto on_node(const Node& source) const {
    return on_leaf<How>(source);
  }
};

}  // namespace seethru::detail
