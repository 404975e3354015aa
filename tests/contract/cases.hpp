// Random cases, each made from its own seed, on arrays that lie against guard pages.
//
//   SEETHRU_CASES=N   how many each test runs     SEETHRU_SEED=S   the first seed
#pragma once

#include <array>
#include <atomic>
#include <cstdlib>
#include <thread>

#include "../support/boxes.hpp"
#include "../support/guarded_pages.hpp"

namespace tests {

/// An array in one of a case's regions. Its memory can be read on the host.
template <class T>
struct placed {
  std::byte* region;
  T* lowest;
  random_box box;
  indices offsets = box.offsets();

  index_t size() const { return std::ssize(offsets); }
  auto view() const { return box.over(lowest); }
  auto dense() const { return st::view(lowest, size()); }
  std::vector<T> values() const {
    return tabulate<T>(size(), [&](index_t i) { return lowest[offsets[i]]; });
  }
};

/// What an output, its gaps and its surroundings must hold after a call. Make it once the inputs are ready.
template <class T>
class expected_output {
 public:
  expected_output(const placed<T>& out, index_t region_bytes) : out_(&out) {
    const index_t start = reinterpret_cast<std::byte*>(out.lowest) - out.region;
    const index_t end = start + (out.size() > 0 ? out.box.span * index_t{sizeof(T)} : 0);
    before_ = std::min<index_t>(start, 256);
    bytes_.assign(out.region + start - before_, out.region + std::min(end + 256, region_bytes));
  }

  void set(index_t position, const T& value) {
    if (position < out_->size())
      std::memcpy(&bytes_[before_ + out_->offsets[position] * sizeof(T)], &value, sizeof(T));
  }

  testing::AssertionResult holds() const {
    const std::byte* const found = reinterpret_cast<std::byte*>(out_->lowest) - before_;
    if (std::memcmp(bytes_.data(), found, bytes_.size()) == 0) return testing::AssertionSuccess();
    const index_t byte = std::mismatch(bytes_.begin(), bytes_.end(), found).second - found - before_;
    return testing::AssertionFailure()
           << "byte " << byte << " differs, in elements of " << sizeof(T) << ", " << out_->box;
  }

 private:
  const placed<T>* out_;
  index_t before_;
  std::vector<std::byte> bytes_;
};

class random_case {
  static constexpr index_t region_bytes = 8 << 20;

 public:
  const own_executor ex;

  void start(index_t seed) {
    random_engine().seed(seed);
    used_ = 0;
  }

  static bool one_in(index_t odds) { return random_between(1, odds) == 1; }

  /// Mostly small, and near where a pack, warp or tile ends.
  static index_t length(index_t element_bytes) {
    const int longest = one_in(16) ? 17 : 12;
    const index_t edge = (2 * random_between(0, 2) + 1) << random_between(0, longest);
    const index_t wanted =
        one_in(4) ? random_between(0, edge) : std::max<index_t>(edge + random_between(-2, 2), 0);
    return std::min(wanted, region_bytes / 4 / std::max<index_t>(element_bytes, 4));
  }

  static indices line(index_t n) { return {1, 1, 1, 1, 1, 1, 1, n}; }

  static indices extents(index_t element_bytes) {
    for (;;) {
      const index_t n = length(element_bytes);
      indices drawn = n == 0 || one_in(4) ? line(n) : random_extents(n);
      if (product(drawn) * std::max<index_t>(element_bytes, 16) <= region_bytes / 2) return drawn;
    }
  }

  /// Random bytes, at any strides.
  template <class T>
  placed<T> input(const indices& extents) {
    return filled(place<T>(any_box<T>(extents, true)));
  }
  template <class T>
  placed<T> dense_input(index_t n) {
    return filled(place<T>(random_box::dense(n)));
  }
  template <class T>
  placed<T> dense_input(const std::vector<T>& values) {
    placed<T> array = place<T>(random_box::dense(std::ssize(values)));
    std::copy(values.begin(), values.end(), array.lowest);
    return array;
  }

