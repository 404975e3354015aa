// A reduction's loop nest: the axes of its groups, and the reduced axes within each.
#pragma once

#include <seethru/layout/layout.hpp>

namespace seethru::detail {

/// Two operands follow a reduction's own: the number of the group, then the position in the group.
inline const placement& group_numbers(const layout& work) { return work.operands[work.count() - 2]; }
inline const placement& group_positions(const layout& work) { return work.operands.back(); }

/// Fills in those two. `reduced` has a bit for each reduced axis. Positions are left out unless `keyed`.
SEETHRU_PLANNING inline void number_groups(layout& work, unsigned reduced, bool keyed) {
  index_t groups = 1;
  index_t positions = 1;
  for (int k = work.rank - 1; k >= 0; --k) {
    if (((reduced >> static_cast<unsigned>(k)) & 1U) != 0) {
      work.operands.back().stride[k] = keyed ? positions : 0;
      positions *= work.extent[k];
    } else {
      work.operands[work.count() - 2].stride[k] = groups;
      groups *= work.extent[k];
    }
  }
}

/// An element's offsets are those of its group, plus those of its place on the reduced axes.
struct reduction {
  layout& groups;
  layout& reduced;  ///< Has at least one axis, and no offsets of its own.
  int lead;

  /// Both start as the whole nest. Elements keep their order unless the operation `commutes`, and positions
  /// always rise along an axis.
  SEETHRU_PLANNING reduction(layout& of_groups, layout& within, bool commutes, bool keyed)
      : groups(of_groups), reduced(within), lead(of_groups.principal()) {
    for (int k = groups.rank - 1; k >= 0; --k)
      (group_numbers(groups).stride[k] != 0 ? reduced : groups).remove_axis(k);
    if (commutes && !keyed) reduced.face_forward(lead);
    if (commutes) reduced.sort_axes(lead);
    reduced.merge_axes();
    reduced.ensure_an_axis();
    for (int i = 0; i < groups.count(); ++i)
      groups.operands[i].offset = std::exchange(reduced.operands[i].offset, 0);
    groups.face_forward(lead);
    groups.sort_axes(lead);
    groups.merge_axes();
  }

  /// Whether neighbouring groups lie closer together than a group's own elements, as columns do.
  bool groups_are_neighbours() const {
    if (groups.rank == 0) return false;
    const index_t apart = groups.operands[lead].stride[groups.rank - 1];
    return apart > 0 && apart < magnitude(reduced.operands[lead].stride[reduced.rank - 1]);
  }

  /// The groups' axes, then the reduced ones.
  template <int Operands>
  SEETHRU_PLANNING layout_with<Operands> whole() const {
    layout_with<Operands> all(groups, 0);
    for (int k = 0; k < reduced.rank; ++k, ++all.rank) {
      all.extent[all.rank] = reduced.extent[k];
      for (int i = 0; i < Operands; ++i) all.operands[i].stride[all.rank] = reduced.operands[i].stride[k];
    }
    return all;
  }
};

}  // namespace seethru::detail
