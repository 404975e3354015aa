// The vectors that a thread works on at once. A program runs unchanged, with its elements in registers.
#pragma once

#include <seethru/gpu/thread/rearranged.hpp>
#include <seethru/gpu/thread/vectors.hpp>
#include <seethru/source/traverse.hpp>

namespace seethru::detail {

/// Counting from the start of a fragment's first vector, elements `first` up to `last` are in the row.
template <int Operands>
struct fragment_place {
  offsets<Operands> start;
  int first;
  int last;
  int guard;  ///< A wide load must stay this far from the row's ends, or it might leave the array.
};

/// What a fragment is cut from. `step` leads along a row, `address` has each array's offset 0, and `gap()` is
/// the elements from the start of one of a thread's vectors to the next.
template <class T>
concept fragment_rows = requires(const T& rows) {
  typename T::shape;
  rows.step;
  rows.address[0];
  { rows.gap() } -> std::same_as<int>;
};

/// A vector is full if all of it is in the row, and clear of the guard. Only full ones are loaded. They are
/// numbered from 0, and the program runs on one between `open` and `close`.
template <fragment_rows Rows, class Operands = typename Rows::shape::operands>
class fragment;

template <fragment_rows Rows, class... Operands>
class fragment<Rows, leaf_list<Operands...>> {
  using shape = typename Rows::shape;
  using position_type = std::remove_cvref_t<decltype(Rows::step)>;
  static constexpr int elements = shape::elements;
  static constexpr int vectors = shape::vectors;
  static constexpr bool is_streamed = std::is_same_v<typename shape::access, streamed_access>;

  template <class Operand>
  using value = value_t<typename Operand::reference>;

  template <class Operand>
  static constexpr bool is_staged = traits_of<Operand>().staged;

  template <class Operand>
  static constexpr bool is_aligned = std::is_same_v<typename shape::access, aligned_access> ||
                                     (Operand::index == shape::lead && writes(Operand::how));

  static constexpr bool loads_in_steps =
      is_streamed || shape::takes_repeats ||
      (kernel_tuning::overlaps_loads && std::is_same_v<typename shape::access, shifted_access> &&
       (shape::is_often_aligned ||
        detail::staged_inputs(detail::traits_of_each(leaf_list<Operands...>{})) > 1));

  struct unstaged {};

  template <class Operand>
  static constexpr bool is_staged_array = is_staged<Operand> && !traits_of<Operand>().is_rearranged;

  template <class Operand>
  SEETHRU_FN static auto registers_for() {
    if constexpr (!is_staged<Operand>) {
      return std::type_identity<unstaged>{};
    } else if constexpr (!is_staged_array<Operand>) {
      return std::type_identity<
          staged_rearrangement<typename Operand::origin_type::node_type, elements, vectors>>{};
    } else if constexpr (shape::wide && traits_of<Operand>().is_wide(elements)) {
      return std::type_identity<
          staged_words<value<Operand>, elements, vectors, is_aligned<Operand>, shape::takes_gaps>>{};
    } else {
      return std::type_identity<staged_elements<value<Operand>, elements, vectors>>{};
    }
  }

  template <class Operand>
  using registers = typename decltype(registers_for<Operand>())::type;

 public:
  /// Element `k` of full vector `u`, which is open.
  struct position {
    const fragment& owner;
    int u;
    int k;

    template <class Operand>
    SEETHRU_DEVICE typename Operand::reference element(const Operand& leaf) const {
      if constexpr (is_staged<Operand>) {
        return detail::slot_at<Operand::index>(owner.registers_).element(u, k);
      } else {
        return leaf.origin.at(owner.offsets_of(u, k).of[Operand::index]);
      }
    }
  };

  /// Loads the inputs of the full vectors.
  template <class Program, int Count>
  SEETHRU_DEVICE fragment(const Program& program, const Rows& rows, const fragment_place<Count>& place)
      : rows_(rows), start_(place.start), first_(place.first), last_(place.last) {
    if constexpr (shape::lead >= 0) {
      SEETHRU_NO_UNROLL
      while (skipped_ < first_ + place.guard && skipped_ < vectors * rows.gap()) skipped_ += rows.gap();
      if (skipped_ > 0) start_.advance(rows.step, skipped_);
    }
    reach_ = smaller(last_ - place.guard - elements, (vectors - 1) * rows.gap()) - skipped_;
    if constexpr (is_streamed) {
      if (rows.is_aligned) {
        detail::for_leaves(program,
                           [this](const auto& leaf, auto /*how*/) { this->template load<true>(leaf); });
        return;
      }
    }
    detail::for_leaves(program, [this](const auto& leaf, auto /*how*/) { this->template load<false>(leaf); });
    (finish_load<Operands>(), ...);
  }

  /// Whether every wide input has stride 1 and lies on a boundary. Rows that are streamed say so in
  /// `is_aligned`, which spares each of their fragments the tests, and have no fragment without a full
  /// vector.
  SEETHRU_DEVICE static bool is_aligned_at(const Rows& rows, const position_type& at) {
    const auto suits = [&]<class Operand>(std::type_identity<Operand> /*tag*/) {
      constexpr operand_traits traits = traits_of<Operand>();
      const auto* const start =
          static_cast<const char*>(rows.address[Operand::index]) + (at.of[Operand::index] * traits.bytes);
      return !traits.is_wide(elements) || traits.written || traits.is_rearranged ||
             (rows.step.of[Operand::index] == 1 && detail::misalignment(start, traits.width(elements)) == 0);
    };
    return (suits(std::type_identity<Operands>{}) && ...);
  }

