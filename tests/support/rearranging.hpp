// Rearranges a view and its model alike, with random arguments.
#pragma once

#include "model.hpp"

namespace tests {

template <class View>
struct modelled {
  View view;
  model plain;
};

template <class View>
modelled<View> with_model(const View& view, model plain) {
  return {view, std::move(plain)};
}

/// The index that `i` stands for on a padded axis, found by walking.
inline index_t folded_back(index_t i, index_t extent, st::border kind) {
  const index_t repeated = kind == st::border::symmetric ? 1 : 0;
  while (i < 0 || i >= extent) {
    if (kind == st::border::clamp || extent == 1) return i < 0 ? 0 : extent - 1;
    if (kind == st::border::wrap) {
      i += i < 0 ? extent : -extent;
    } else {
      i = i < 0 ? -i - repeated : 2 * (extent - 1) - i + repeated;
    }
  }
  return i;
}

/// Often none, and on a short axis sometimes several times its length.
inline index_t random_padding(index_t extent) {
  return random_between(0, 2) == 0 ? 0 : random_between(0, extent < 4 || random_between(0, 7) == 0 ? 9 : 2);
}

/// `filling` is a border or a value. Each axis gets at least `least` before it.
template <class View, class Filling>
auto padded(const modelled<View>& from, Filling filling, index_t least = 0) {
  constexpr bool is_border = is<Filling, st::border>;
  model plain = from.plain;
  indices before(View::rank);
  indices after(View::rank);
  for (int axis = 0; axis < View::rank; ++axis) {
    const index_t extent = plain.extents[axis];
    if (is_border && extent == 0) continue;
    before[axis] = std::max(random_padding(extent), least);
    after[axis] = random_padding(extent);
    const auto old_index = [&](index_t k) {
      const index_t i = k - before[axis];
      if constexpr (is_border) return folded_back(i, extent, filling);
      return i < extent ? i : -1;
    };
    plain = plain.picked(axis, tabulate<index_t>(before[axis] + extent + after[axis], old_index),
                         static_cast<index_t>(filling));
  }
  return with_model(st::pad(from.view, before, after, filling), plain);
}

inline st::border random_border() { return static_cast<st::border>(random_between(0, 3)); }

template <class View>
auto rolled(const modelled<View>& from) {
  const index_t axis = random_between(0, View::rank - 1);
  const index_t extent = from.plain.extents[axis];
  const index_t shift = random_between(-2 * extent - 1, 2 * extent + 1);
  indices old(extent);
  for (index_t i = 0; i < extent; ++i) old[(i + shift + 3 * extent) % extent] = i;
  return with_model(st::roll(from.view, shift, axis - View::rank), from.plain.picked(axis, old));
}

/// Indices from `first` up to `last` of an axis.
template <class View>
auto sliced(const modelled<View>& from, index_t axis, index_t first, index_t last) {
  return with_model(from.view.slice(axis, first, last), from.plain.along(axis, first, last - first, 1));
}

template <class First, class... Others>
auto joined(index_t axis, const modelled<First>& first, const modelled<Others>&... others) {
  model plain = first.plain;
  ((plain = plain.followed_by(axis, others.plain)), ...);
  return with_model(st::concat(axis, first.view, others.view...), plain);
}

/// Cut in three along some axis, and joined in another order. Parts may be empty.
template <class View>
auto reordered(const modelled<View>& from) {
  const index_t axis = random_between(0, View::rank - 1);
  const index_t extent = from.plain.extents[axis];
  const index_t one = random_between(0, extent);
  const index_t two = random_between(one, extent);
  return joined(axis, sliced(from, axis, two, extent), sliced(from, axis, 0, one),
                sliced(from, axis, one, two));
}

/// `chosen` is a view of rank 1 that holds `plain_indices`.
template <class View>
auto taken(const modelled<View>& from, index_t axis, const auto& chosen, const indices& plain_indices) {
  return with_model(st::take(from.view, chosen, axis), from.plain.picked(axis, plain_indices));
}

template <class View>
auto windowed(const modelled<View>& from, const std::array<index_t, 2>& sizes,
              const std::array<index_t, 2>& steps) {
  return with_model(st::windows(from.view, sizes, steps),
                    from.plain.windowed({sizes.begin(), sizes.end()}, {steps.begin(), steps.end()}));
}

/// After a few changes of layout, or quite often none.
template <class View>
auto restrided(const modelled<View>& from) {
  auto changed = with_model(from.view.transpose().transpose(), from.plain);
  for (index_t k = random_between(-1, 2); k > 0 && !from.view.empty(); --k)
    change_at_random(changed.view, changed.plain);
  return changed;
}

template <class View>
auto reshaped(const modelled<View>& from) {
  indices extents = from.plain.extents;
  std::shuffle(extents.begin(), extents.end(), random_engine());
  return with_model(from.view.reshape(extents), {extents, from.plain.values});
}

template <int Width, class View>
auto unpacked(const modelled<View>& from) {
  constexpr int fields = 8 * sizeof(typename View::value_type) / Width;
  model plain{from.plain.extents, tabulate<index_t>(from.view.size() * fields, [&](index_t i) {
                return (static_cast<std::uint64_t>(from.plain.values[i / fields]) >> (i % fields * Width)) %
                       (1 << Width);
              })};
  plain.extents.back() *= fields;
  return with_model(st::unpack_bits<Width>(from.view), plain);
}

template <int Width, class View>
auto packed(const modelled<View>& from) {
  constexpr int fields = 8 / Width;
  const index_t length = from.plain.extents.back();
  model plain{from.plain.extents, {}};
  const index_t bytes = plain.extents.back() = (length + fields - 1) / fields;
  plain.values.resize(product(plain.extents));
  for (index_t i = 0; i < from.view.size(); ++i) {
    const index_t x = from.plain.values[i];
    const index_t field = Width == 1 ? index_t{x != 0} : x & ((1 << Width) - 1);
    plain.values[i / length * bytes + i % length / fields] += field << (i % length % fields * Width);
  }
  return with_model(st::pack_bits<Width>(from.view), plain);
}

/// Gives each element of a patch a weight of its own.
struct weigh_patch {
  template <class Patch>
  SEETHRU_FN std::uint16_t operator()(const Patch& patch) const {
    unsigned total = 0;
    for (const auto x : patch) total = total * 3 + static_cast<unsigned>(x);
    return static_cast<std::uint16_t>(total);
  }
};

template <index_t... Sizes, class View>
auto weighed_patches(const modelled<View>& from) {
  constexpr index_t size = (Sizes * ...);
  const model windows = from.plain.windowed({Sizes...}, indices(sizeof...(Sizes), 1));
  model plain{{windows.extents.begin(), windows.extents.begin() + View::rank}, {}};
  plain.values = tabulate<index_t>(product(plain.extents), [&](index_t i) {
    return weigh_patch{}(st::view(&windows.values[i * size], size));
  });
  return with_model(st::map(weigh_patch{}, st::patches<Sizes...>(from.view)), plain);
}

}  // namespace tests
