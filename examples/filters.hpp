// A blur and an edge filter, each of which is one copy of a map over patches.
#pragma once

#include <seethru/seethru.hpp>

#include <cstdint>

// Rows, columns and channels.
using samples_view = seethru::dense_view<std::uint16_t, 3>;

// Close to a Gaussian with a deviation of one pixel.
struct binomial_blur {
  static constexpr int side = 5;

  SEETHRU_FN std::uint16_t operator()(const seethru::patch<std::uint16_t, side, side, 1>& near) const {
    const auto weighted = [](auto at) { return at(0) + 4 * at(1) + 6 * at(2) + 4 * at(3) + at(4); };
    const int total = weighted([&](int y) { return weighted([&](int x) { return near(y, x, 0); }); });
    return static_cast<std::uint16_t>((total + 128) / 256);
  }
};

// Sobel's, scaled so that a step from black to white gives white.
struct edge_strength {
  static constexpr int side = 3;

  SEETHRU_FN std::uint16_t operator()(const seethru::patch<std::uint16_t, side, side, 1>& near) const {
    const auto change = [](auto at) {
      const int total = at(0, 2) - at(0, 0) + 2 * (at(1, 2) - at(1, 0)) + at(2, 2) - at(2, 0);
      return total < 0 ? -total : total;
    };
    const int across = change([&](int y, int x) { return near(y, x, 0); });
    const int down = change([&](int x, int y) { return near(y, x, 0); });
    return static_cast<std::uint16_t>(seethru::minimum{}((across + down) / 4, 65535));
  }
};

// Each channel is filtered apart, and the picture's outermost pixels repeat. It may work in place, since the
// library sees the overlap.
template <class Filter>
void apply_filter(seethru::default_executor ex, samples_view picture) {
  constexpr int side = Filter::side;
  const seethru::shape margins{side / 2, side / 2, 0};
  const auto padded = seethru::pad(picture, margins, margins, seethru::border::clamp);
  seethru::copy(ex, seethru::map(Filter{}, seethru::patches<side, side, 1>(padded)), picture);
}
