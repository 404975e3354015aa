// The packs that one thread works on at once. The program runs unchanged, and finds its elements in
// registers.
#pragma once

#include <type_traits>

#include <seethru/gpu/thread/row_fragments.hpp>
#include <seethru/gpu/thread/vectors.hpp>
#include <seethru/meta/slots.hpp>

namespace seethru::detail {

template <class Operands, class Rows>
class batch;

template <class... Operands, class Rows>
class batch<leaf_list<Operands...>, Rows> {
  using packing = typename Rows::packing;
  static constexpr int elements = packing::elements;
  static constexpr int packs = packing::packs;
  static constexpr bool is_streamed = std::is_same_v<typename Rows::access, streamed_access>;

  template <class Operand>
  using value = value_t<typename Operand::reference>;
  template <class Operand>
  static constexpr bool is_staged = traits_of<Operand>().staged;
  template <class Operand>
  static constexpr bool is_aligned = std::is_same_v<typename Rows::access, aligned_access> ||
                                     (Operand::index == packing::lead && writes(Operand::how));

  struct unstaged {};
  template <class Operand>
  using registers = std::conditional_t<
      packing::wide && traits_of<Operand>().is_wide(elements),
      staged_words<value<Operand>, elements, packs, is_aligned<Operand>, packing::takes_gaps>,
      std::conditional_t<is_staged<Operand>, staged_elements<value<Operand>, elements, packs>, unstaged>>;

 public:
  /// Element `k` of full pack `u`, which is open.
  struct position {
    const batch& owner;
    int u;
    int k;

    template <class Operand>
    SEETHRU_DEVICE typename Operand::reference element(const Operand& leaf) const {
      if constexpr (is_staged<Operand>) {
        return detail::slot_at<Operand::index>(owner.registers_).element(u, k);
      } else {
        return leaf.origin.at(owner.in_pack(u, k).of[Operand::index]);
      }
    }
  };

  /// Loads the full packs of batch `number`.
  template <class Program>
  SEETHRU_DEVICE batch(const Program& program, const Rows& rows, const typename Rows::position& origin,
                       index_t number, index_t end)
      : rows_(rows), place_(rows.locate(origin, number, end)) {
    if constexpr (packing::lead >= 0) {
      SEETHRU_NO_UNROLL
      while (head_ < place_.first + place_.guard && head_ < packs * rows.gap()) head_ += rows.gap();
      if (head_ > 0) place_.start.advance(rows.step, head_);
    }
    room_ = place_.last - place_.guard - elements;
    room_ = (room_ < (packs - 1) * rows.gap() ? room_ : (packs - 1) * rows.gap()) - head_;
    loader each_operand{*this};
    detail::visit<use::any>(program, each_operand);
  }

  /// Full packs are numbered from 0, and are in registers. The program runs on one between `open` and
  /// `close`.
  SEETHRU_DEVICE bool is_full(int u) const {
    return (packing::loads_late ? packs - 1 : u) * rows_.gap() <= room_;
  }
  SEETHRU_DEVICE void open(int u) { (open<Operands>(u), ...); }
  SEETHRU_DEVICE void close(int u) { (close<Operands>(u), ...); }

  SEETHRU_DEVICE typename Rows::position in_pack(int u, int k) const {
    return place_.start.after(rows_.step, (u * rows_.gap()) + k);
  }

  /// The other elements, at the ends of rows, are left to a plain loop.
  SEETHRU_DEVICE bool may_be_ragged() const { return rows_.has_ragged_ends && !is_full(packs - 1); }

