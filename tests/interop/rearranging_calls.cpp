// What rearranging_test.py calls. Each function copies a view of `in`, which has rank 3, to `out`.
#include <seethru/interop/dlpack.hpp>
#include <seethru/seethru.hpp>

#include "message_of.hpp"

namespace st = seethru;

namespace {

using tensor = const DLManagedTensorVersioned*;

/// `make(in, the other tensor's integers)` gives the view.
template <int Rank, class Make>
const char* copy_view(tensor in, tensor integers, tensor out, const Make& make) {
  return message_of([&] {
    const auto made =
        make(st::from_dlpack<const std::uint8_t, 3>(in), st::from_dlpack<const st::index_t, Rank>(integers));
    const auto to = st::from_dlpack<std::uint8_t, decltype(made)::rank>(out);
    if (made.shape() != to.shape()) throw st::error("the shapes differ");
    st::copy(st::cpu_executor{}, made, to);
  });
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage)
/// The integers are the padding before and after, and a border or else a value from 4 on.
extern "C" const char* pad(tensor in, tensor integers, tensor out) {
  const st::index_t kind = st::from_dlpack<const st::index_t, 1>(integers)[6];
  const auto with = [&](auto filling) {
    return copy_view<1>(in, integers, out, [&](auto v, auto n) {
      return st::pad(v, n.slice(0, 0, 3), n.slice(0, 3, 6), filling);
    });
  };
  return kind < 4 ? with(static_cast<st::border>(kind)) : with(kind);
}

extern "C" const char* windows(tensor in, tensor integers, tensor out) {
  return copy_view<1>(in, integers, out,
                      [](auto v, auto n) { return st::windows(v, {n[0], n[1]}, {n[2], n[3]}); });
}

extern "C" const char* patch_corners(tensor in, tensor integers, tensor out) {
  return copy_view<1>(in, integers, out, [](auto v, auto n) {
    return st::map([=](const auto& patch) { return patch(n[0], n[1]); }, st::patches<2, 3>(v));
  });
}

extern "C" const char* roll(tensor in, tensor integers, tensor out) {
  return copy_view<1>(in, integers, out, [](auto v, auto n) { return st::roll(v, n[0], n[1]); });
}

extern "C" const char* concat_with_flip(tensor in, tensor integers, tensor out) {
  return copy_view<1>(in, integers, out,
                      [](auto v, auto n) { return st::concat(n[0], v, v.flip(0).slice(n[0], 0, n[1])); });
}

extern "C" const char* take_on_axis_1(tensor in, tensor integers, tensor out) {
  return copy_view<2>(in, integers, out, [](auto v, auto chosen) { return st::take(v, chosen, 1); });
}

extern "C" const char* take_along_axis_1(tensor in, tensor integers, tensor out) {
  return copy_view<3>(in, integers, out, [](auto v, auto chosen) { return st::take_along(v, chosen, 1); });
}

extern "C" const char* unpack_bits(tensor in, tensor integers, tensor out) {
  return copy_view<1>(in, integers, out, [](auto v, auto /*none*/) { return st::unpack_bits(v); });
}

extern "C" const char* pack_bits(tensor in, tensor integers, tensor out) {
  return copy_view<1>(in, integers, out, [](auto v, auto /*none*/) { return st::pack_bits(v); });
}
// NOLINTEND(misc-use-internal-linkage)
