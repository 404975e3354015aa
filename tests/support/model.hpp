// Views written out in full, and random changes of layout that are made to both forms.
#pragma once

#include "boxes.hpp"

namespace tests {

/// A view written out in full, on which each operation is a plain index calculation.
struct model {
  indices extents;
  indices values;

  index_t stride(index_t axis) const { return product({extents.begin() + axis + 1, extents.end()}); }
  indices strides() const {
    return tabulate<index_t>(std::ssize(extents), [&](index_t axis) { return stride(axis); });
  }

  model taken(const indices& new_extents, const indices& steps, index_t first = 0) const {
    model result{new_extents, offsets_of(new_extents, steps, first)};
    for (index_t& value : result.values) value = values.at(value);
    return result;
  }

  model along(index_t axis, index_t first, index_t count, index_t step) const {
    indices new_extents = extents;
    indices steps = strides();
    new_extents[axis] = count;
    steps[axis] *= step;
    return taken(new_extents, steps, first * stride(axis));
  }

  model permuted(const indices& order) const {
    return taken(tabulate<index_t>(std::ssize(order), [&](index_t k) { return extents[order[k]]; }),
                 tabulate<index_t>(std::ssize(order), [&](index_t k) { return stride(order[k]); }));
  }

  model indexed(index_t axis, index_t i) const {
    model result = along(axis, i, 1, 1);
    result.extents.erase(result.extents.begin() + axis);
    return result;
  }

  /// New index `i` of `axis` is the old `chosen[i]`, or `filling` where that is negative.
  model picked(index_t axis, const indices& chosen, index_t filling = 0) const {
    model result{extents, {}};
    result.extents[axis] = std::ssize(chosen);
    const index_t inner = stride(axis);
    result.values = tabulate<index_t>(product(result.extents), [&](index_t i) {
      const index_t index = chosen[i / inner % std::ssize(chosen)];
      const index_t outer = i / inner / std::ssize(chosen);
      return index < 0 ? filling : values.at((outer * extents[axis] + index) * inner + i % inner);
    });
    return result;
  }

  model followed_by(index_t axis, const model& later) const {
    model result{extents, {}};
    result.extents[axis] += later.extents[axis];
    for (index_t row = 0; row < product({extents.begin(), extents.begin() + axis}); ++row) {
      for (const model* part : {this, &later}) {
        const index_t length = part->extents[axis] * stride(axis);
        result.values.insert(result.values.end(), part->values.begin() + row * length,
                             part->values.begin() + (row + 1) * length);
      }
    }
    return result;
  }

  model windowed(const indices& sizes, const indices& steps) const {
    indices new_extents = extents;
    indices new_strides = strides();
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      const auto axis = static_cast<index_t>(extents.size() - sizes.size() + k);
      new_extents[axis] = (extents[axis] - sizes[k]) / steps[k] + 1;
      new_strides[axis] *= steps[k];
      new_extents.push_back(sizes[k]);
      new_strides.push_back(stride(axis));
    }
    return taken(new_extents, new_strides);
  }

  model mapped(const std::function<index_t(index_t)>& f) const {
    return {extents, tabulate<index_t>(std::ssize(values), [&](index_t i) { return f(values[i]); })};
  }
};

template <class View>
void expect_agreement(const View& v, const model& expected) {
  const auto shape = v.shape();
  EXPECT_EQ(indices(shape.begin(), shape.end()), expected.extents);
  EXPECT_TRUE(same(elements<index_t>(v), expected.values));
}

/// Applies one operation that keeps the rank, to both.
template <class View>
void change_at_random(View& v, model& m) {
  const index_t axis = random_between(0, View::rank - 1);
  const index_t named = random_between(0, 1) == 0 ? axis : axis - View::rank;
  const index_t extent = m.extents[axis];
  const index_t first = random_between(0, extent / 3);
  const index_t last = random_between(extent - extent / 3, extent);
  const index_t step = random_between(1, 2);
  indices order = random_order(View::rank);
  switch (random_between(0, 4)) {
    case 0:
      v = v.slice(named, first, last, step);
      m = m.along(axis, first, (last - first + step - 1) / step, step);
      break;
    case 1:
      v = v.flip(named);
      m = m.along(axis, extent - 1, extent, -1);
      break;
    case 2:
      v = v.permute(order);
      m = m.permuted(order);
      break;
    case 3:
      v = v.transpose();
      std::sort(order.rbegin(), order.rend());
      m = m.permuted(order);
      break;
    default:
      indices corner(View::rank);
      for (int k = 0; k < View::rank; ++k) {
        corner[k] = random_between(0, m.extents[k] / 3);
        m = m.along(k, corner[k], m.extents[k] - corner[k] - random_between(0, m.extents[k] / 4), 1);
      }
      v = v.box(corner, m.extents);
  }
}

}  // namespace tests
