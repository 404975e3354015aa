// Turns PNG and JPEG files into the batch that a vision model takes. After any filters, one fused copy a
// picture crops it, normalises it and moves its channels first.
#include <seethru/seethru.hpp>

#include <algorithm>
#include <bit>
#include <climits>
#include <cstdint>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "filters.hpp"
#include "output_file.hpp"
#include "picture.hpp"

namespace st = seethru;

namespace {

constexpr const char* usage = R"(usage: image_batch [--size N] [--filter blur|edges]... OUTPUT.npy PICTURE...
Saves the centres of PNG and JPEG files as one normalised float32 array: picture, channel, row, column.
Each centre is N x N, or by default has the least height and the least width among the pictures.
Filters are applied to each whole picture first, in the order given.
)";

using batch_view = st::dense_view<float, 4>;
using filter = void (*)(st::default_executor, samples_view);

struct normalise {
  SEETHRU_FN float operator()(std::uint16_t sample, float mean, float deviation) const {
    return (static_cast<float>(sample) / 65535 - mean) / deviation;
  }
};

void fill_batch(st::default_executor ex, const std::vector<picture>& pictures,
                const std::vector<filter>& filters, batch_view batch) {
  const auto mean = st::upload(ex, {0.485f, 0.456f, 0.406f});  // ImageNet's
  const auto deviation = st::upload(ex, {0.229f, 0.224f, 0.225f});
  const st::index_t height = batch.extent(2);
  const st::index_t width = batch.extent(3);

  for (st::index_t i = 0; const picture& next : pictures) {
    auto samples = st::upload(ex, next.samples);
    const samples_view whole = st::view(samples, next.height, next.width, 3);
    for (const filter apply : filters) apply(ex, whole);
    const auto centre =
        whole.box({(next.height - height) / 2, (next.width - width) / 2, 0}, {height, width, 3});
    st::copy(ex, st::map(normalise{}, centre, mean, deviation).permute(2, 0, 1), batch.index(0, i++));
  }
}

std::vector<float> channel_means(st::default_executor ex, batch_view batch) {
  st::buffer<float> means(ex, 3);
  st::reduce_into(ex, st::along(batch, 0, 2, 3), means, st::mean);
  return st::download(ex, means);
}

st::shape<4> batch_shape(const std::vector<picture>& pictures, std::optional<int> size) {
  int height = size.value_or(INT_MAX);
  int width = height;
  for (const picture& next : pictures) {
    if (size && std::min(next.height, next.width) < *size)
      throw std::runtime_error("'" + next.path + "' is " + std::to_string(next.width) + " wide and " +
                               std::to_string(next.height) + " high, too small for --size " +
                               std::to_string(*size));
    height = std::min(height, next.height);
    width = std::min(width, next.width);
  }
  return {pictures.size(), 3, height, width};
}

std::string as_tuple(const st::shape<4>& shape) {
  std::ostringstream text;
  text << '(' << shape[0] << ", " << shape[1] << ", " << shape[2] << ", " << shape[3] << ')';
  return text.str();
}

// NumPy's format 1.0: a signature, the length of the rest (118), and a dictionary padded to that length.
std::string npy_header(const st::shape<4>& shape) {
  static_assert(std::endian::native == std::endian::little);
  std::string header("\x93NUMPY\x01\x00\x76\x00", 10);
  header += "{'descr': '<f4', 'fortran_order': False, 'shape': " + as_tuple(shape) + "}";
  header.resize(127, ' ');
  return header + '\n';
}

// With the output forgotten, `image_batch *.png` must not overwrite the first picture.
void protect_inputs(const std::string& output, arguments inputs) {
  if (!output.ends_with(".npy"))
    throw usage_error("the output comes first and must end in .npy, but '" + output + "' does not");
  std::error_code missing;
  const auto same = std::ranges::find_if(
      inputs, [&](const std::string& input) { return std::filesystem::equivalent(output, input, missing); });
  if (same != inputs.end())
    throw std::runtime_error("cannot write '" + output + "': it is the input '" + *same + "'");
}

filter filter_named(const std::string& name) {
  if (name == "blur") return apply_filter<binomial_blur>;
  if (name == "edges") return apply_filter<edge_strength>;
  throw usage_error("--filter must be blur or edges, not '" + name + "'");
}

void run(arguments words) {
  std::optional<int> size;
  std::vector<filter> filters;
  for (; words.size() >= 2 && (words[0] == "--size" || words[0] == "--filter"); words = words.subspan(2)) {
    if (words[0] == "--size") size = parse_integer("--size", words[1], 1, 1 << 24);
    if (words[0] == "--filter") filters.push_back(filter_named(words[1]));
  }
  if (words.size() < 2) throw usage_error("needs an output and at least one picture");
  const arguments inputs = words.subspan(1);
  protect_inputs(words[0], inputs);
  const output_file output(words[0]);

  std::vector<picture> pictures;
  for (const std::string& path : inputs) pictures.push_back(read_picture(path));
  const st::shape<4> shape = batch_shape(pictures, size);

  const st::default_executor ex;
  st::buffer<float> memory(ex, shape[0] * shape[1] * shape[2] * shape[3]);
  const batch_view batch = st::view(memory, shape);
  fill_batch(ex, pictures, filters, batch);
  const auto means = channel_means(ex, batch);

  const auto header = npy_header(shape);
  const auto values = st::download(ex, batch);
  output.write({std::as_bytes(std::span(header)), std::as_bytes(std::span(values))});
  std::cout << "device  " << ex.device_name() << "\nshape   " << as_tuple(shape) << "\nmeans   " << std::fixed
            << std::setprecision(5) << means[0] << ' ' << means[1] << ' ' << means[2] << '\n';
}

}  // namespace

int main(int argc, char** argv) { return run_program("image_batch", usage, run, argc, argv); }