  SEETHRU_DEVICE bool is_full(int u) const {
    return (is_streamed && u == 0) || (shape::loads_late ? vectors - 1 : u) * rows_.gap() <= reach_;
  }
  SEETHRU_DEVICE void open(int u) { (open<Operands>(u), ...); }
  SEETHRU_DEVICE void close(int u) { (close<Operands>(u), ...); }
  SEETHRU_DEVICE position_type offsets_of(int u, int k) const {
    return start_.after(rows_.step, (u * rows_.gap()) + k);
  }

  /// Whether the row has `count` elements from this fragment's start.
  SEETHRU_DEVICE bool row_reaches(int count) const { return last_ >= count; }

  /// Stores what the program wrote to the full vectors. The whole warp must come here. Unless the access is
  /// streamed, `shared` is the warp's own, and has the shape's `exchange_bytes` for each lane.
  SEETHRU_DEVICE void store(const thread_block auto& block, void* shared = nullptr) const {
    (store<Operands>(block, shared), ...);
  }

  /// Calls `visit(first offsets, count)`, in order, for each tail: a vector that has elements but is not
  /// full. `with_full` adds the full ones.
  SEETHRU_DEVICE void for_tails(bool with_full, const auto& visit) const {
    unsigned tails = 0;
    SEETHRU_UNROLL
    for (int u = 0; u < vectors; ++u) {
      const int begin = u * rows_.gap();
      const bool done = !with_full && is_full(0) && skipped_ <= begin && begin - skipped_ <= reach_;
      tails |= !done && first_ < begin + elements && begin < last_ ? 1U << u : 0U;
    }
    // Going by bits keeps threads together whose tails are different vectors.
    for (; tails != 0; tails &= tails - 1) {
      const int begin = lowest_bit(tails) * rows_.gap();
      const int first = larger(begin, first_);
      visit(offsets_of(0, first - skipped_), smaller(begin + elements, last_) - first);
    }
  }

 private:
  /// A streamed input loads its first vector again in place of those that are not full. Under a condition,
  /// the compiler may wait for the earlier loads before it makes the last.
  template <class Operand>
  SEETHRU_DEVICE vector_addresses<value<Operand>, vectors> addresses() const {
    constexpr int i = Operand::index;
    constexpr bool loads_all = is_streamed && !writes(Operand::how);
    vector_addresses<value<Operand>, vectors> at{
        static_cast<value<Operand>*>(rows_.address[i]) + start_.of[i], rows_.step.of[i], {}, {}};
    SEETHRU_UNROLL
    for (int u = 0; u < vectors; ++u) {
      at.first[u] = loads_all && !is_full(u) ? 0 : u * rows_.gap();
      at.full[u] = loads_all || is_full(u);
    }
    if constexpr (Rows::shape::is_last_pass) at.is_last_use = writes(Operand::how) || rows_.is_unshared(i);
    return at;
  }

  template <class Operand>
  SEETHRU_DEVICE vector_positions positions_of() const {
    // The planner takes wide vectors only at step 1.
    vector_positions at{start_.of[Operand::index], shape::wide ? 1 : rows_.step.of[Operand::index],
                        rows_.gap(), 0};
    SEETHRU_UNROLL
    for (int u = 0; u < vectors; ++u) at.count += is_full(u) ? 1 : 0;
    return at;
  }

  template <bool IsAligned, class Operand>
  SEETHRU_DEVICE void load([[maybe_unused]] const Operand& leaf) {
    [[maybe_unused]] auto& held = detail::slot_at<Operand::index>(registers_);
    if constexpr (is_staged<Operand> && !is_staged_array<Operand>) {
      held.template load<writes(Operand::how)>(leaf.origin.node, positions_of<Operand>());
    } else if constexpr (is_staged<Operand> && is_texture<typename Operand::origin_type>) {
      held.fetch(leaf.origin, start_.of[Operand::index], addresses<Operand>());
    } else if constexpr (is_staged<Operand> && !writes(Operand::how) && IsAligned) {
      held.load_aligned(addresses<Operand>());
    } else if constexpr (is_staged<Operand> && !writes(Operand::how)) {
      loads_in_steps ? held.start_load(addresses<Operand>()) : held.load(addresses<Operand>());
    }
  }

  template <class Operand>
  SEETHRU_DEVICE void finish_load() {
    if constexpr (loads_in_steps && is_staged_array<Operand> && !writes(Operand::how))
      detail::slot_at<Operand::index>(registers_).finish_load(addresses<Operand>());
  }

  template <class Operand>
  SEETHRU_DEVICE void open([[maybe_unused]] int u) {
    if constexpr (is_staged<Operand> && !writes(Operand::how))
      detail::slot_at<Operand::index>(registers_).open(u);
  }

  template <class Operand>
  SEETHRU_DEVICE void close([[maybe_unused]] int u) {
    if constexpr (is_staged<Operand> && writes(Operand::how))
      detail::slot_at<Operand::index>(registers_).close(u);
  }

  template <class Operand>
  SEETHRU_DEVICE void store([[maybe_unused]] const thread_block auto& block,
                            [[maybe_unused]] void* shared) const {
    [[maybe_unused]] const auto& held = detail::slot_at<Operand::index>(registers_);
    if constexpr (is_staged_array<Operand> && writes(Operand::how)) {
      held.template store<is_streamed>(block, addresses<Operand>(), shared);
    } else if constexpr (is_staged<Operand> && writes(Operand::how)) {
      held.store(positions_of<Operand>());
    }
  }

  const Rows& rows_;
  position_type start_;  ///< Of the first full vector.
  int first_;
  int last_;
  int skipped_ = 0;  ///< Elements from the first vector to the first full one.
  int reach_;        ///< A vector is full if it starts at most this far after the first full one.
  slots<registers<Operands>...> registers_;
};

}  // namespace seethru::detail