  /// It sometimes overlaps `in`, or is just the same.
  template <class T, class In>
  placed<T> output(const indices& extents, const placed<In>& in) {
    if constexpr (is<T, In>) {
      if (one_in(8) && extents == in.box.extents && !in.box.repeats()) return in;
    }
    return place_near<T>(any_box<T>(extents, false), in);
  }
  template <class T, class In>
  placed<T> dense_output(index_t n, const placed<In>& in) {
    return place_near<T>(random_box::dense(n), in);
  }
  template <class T>
  placed<T> dense_output(index_t n) {
    return place<T>(random_box::dense(n));
  }

  template <class T>
  static expected_output<T> expect(const placed<T>& out) {
    return {out, region_bytes};
  }

 private:
  template <class T>
  static random_box any_box(const indices& extents, bool is_input) {
    for (;;) {
      random_box box(extents, is_input);
      if (product(extents) == 0) box.span = box.first = 0;
      if (box.span * index_t{sizeof(T)} <= region_bytes - 1024) return box;
    }
  }

  /// Against either guard, or a few elements from the first.
  template <class T>
  placed<T> place(const random_box& box) {
    const guarded_pages& pages = regions_.at(used_++);
    auto* const region = pages.place<std::byte>(0, false);
    if (one_in(3)) return {region, pages.place<T>(box.span, true), box};
    return {region, reinterpret_cast<T*>(region + (one_in(2) ? 0 : random_between(1, 31) * alignof(T))), box};
  }

  template <class T, class In>
  placed<T> place_near(const random_box& box, const placed<In>& in) {
    if (!one_in(4)) return place<T>(box);
    const index_t bytes = box.span * sizeof(T);
    const index_t shift =
        one_in(2) ? random_between(-40, 40) : random_between(-bytes, in.box.span * sizeof(In));
    const index_t start = std::clamp<index_t>(reinterpret_cast<std::byte*>(in.lowest) - in.region + shift, 0,
                                              region_bytes - bytes);
    return {in.region, reinterpret_cast<T*>(in.region + start - start % alignof(T)), box};
  }

  template <class T>
  static placed<T> filled(placed<T> array) {
    auto* const bytes = reinterpret_cast<std::byte*>(array.lowest);
    const index_t size = array.box.span * sizeof(T);
    std::uint64_t state = random_engine()() | 1U;
    for (index_t k = 0; k < size; k += 8) {
      state = (state ^ (state >> 29U)) * 0xbf58476d1ce4e5b9U;
      std::memcpy(bytes + k, &state, std::min<index_t>(8, size - k));
    }
    return array;
  }

  std::array<guarded_pages, 5> regions_{guarded_pages(region_bytes - 1), guarded_pages(region_bytes - 1),
                                        guarded_pages(region_bytes - 1), guarded_pages(region_bytes - 1),
                                        guarded_pages(region_bytes - 1)};
  std::size_t used_ = 0;
};

class differential_test : public needs_device {
 protected:
  void SetUp() override {
    needs_device::SetUp();
    if (!IsSkipped() && SEETHRU_DEFAULT_SYCL && device_is_gpu())
      GTEST_SKIP() << "the device may not reach host pages";
  }

  /// Stops at the first failure. A long run takes several threads.
  static void for_cases(void (*check)(random_case&)) {
    const index_t first = setting("SEETHRU_SEED", 0);
    const index_t count = setting("SEETHRU_CASES", SEETHRU_DEFAULT_SYCL ? 25 : 250);
    std::atomic<index_t> next = first;
    const auto run = [&] {
      keeps_its_seed = true;
      random_case drawn;
      for (index_t seed = next++; seed < first + count && !HasFailure(); seed = next++) {
        SCOPED_TRACE("SEETHRU_CASES=1 SEETHRU_SEED=" + std::to_string(seed));
        drawn.start(seed);
        EXPECT_NO_THROW(check(drawn));
      }
    };
    std::vector<std::thread> threads(
        count < 1'000 ? 1 : std::clamp(std::thread::hardware_concurrency(), 1U, 12U));
    for (std::thread& thread : threads) thread = std::thread(run);
    for (std::thread& thread : threads) thread.join();
  }

 private:
  static index_t setting(const char* name, index_t otherwise) {
    const char* const text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    return text != nullptr ? std::stoll(text) : otherwise;
  }
};

}  // namespace tests
