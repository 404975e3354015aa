// Keeps each group's result in scratch memory, between a pass that reduces and one that transforms.
#pragma once

#include <seethru/backend/scratch.hpp>
#include <seethru/meta/maybe.hpp>
#include <seethru/platform/bytes.hpp>
#include <seethru/program/operand_traits.hpp>

namespace seethru::detail {

/// The output of the first pass, which gives each result to `output` too, and an input of the second.
template <class Result, class Output>
struct keeping_results {
  using value_type = Result;
  /// A result that needs its destructor says whether it is there. Others take no more than their own bytes.
  using stored = std::conditional_t<plain_bytes<Result>, raw<Result>, maybe<Result>>;

  stored* kept;
  Output output;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void operator()(index_t group, const Result& result) const {
    if constexpr (plain_bytes<Result>) {
      ::new (static_cast<void*>(kept + group)) Result(result);
    } else {
      kept[group].emplace(result);
    }
    output(group, result);
  }

  /// For prefetching.
  SEETHRU_INLINE leaf<memory<stored>> source() const { return {{kept}}; }

  SEETHRU_INLINE bool has([[maybe_unused]] index_t group) const {
    if constexpr (plain_bytes<Result>) {
      return true;
    } else {
      return static_cast<bool>(kept[group]);
    }
  }

  SEETHRU_INLINE const Result& operator[](index_t group) const {
    if constexpr (plain_bytes<Result>) {
      // Scratch is well aligned, so a result of several numbers can come in one load.
      constexpr int alignment = alignment_of(sizeof(Result));
      return *static_cast<const Result*>(__builtin_assume_aligned(kept + group, alignment));
    } else {
      return *kept[group];
    }
  }
};

/// Memory for `keeping_results`.
template <class Result, class Backend, class Output>
class kept_results {
  using keeper = keeping_results<Result, Output>;
  using stored = typename keeper::stored;

 public:
  kept_results(const Backend& backend, index_t groups, const Output& output)
      : objects_(backend, plain_bytes<Result> ? 0 : groups),
        bytes_(plain_bytes<Result> ? detail::scratch(backend, groups * sizeof(stored)) : owned_memory()),
        keeper_{plain_bytes<Result> ? reinterpret_cast<stored*>(bytes_.get()) : objects_.data(), output} {}

  const keeper& operator*() const { return keeper_; }

 private:
  scratch_array<stored> objects_;
  owned_memory bytes_;
  keeper keeper_;
};

}  // namespace seethru::detail
