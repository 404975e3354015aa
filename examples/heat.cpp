// Solves the heat equation on a square plate, and draws the result. The stencil has no index arithmetic and
// no test for edges: it is a map over the patches of a padded array.
#include <seethru/seethru.hpp>

#include <climits>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <span>
#include <utility>

#include "command_line.hpp"
#include "output_file.hpp"
#include "picture.hpp"

namespace st = seethru;

namespace {

constexpr const char* usage = R"(usage: heat OUTPUT.png [SIDE [STEPS]]
Lets heat spread over a plate of SIDE x SIDE cells (default 256) for STEPS steps (default 2000), and draws it.
)";

using plate = st::dense_view<float, 2>;
using neighbourhood = st::patch<float, 3, 3>;

// The top edge is hot and the others are cold. They take no memory.
auto with_edges(plate cells) { return st::pad(st::pad(cells, {0, 1}, {1, 1}, 0.0f), {1, 0}, {0, 0}, 1.0f); }

// f(neighbourhood) for each cell. Nothing is computed until an algorithm reads it.
auto stencil(auto f, plate cells) { return st::map(f, st::patches<3, 3>(with_edges(cells))); }

SEETHRU_FN float laplacian(const neighbourhood& near) {
  return near(0, 1) + near(2, 1) + near(1, 0) + near(1, 2) - 4 * near(1, 1);
}

struct next_temperature {
  SEETHRU_FN float operator()(const neighbourhood& near) const {
    return near(1, 1) + 0.2f * laplacian(near);  // Unstable above 0.25.
  }
};

// Zero everywhere in the steady state.
struct imbalance {
  SEETHRU_FN float operator()(const neighbourhood& near) const {
    const float inflow = laplacian(near);
    return inflow < 0 ? -inflow : inflow;
  }
};

// From black at 0, through red and yellow, to white at 1.
struct glow {
  SEETHRU_FN static std::uint8_t ramp(float x) {
    return static_cast<std::uint8_t>(st::minimum{}(st::maximum{}(256 * x, 0.0f), 255.0f));
  }
  SEETHRU_FN st::array<std::uint8_t, 3> operator()(float temperature) const {
    return {{ramp(3 * temperature), ramp(3 * temperature - 1), ramp(3 * temperature - 2)}};
  }
};

// Cold, but for a hot square. `side` counts the edges too.
void start(st::default_executor ex, plate cells, int side) {
  st::fill(ex, cells, 0.0f);
  if (side >= 4) st::fill(ex, cells.box({side / 2 - 1, side / 4 - 1}, {side / 4, side / 4}), 1.0f);
}

void run(arguments words) {
  if (words.empty() || words.size() > 3) throw usage_error("takes one to three arguments");
  if (!words[0].ends_with(".png"))
    throw usage_error("the output comes first and must end in .png, but '" + words[0] + "' does not");
  const int side = words.size() > 1 ? parse_integer("SIDE", words[1], 3, 16384) : 256;
  const int steps = words.size() > 2 ? parse_integer("STEPS", words[2], 0, INT_MAX) : 2000;
  const output_file output(words[0]);

  const st::default_executor ex;
  const int inner = side - 2;
  st::buffer<float> one(ex, inner * inner);
  st::buffer<float> other(ex, inner * inner);
  plate now = st::view(one, inner, inner);
  plate next = st::view(other, inner, inner);
  start(ex, now, side);

  std::cout << "device  " << ex.device_name() << "\n\n      step      residual\n" << std::scientific;
  for (int step = 0, tenth = 0; tenth <= 10; ++tenth) {
    const std::int64_t pause = std::int64_t{steps} * tenth / 10;
    if (tenth > 0 && step == pause) continue;
    for (; step < pause; ++step) {
      st::copy(ex, stencil(next_temperature{}, now), next);
      std::swap(now, next);
    }
    const float residual = st::reduce(ex, stencil(imbalance{}, now), st::max);
    std::cout << std::setw(10) << step << std::setw(14) << residual << '\n' << std::flush;
  }

  const auto pixels = st::download(ex, st::map(glow{}, with_edges(now)));
  const auto png = encode_png(std::as_bytes(std::span(pixels)), side, side);
  output.write({std::as_bytes(std::span(png))});
}

}  // namespace

int main(int argc, char** argv) { return run_program("heat", usage, run, argc, argv); }
