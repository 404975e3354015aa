// CUB's spellings of the flat jobs that write arrays.
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_for.cuh>
#include <cub/device/device_transform.cuh>
#include <cub/version.cuh>

#include <cstdint>

#include "flat/cub/peer.hpp"

namespace bench::flat::peer {
namespace {

// DeviceTransform fetches the inputs that are plain pointers in bulk.
template <class Out, class F, class... In>
launcher transform(index_t n, Out out, F f, In... in) {
  return [=] {
    device::check(cub::DeviceTransform::Transform(cuda::std::make_tuple(in...), out, n, f, device::queue()));
  };
}

struct by_value {
  template <class T>
  BENCH_FN T operator()(T value) const {
    return value;
  }
};

template <class In, class Out>
launcher copy(In in, index_t n, Out out) {
  return transform(n, out, by_value{}, in);
}

template <class In, class F>
launcher for_each(In in, index_t n, F f) {
  return [=] { device::check(cub::DeviceFor::ForEachN(in, n, f, device::queue())); };
}

// Copies into a zip.

struct sum_and_difference {
  BENCH_FN thrust::tuple<half, half> operator()(half a, half b) const { return {a + b, a - b}; }
};

struct word_sum_and_difference {
  template <class Word>
  BENCH_FN thrust::tuple<Word, Word> operator()(Word word_a, Word word_b) const {
    const auto a = unpack<__half2>(word_a);
    const auto b = unpack<__half2>(word_b);
    lanes<__half2, Word> sums;
    lanes<__half2, Word> differences;
    for (int k = 0; k < lane_count<__half2, Word>; ++k) {
      sums[k] = a[k] + b[k];
      differences[k] = a[k] - b[k];
    }
    return {pack<Word>(sums), pack<Word>(differences)};
  }
};

template <class Word>
launcher zip_to_zip_by_words(const zip_to_zip_f16& job) {
  const auto out = thrust::make_zip_iterator(as_words<Word>(job.sums), as_words<Word>(job.differences));
  return transform(job.n / lane_count<half, Word>, out, word_sum_and_difference{}, as_words<Word>(job.a),
                   as_words<Word>(job.b));
}

struct drop_alpha {
  BENCH_FN thrust::tuple<std::uint8_t, std::uint8_t, std::uint8_t> operator()(pixel rgba) const {
    return {rgba.red, rgba.green, rgba.blue};
  }
};

struct split_four_pixels {
  BENCH_FN thrust::tuple<uchar4, uchar4, uchar4> operator()(uint4 word) const {
    const auto p = unpack<pixel>(word);
    return {uchar4{p[0].red, p[1].red, p[2].red, p[3].red},
            uchar4{p[0].green, p[1].green, p[2].green, p[3].green},
            uchar4{p[0].blue, p[1].blue, p[2].blue, p[3].blue}};
  }
};

void add_zip_outputs() {
  add_usual<zip_to_zip_f16>("zip to zip", [](const zip_to_zip_f16& job) {
    return transform(job.n, thrust::make_zip_iterator(job.sums, job.differences),
                     on_pair<sum_and_difference>{}, thrust::make_zip_iterator(job.a, job.b));
  });
  add_unwrapped<zip_to_zip_f16>("pointers to a zip", [](const zip_to_zip_f16& job) {
    return transform(job.n, thrust::make_zip_iterator(job.sums, job.differences), sum_and_difference{}, job.a,
                     job.b);
  });
  add_unwrapped<zip_to_zip_f16>("4-byte words", zip_to_zip_by_words<std::uint32_t>);
  add_unwrapped<zip_to_zip_f16>("16-byte words", zip_to_zip_by_words<uint4>);
  add_usual<pick_u8>("transform to a zip", [](const pick_u8& job) {
    return transform(job.n, thrust::make_zip_iterator(job.red, job.green, job.blue), drop_alpha{},
                     job.pixels);
  });
  add_unwrapped<pick_u8>("16-byte words", [](const pick_u8& job) {
    const auto planes = thrust::make_zip_iterator(as_words<uchar4>(job.red), as_words<uchar4>(job.green),
                                                  as_words<uchar4>(job.blue));
    return transform(job.n / 4, planes, split_four_pixels{}, as_words<uint4>(job.pixels));
  });
}

// One array to another.

struct reverse_bytes {
  BENCH_FN uint4 operator()(uint4 word) const {
    const auto forward = unpack<std::uint8_t>(word);
    lanes<std::uint8_t, uint4> backward;
    for (int k = 0; k < 16; ++k) backward[k] = forward[15 - k];
    return pack<uint4>(backward);
  }
};

template <class In, class Out, class OutWord, class F>
struct on_each_lane {
  template <class InWord>
  BENCH_FN OutWord operator()(InWord word) const {
    const auto in = unpack<In>(word);
    lanes<Out, OutWord> out;
    for (int k = 0; k < lane_count<Out, OutWord>; ++k) out[k] = F{}(in[k]);
    return pack<OutWord>(out);
  }
};

template <class Job, class F, class In, class InWord, class Out, class OutWord>
void add_conversion() {
  add_usual<Job>("transform", [](const Job& job) {
    return copy(thrust::make_transform_iterator(job.in, F{}), job.n, job.out);
  });
  add_unwrapped<Job>("pointers", [](const Job& job) { return transform(job.n, job.out, F{}, job.in); });
  add_unwrapped<Job>("words", [](const Job& job) {
    return transform(job.n / lane_count<In, InWord>, as_words<OutWord>(job.out),
                     on_each_lane<In, Out, OutWord, F>{}, as_words<InWord>(job.in));
  });
}

void add_array_to_array() {
  add_usual<reverse_u8>("reverse", [](const reverse_u8& job) {
    return copy(thrust::make_reverse_iterator(job.in + job.n), job.n, job.out);
  });
  add_unwrapped<reverse_u8>("16-byte words read backward", [](const reverse_u8& job) {
    return transform(job.n / 16, as_words<uint4>(job.out), reverse_bytes{},
                     thrust::make_reverse_iterator(as_words<uint4>(job.in + job.n)));
  });
  add_unwrapped<reverse_u8>("16-byte words written backward", [](const reverse_u8& job) {
    return transform(job.n / 16, thrust::make_reverse_iterator(as_words<uint4>(job.out + job.n)),
                     reverse_bytes{}, as_words<uint4>(job.in));
  });
  add_conversion<widen_u8_f32, byte_to_fraction, std::uint8_t, std::uint32_t, float, uint4>();
  add_conversion<narrow_f32_u8, fraction_to_byte, float, uint4, std::uint8_t, std::uint32_t>();
  add_usual<copy_12_bytes>("pointers", [](const copy_12_bytes& job) { return copy(job.in, job.n, job.out); });
  add_unwrapped<copy_12_bytes>("16-byte words", [](const copy_12_bytes& job) {
    return copy(as_words<uint4>(job.in), job.n / 4 * 3, as_words<uint4>(job.out));
  });
}

// Updates of one array.

struct store_four {
  float value;

