// A GPU's stream: wide packs wherever a row has room for a round of them, and loose ones elsewhere.
#pragma once

#include <bit>

#include <seethru/gpu/thread/fragment.hpp>
#include <seethru/gpu/warp/held.hpp>
#include <seethru/program/loader.hpp>

namespace seethru::detail {

template <class Program, int MostAxes, class Style>
class gpu_stream : public stream_base<Program, MostAxes> {
  using base = stream_base<Program, MostAxes>;
  using position = offsets<base::operands>;
  using natural = packing_for<Program, shifted_access, 4, sizeof(source_value_t<Program>)>;

  static constexpr int bytes_at_once = 64;
  static constexpr int long_size = static_cast<int>(
      std::bit_floor(static_cast<unsigned>(smaller(Style::wanted, bytes_at_once / larger(base::bytes, 1)))));
  static constexpr int elements = static_cast<int>(clamped(long_size, natural::elements, Style::most));
  static constexpr int loose_size = base::bytes > 32
                                        ? 1
                                        : static_cast<int>(clamped(long_size, 4, smaller(Style::most, 16)));

  /// Each pack's code is compiled apart, and a batch may end after any of them.
  struct wide_packing : natural {
    static constexpr int elements = gpu_stream::elements;
    static constexpr int packs =
        static_cast<int>(smaller(larger(bytes_at_once / larger(elements * base::bytes, 1), 1), 4));
    static constexpr bool loads_late = false;
  };

  /// What `batch` needs to know of one warp's rounds.
  struct rounds {
    using packing = wide_packing;
    using access = streamed_access;
    using position = gpu_stream::position;
    using place = batch_place<base::operands>;

    const position& step;
    void* const* address;
    int lanes;

    SEETHRU_DEVICE int gap() const { return lanes * elements; }
    SEETHRU_DEVICE place locate(const position& start, index_t lane, index_t taken) const {
      return {start.after(step, lane * elements), 0, static_cast<int>(taken) - gap() + elements, 0};
    }
  };
  using batch_type = batch<operands_t<Program>, rounds>;

  struct wide_pack {
    static constexpr int size = elements;
    static constexpr int count = elements;
    static constexpr bool fills_round = true;
    const batch_type& owner;
    int u;
    int first;
    stretch round;

    SEETHRU_DEVICE static constexpr bool has(int /*k*/) { return true; }
    SEETHRU_DEVICE typename batch_type::position at(int k) const { return {owner, u, k}; }
  };

  struct loose_pack {
    static constexpr int size = loose_size;
    static constexpr bool fills_round = false;
    position start;
    const position& step;
    int first;
    int count;
    stretch round;

    SEETHRU_DEVICE bool has(int k) const { return k < count; }
    SEETHRU_DEVICE position at(int k) const { return start.after(step, k); }
  };

 public:
  static constexpr int longest_pack = static_cast<int>(larger(natural::wide ? elements : 1, loose_size));
  static constexpr int held_bytes =
      Style::holds && is_worth_holding<typename base::value> ? sizeof(typename base::value) : 0;

  SEETHRU_PLANNING gpu_stream(const Program& source, const layout<base::operands>& work)
      : base(source, work),
        plan_(detail::plan_access<wide_packing, packing_for<Program, element_access>>(work)) {
    if (work.rank > 1 && work.extent[work.rank - 1] < 32 * elements && is_wide()) {
      plan_.kind = access_kind::element;
      plan_.width = detail::plan_element_access<natural>(work).width;
      plan_.why = {0, "has rows of only", work.extent[work.rank - 1]};
    }
    // Stores must fall on boundaries. Loads are shifted from wherever they start, but may then jut out.
    const bool stores_wide = natural::lead >= 0 && work.operands[larger(natural::lead, 0)].written;
    if (!stores_wide) plan_.skew = {};
    guard_ = stores_wide && plan_.kind == access_kind::aligned ? 0 : elements;
    for (int i = 0; i < base::operands; ++i) address_[i] = work.operands[i].address;
  }

  /// Returns the bytes in the widest access.
  int explain(call_trace& trace) const {
    plan_.explain(trace);
    return plan_.width;
  }

