// A call of each kind among system macros, and on elements whose namespace has a rival for each of the
// library's names. It is built without exceptions, so it must end by printing an error and aborting.
// clang-format off
#include <sys/param.h>
#include <sys/sysmacros.h>
#include <termios.h>
#ifdef SYCL_LANGUAGE_VERSION
#include <sycl/sycl.hpp>  // which cannot bear these macros itself
#endif
// As <complex.h> and X11 have them.
#define I _Complex_I
#define Status int  // NOLINT(*-identifier-naming)
#define Bool int    // NOLINT(*-identifier-naming)
#define Success 0   // NOLINT(*-identifier-naming)
#define None 0L     // NOLINT(*-identifier-naming)

#include <seethru/seethru.hpp>
// clang-format on

#include <cstdio>

#if __has_include("rival_names.hpp")
#include "rival_names.hpp"
#endif

namespace st = seethru;

// NOLINTBEGIN(misc-use-internal-linkage): these must share a namespace with the rivals.
namespace user {

struct amount {
  int cents;

  SEETHRU_FN amount operator+(amount other) const { return {cents + other.cents}; }
  SEETHRU_FN bool operator<(amount other) const { return cents < other.cents; }
  SEETHRU_FN bool operator==(amount other) const { return cents == other.cents; }
  void operator&() const = delete;  // NOLINT(*-runtime-operator)
};

struct from_position {
  SEETHRU_FN amount operator()(st::index_t i) const { return {static_cast<int>(i)}; }
};

struct is_odd {
  SEETHRU_FN bool operator()(amount x) const { return x.cents % 2 != 0; }
};

struct add_one {
  SEETHRU_FN void operator()(amount& x) const { ++x.cents; }
};

struct add_to {
  SEETHRU_FN void operator()(amount& x, amount more) const { x = x + more; }
};

}  // namespace user
// NOLINTEND(misc-use-internal-linkage)

int main() {  // NOLINT(*-exception-escape)
  const st::default_executor ex;
  st::buffer<user::amount> a(ex, 6);
  st::buffer<user::amount> b(ex, 6);
  const auto matrix = st::view(a, 2, 3);
  const auto offsets = st::upload(ex, {0, 2, 6});
  const auto two = st::view(b.data(), 2);

  st::transform(ex, st::iota(6), a, user::from_position{});
  st::for_each(ex, a, user::add_one{});
  st::copy(ex, matrix.transpose().reshape(6), b);
  st::copy(ex, st::gather(b, offsets).slice(0, 0, 2), st::gather(b, st::view(offsets.data(), 2).flip(0)));
  st::copy(ex, st::zip(a, b), st::zip(st::masked(b, st::map(user::is_odd{}, a)), st::discard));
  st::reduce_into(ex, st::along(matrix, 1), two);
  st::reduce_into(ex, st::segments(a, offsets), two, st::max);
  st::inclusive_scan(ex, st::along(matrix, 0), b);
  st::exclusive_scan(ex, st::runs(a, a), b);
  st::reduce_by_key(ex, a, a, st::discard, b);
  st::partition(ex, a, st::map(user::is_odd{}, a), b, st::discard);
  st::copy(ex, st::patches<1, 2>(st::pad(matrix, {0, 1}, {0, 0})), st::discard);
  st::copy(ex, st::take(st::concat(0, a, a), offsets), st::roll(st::view(b.data() + 3, 3), 1, 0));
  st::reduce_into(ex, st::along(st::windows(a, {5}), 1), st::discard);
  st::transform_groups(ex, st::along(matrix, 1), b, two, st::where(user::is_odd{}, st::max), st::plus{});
  st::transform_groups(ex, st::segments(a, offsets), b, st::then(st::sum, st::identity{}), st::plus{});
  st::sort(ex, st::segments(a, offsets), b,
           st::together(st::on(user::is_odd{}, st::descending), st::ascending));
  st::sort_by_key(ex, st::along(matrix, 0), matrix, b, st::discard,
                  st::on(&user::amount::cents, st::ascending));
  st::top_k(ex, a, 2, two, st::discard);
  st::kth(ex, st::along(matrix, 1), 0, two, st::on(&user::amount::cents, st::descending));
  st::merge(ex, a, a, st::discard);
  st::lower_bound(ex, a, b, st::discard);
  st::reduce_into(ex, st::by_index(a, st::iota(6), 2), two);
  st::update_groups(ex, st::by_index(matrix, st::iota(2), 2), b, st::max, user::add_to{});
  st::bucket(ex, a, st::iota(6), b, st::map_output(two, user::from_position{}));
  st::expand(ex, two, offsets, b);
  st::copy(ex, st::map(st::spread(st::maximum{}), st::zip(a, a)), b);
  st::histogram(ex, st::map(&user::amount::cents, a), 0, 7, st::discard);
  const auto [total, highest] = st::reduce(ex, a, st::together(st::sum, st::argmax));

  const auto pairs =
      st::make_zip_iterator(st::make_reverse_iterator(a.end()), st::make_strided_iterator(b.begin(), 1));
  const auto last = st::get<0>(st::download(ex, st::view(pairs, pairs + 6))[0]);
  // NOLINTNEXTLINE(*-vararg)
  static_cast<void>(std::fprintf(stderr, "%d %d %d %d\n", total.cents, highest.value.cents, last.cents,
                                 static_cast<int>(st::select_if(ex, a, user::is_odd{}, b))));
  st::copy(ex, a, two);
}