  BENCH_FN void operator()(float4& word) const { word = {value, value, value, value}; }
};

struct store_if_flagged {
  template <class Triple>
  BENCH_FN void operator()(Triple in_flag_out) const {
    if (thrust::get<1>(in_flag_out) != 0) thrust::get<2>(in_flag_out) = thrust::get<0>(in_flag_out);
  }
};

#if CUB_VERSION >= 300200
struct is_flagged {
  BENCH_FN bool operator()(float /*value*/, std::uint8_t flag) const { return flag != 0; }
};

struct without_flag {
  BENCH_FN float operator()(float value, std::uint8_t /*flag*/) const { return value; }
};
#endif

void add_updates() {
  add_usual<axpy_f32>("zip", [](const axpy_f32& job) {
    return transform(job.n, job.y, on_pair<scaled_sum>{{job.a}}, thrust::make_zip_iterator(job.x, job.y));
  });
  add_unwrapped<axpy_f32>("pointers", [](const axpy_f32& job) {
    return transform(job.n, job.y, scaled_sum{job.a}, job.x, job.y);
  });
  add_usual<fill_f32>("constant", [](const fill_f32& job) {
    return copy(thrust::make_constant_iterator(job.value), job.n, job.out);
  });
  add_unwrapped<fill_f32>("ForEachN over 16-byte words", [](const fill_f32& job) {
    return for_each(as_words<float4>(job.out), job.n / 4, store_four{job.value});
  });
  add_usual<for_each_u32>(
      "ForEachN", [](const for_each_u32& job) { return for_each(job.states, job.n, advance_state{}); });
  add_unwrapped<for_each_u32>("Transform in place", [](const for_each_u32& job) {
    return transform(job.n, job.states, next_state{}, job.states);
  });
  add_usual<masked_write_f32>("ForEachN over a zip", [](const masked_write_f32& job) {
    return for_each(thrust::make_zip_iterator(job.in, job.flags, job.out), job.n, store_if_flagged{});
  });
#if CUB_VERSION >= 300200
  add_unwrapped<fill_f32>("Fill", [](const fill_f32& job) {
    return [=] { device::check(cub::DeviceTransform::Fill(job.out, job.n, job.value, device::queue())); };
  });
  add_unwrapped<masked_write_f32>("TransformIf", [](const masked_write_f32& job) {
    return [=] {
      device::check(cub::DeviceTransform::TransformIf(cuda::std::make_tuple(job.in, job.flags), job.out,
                                                      job.n, is_flagged{}, without_flag{}, device::queue()));
    };
  });
#endif
}

void add_all() {
  add_zip_outputs();
  add_array_to_array();
  add_updates();
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::flat::peer
