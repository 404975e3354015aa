// Reducers made from a user's operator.
#pragma once

#include <seethru/reducer/reducer.hpp>

namespace seethru {
namespace detail {

template <class Op, class Partial, class T>
consteval bool check_fold() {
  constexpr bool fits =
      std::constructible_from<Partial, const T&> && std::is_invocable_v<Op&, const Partial&, const Partial&>;
  static_assert(fits,
                "seethru: fold's op must combine two partial results, and elements must convert to one; "
                "work on each element belongs in map");
  return fits;
}

template <class Op>
struct bare_fold : reducer_base {
  held<Op> op;

  template <class T, class Site>
  struct operation : joining<Op, Site, false, T> {
    static T empty() {
      if constexpr (std::default_initializable<T>) {
        return T{};
      } else {
        fail("fold: there are no elements, and their type has no default value; use fold(init, op)");
      }
    }
  };

  template <class T, class Site>
  auto bind() const {
    if constexpr (check_fold<Op, T, T>()) {
      return operation<T, Site>{{{op}}};
    } else {
      return refused_operation<T>{};
    }
  }
};

template <class Init, class Op, bool Commutes>
struct seeded_fold : reducer_base {
  Init init;
  held<Op> op;

  template <class Result, class Site>
  struct operation : joining<Op, Site, Commutes, Result> {
    Result init;

    SEETHRU_INLINE Result finish(const Result& total, index_t /*count*/) const {
      return this->combine(init, total);
    }
    Result empty() const { return init; }
  };

  template <class T, class Site>
  auto bind() const {
    static_assert(shows_result_type<Op>::value && std::is_invocable_v<Op&, const Init&, const T&>,
                  "seethru: fold's op cannot take init and an element; convert the elements with map");
    using result = value_t<std::invoke_result_t<Op&, const Init&, const T&>>;
    if constexpr (check_fold<Op, result, T>()) {
      return operation<result, Site>{{{op}}, static_cast<result>(init)};
    } else {
      return refused_operation<result>{};
    }
  }
};

}  // namespace detail

/// `op` combines two partial results and must be associative. Operands keep their order, and `init` comes
/// first.
template <std::copy_constructible Init, std::copy_constructible Op>
detail::seeded_fold<Init, Op, false> fold(Init init, Op op) {
  return {{}, init, detail::held<Op>(op)};
}

template <std::copy_constructible Op>
detail::bare_fold<Op> fold(Op op) {
  return {{}, detail::held<Op>(op)};
}

/// `fold`, with the promise that `op` commutes.
template <std::copy_constructible Init, std::copy_constructible Op>
detail::seeded_fold<Init, Op, true> unordered_fold(Init init, Op op) {
  return {{}, init, detail::held<Op>(op)};
}

}  // namespace seethru