  /// Calls `stretch(first offsets, count)`, in order, for each pack with elements; for full ones only if
  /// `with_full`.
  template <class Stretch>
  SEETHRU_DEVICE void for_ragged(bool with_full, const Stretch& stretch) const {
    unsigned ragged = 0;
    SEETHRU_UNROLL
    for (int p = 0; p < packs; ++p) {
      const int begin = p * rows_.gap();
      const bool done = !with_full && is_full(0) && head_ <= begin && begin - head_ <= room_;
      ragged |= !done && place_.first < begin + elements && begin < place_.last ? 1U << p : 0U;
    }
    // By bits, so that threads whose ragged packs differ still go together.
    for (; ragged != 0; ragged &= ragged - 1) {
      const int begin = lowest_bit(ragged) * rows_.gap();
      const int first = place_.first > begin ? place_.first : begin;
      stretch(in_pack(0, first - head_),
              (place_.last < begin + elements ? place_.last : begin + elements) - first);
    }
  }

  /// Starts fetching what the program will read in place, for programs that store between their loads.
  SEETHRU_DEVICE void prefetch() const { (prefetch<Operands>(), ...); }

  /// Starts fetching the stretch that this warp takes `batches` from now. `lane` spreads its threads over it.
  SEETHRU_DEVICE void prefetch_later(int batches, int lane) const {
    if (rows_.has_short_rows() || place_.last < (batches + Rows::stretch_threads) * packs * elements) return;
    const auto later = in_pack(0, ((batches * packs) + (lane * (packs - 1))) * elements);
    ((is_staged<Operands> ? prefetch_to_l2(address<Operands>(later)) : void()), ...);
  }

  /// Stores what the program wrote to the full packs. The whole warp must come here.
  template <class Block>
  SEETHRU_DEVICE void store(const Block& block) const {
    (store<Operands>(block), ...);
  }

 private:
  template <class Operand>
  SEETHRU_DEVICE value<Operand>* address(const typename Rows::position& at) const {
    return static_cast<value<Operand>*>(rows_.address[Operand::index]) + at.of[Operand::index];
  }

  template <class Operand>
  SEETHRU_DEVICE pack_addresses<value<Operand>, packs> addresses() const {
    pack_addresses<value<Operand>, packs> at{
        address<Operand>(place_.start), rows_.step.of[Operand::index], rows_.gap(), {}};
    SEETHRU_UNROLL
    for (int u = 0; u < packs; ++u) at.full[u] = is_full(u);
    return at;
  }

  template <class Operand>
  SEETHRU_DEVICE void prefetch() const {
    if constexpr (is_memory<typename Operand::origin_type> && !is_staged<Operand>) {
      const auto at = addresses<Operand>();
      SEETHRU_UNROLL
      for (int u = 1; u < packs; ++u) {
        if (at.full[u]) prefetch_to_l1(at.pack(u));
      }
    }
  }
  struct loader {
    batch& owner;

    template <use Ignored, class Operand>
    SEETHRU_DEVICE void on_leaf([[maybe_unused]] const Operand& leaf) const {
      [[maybe_unused]] auto& held = detail::slot_at<Operand::index>(owner.registers_);
      if constexpr (is_staged<Operand> && is_texture<typename Operand::origin_type>) {
        held.fetch(leaf.origin, owner.place_.start.of[Operand::index], owner.addresses<Operand>());
      } else if constexpr (is_staged<Operand> && !writes(Operand::how)) {
        if constexpr (is_streamed) {
          if (held.try_aligned_load(owner.addresses<Operand>())) return;
        }
        held.load(owner.addresses<Operand>());
      }
    }
    template <use Ignored, class Table>
    SEETHRU_DEVICE static void on_table(const Table& /*data*/) {}
  };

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
  template <class Operand, class Block>
  SEETHRU_DEVICE void store([[maybe_unused]] const Block& block) const {
    if constexpr (is_staged<Operand> && writes(Operand::how))
      detail::slot_at<Operand::index>(registers_).template store<is_streamed>(block, addresses<Operand>());
  }

  const Rows& rows_;
  typename Rows::place place_;
  int head_ = 0;  ///< Elements before the first full pack, which `place_.start` is moved on to.
  int room_;      ///< How much later the last may.
  slots<registers<Operands>...> registers_;
};

}  // namespace seethru::detail
