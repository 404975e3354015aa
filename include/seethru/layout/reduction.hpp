// A reduction's loop nest: the groups, and the members of each.
#pragma once

#include <utility>

#include <seethru/layout/layout.hpp>

namespace seethru::detail {

/// Two operands follow a reduction's own: the number of the group, then the position in the group.
template <int Operands>
inline constexpr int group_operand = Operands - 2;
template <int Operands>
inline constexpr int key_operand = Operands - 1;

/// `within` has a bit for each axis that runs within a group. Positions are left out unless `keyed`.
template <int Operands>
void number_groups(layout<Operands>& work, unsigned within, bool keyed) {
  index_t groups = 1;
  index_t members = 1;
  for (int k = work.rank - 1; k >= 0; --k) {
    if (((within >> static_cast<unsigned>(k)) & 1U) != 0) {
      work.operands[key_operand<Operands>].stride[k] = keyed ? members : 0;
      members *= work.extent[k];
    } else {
      work.operands[group_operand<Operands>].stride[k] = groups;
      groups *= work.extent[k];
    }
  }
}

/// An element's offsets are those of its group, plus those of its place among the members.
template <int Operands>
struct reduction {
  layout<Operands> groups;
  layout<Operands> members;  ///< Has at least one axis, and no offsets of its own.
  int lead;

  /// Members keep their order unless the operation `commutes`, and positions always rise along an axis.
  SEETHRU_PLANNING reduction(const layout<Operands>& work, bool commutes, bool keyed)
      : groups(work), members(work), lead(work.principal()) {
    for (int k = work.rank - 1; k >= 0; --k)
      (work.operands[group_operand<Operands>].stride[k] != 0 ? members : groups).remove_axis(k);

    if (commutes && !keyed) members.face_forward(lead);
    if (commutes) members.sort_axes(lead);
    members.merge_axes();
    members.ensure_an_axis();
    for (int i = 0; i < Operands; ++i)
      groups.operands[i].offset = std::exchange(members.operands[i].offset, 0);

    groups.face_forward(lead);
    groups.sort_axes(lead);
    groups.merge_axes();
  }

  /// Whether neighbouring groups lie closer together than a group's own members, as columns do.
  bool groups_are_neighbours() const {
    if (groups.rank == 0) return false;
    const index_t apart = groups.operands[lead].stride[groups.rank - 1];
    return apart > 0 && apart < magnitude(members.operands[lead].stride[members.rank - 1]);
  }

  /// The groups' axes, then the members'.
  SEETHRU_PLANNING layout<Operands> whole() const {
    layout<Operands> all = groups;
    for (int k = 0; k < members.rank; ++k, ++all.rank) {
      all.extent[all.rank] = members.extent[k];
      for (int i = 0; i < Operands; ++i) all.operands[i].stride[all.rank] = members.operands[i].stride[k];
    }
    return all;
  }
};

}  // namespace seethru::detail