  template <class Block, class Visit>
  SEETHRU_DEVICE void cover(const Block& block, const stretch& part, const Visit& visit) const {
    const int lane = detail::lane_of(block);
    // A round stays in one row, unless rows are so short that each lane takes one element and finds its own.
    const bool crosses_rows = this->has_rows() && this->row_length() < block.warp_size();
    const int each = crosses_rows ? 1 : loose_size;
    SEETHRU_NO_UNROLL
    for (int first = part.begin; first < part.end;) {
      const auto here = this->locate(part.base + first + (crosses_rows ? lane : 0));
      const auto left = static_cast<int>(smaller(here.left, INT32_MAX));
      int taken = smaller(part.end - first, block.warp_size() * each);
      if (!crosses_rows) taken = smaller(taken, left);
      if constexpr (natural::wide) {
        const int wait = before_a_pack(here);
        const int round = block.warp_size() * elements;
        const int room = smaller(smaller(part.end - first, left - guard_), round * wide_packing::packs);
        if (is_wide() && wait == 0 && room >= round) {
          taken = room & -round;
          // Registers hold too few bytes to keep memory busy, so the cache is asked for the next batch.
          prefetch(lane, here.at, taken, smaller(smaller(part.end - first, left), 2 * taken),
                   operands_t<Program>{});
          cover_wide(block, here.at, {part.base, first, first + taken}, visit);
          first += taken;
          continue;
        }
        if (is_wide() && wait > 0 && !crosses_rows) taken = smaller(taken, wait);
      }
      const int count = lane * each < taken ? smaller(taken - (lane * each), each) : 0;
      visit(loose_pack{here.at.after(this->step(), crosses_rows ? 0 : lane * each),
                       this->step(),
                       first + (lane * each),
                       count,
                       {part.base, first, first + taken}});
      first += taken;
    }
  }

  /// Asks the cache for the start of a stretch.
  template <class Block>
  SEETHRU_DEVICE void prefetch(const Block& block, const stretch& part) const {
    const auto here = this->locate(part.base + part.begin);
    const int count = smaller(part.end - part.begin, 2048 / static_cast<int>(larger(base::bytes, 1)));
    prefetch(detail::lane_of(block), here.at, 0, static_cast<int>(smaller(count, here.left)),
             operands_t<Program>{});
  }

 private:
  SEETHRU_INLINE bool is_wide() const { return plan_.kind != access_kind::element; }

  SEETHRU_DEVICE int before_a_pack(const typename base::cursor& here) const {
    const int guarded = static_cast<int>(larger(guard_ - here.column, 0));
    const int past = plan_.skew.at(here.at.of[natural::lead] + guarded);
    return guarded + (-past & static_cast<int>(plan_.skew.mask));
  }

  template <class Block, class Visit>
  SEETHRU_DEVICE void cover_wide(const Block& block, const position& start, const stretch& part,
                                 const Visit& visit) const {
    const rounds rows{this->step(), address_, block.warp_size()};
    const int lane = detail::lane_of(block);
    batch_type mine(this->program, rows, start, lane, part.end - part.begin);
    SEETHRU_UNROLL
    for (int u = 0; u < wide_packing::packs; ++u) {
      if (u > 0 && !mine.is_full(u)) continue;
      mine.open(u);
      const int first = part.begin + (u * rows.gap());
      visit(wide_pack{mine, u, first + (lane * elements), {part.base, first, first + rows.gap()}});
      mine.close(u);
    }
    mine.store(block);
  }

  /// A line for each lane, among the elements from `begin` up to `end`.
  template <class... Operands>
  SEETHRU_DEVICE void prefetch(int lane, const position& start, int begin, int end,
                               leaf_list<Operands...> /*operands*/) const {
    const auto ask = [&](int i, int size) {
      const int byte = (begin * size) + (128 * lane);
      if (this->step().of[i] == 1 && byte < end * size)
        prefetch_to_l2(static_cast<const char*>(address_[i]) + (start.of[i] * size) + byte);
    };
    ((traits_of<Operands>().staged && !writes(Operands::how)
          ? ask(Operands::index, traits_of<Operands>().bytes)
          : void()),
     ...);
  }

  access_plan plan_;
  int guard_;  ///< Wide packs stay this far from the ends of a row.
  void* address_[base::operands];
};

}  // namespace seethru::detail
