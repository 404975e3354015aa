// PageRank on a made-up graph whose in-degrees follow a power law. Its links are bucketed by their target.
// Each step is then a gather fused into a sum over segments, which a few huge segments do not slow.
#include <seethru/seethru.hpp>

#include <cstdint>
#include <iomanip>
#include <iostream>

#include "command_line.hpp"

namespace st = seethru;

namespace {

constexpr const char* usage = R"(usage: pagerank [PAGES [STEPS]]
Ranks PAGES pages (default 1000000) of a random graph in STEPS steps (default 20), and prints the best five.
)";

constexpr float damping = 0.85f;
constexpr int links_per_page = 8;

SEETHRU_FN std::uint32_t scrambled(st::index_t number) {
  const std::uint64_t bits = static_cast<std::uint64_t>(number + 1) * 0x9e3779b97f4a7c15;
  return static_cast<std::uint32_t>(((bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15) >> 32);
}

// A few pages get most links, since the cube of a uniform fraction is mostly small.
struct target_of_link {
  std::uint32_t pages;
  SEETHRU_FN int operator()(st::index_t link) const {
    const std::uint64_t fraction = scrambled(link);
    const std::uint64_t cube = (fraction * fraction >> 32) * fraction >> 32;
    return static_cast<int>(scrambled(static_cast<st::index_t>(cube * pages >> 32)) % pages);
  }
};

struct source_of_link {
  std::uint32_t pages;
  SEETHRU_FN int operator()(st::index_t link) const { return static_cast<int>(scrambled(~link - 1) % pages); }
};

struct share_of {
  SEETHRU_FN float operator()(float rank, int links) const {
    return links > 0 ? rank / static_cast<float>(links) : 0;
  }
};

struct rank_if_dead_end {
  SEETHRU_FN float operator()(float rank, int links) const { return links > 0 ? 0 : rank; }
};

struct damped {
  float from_jumps;
  SEETHRU_FN float operator()(float from_links) const { return from_jumps + damping * from_links; }
};

void run(arguments words) {
  if (words.size() > 2) throw usage_error("takes at most two arguments");
  const int pages = !words.empty() ? parse_integer("PAGES", words[0], 5, 100'000'000) : 1'000'000;
  const int steps = words.size() > 1 ? parse_integer("STEPS", words[1], 0, 100'000) : 20;
  const st::default_executor ex;

  // The graph comes as a list of links, in no order.
  const st::index_t links = st::index_t{links_per_page} * pages;
  const auto from = st::map(source_of_link{static_cast<std::uint32_t>(pages)}, st::iota(links));
  const auto to = st::map(target_of_link{static_cast<std::uint32_t>(pages)}, st::iota(links));

  // Compressed rows: the links to page k come from sources[offsets[k]] up to sources[offsets[k + 1]].
  st::buffer<int> sources(ex, links);
  st::buffer<st::index_t> offsets(ex, pages + 1);
  st::bucket(ex, from, to, sources, offsets);
  st::buffer<int> links_from(ex, pages);
  st::histogram(ex, sources, 0, pages, links_from);

  st::buffer<float> ranks(ex, pages);
  st::buffer<float> shares(ex, pages);
  st::fill(ex, ranks, 1 / static_cast<float>(pages));
  for (int step = 0; step < steps; ++step) {
    const float stranded = st::reduce(ex, st::map(rank_if_dead_end{}, ranks, links_from));
    const damped next_rank{(1 - damping + damping * stranded) / static_cast<float>(pages)};
    st::copy(ex, st::map(share_of{}, ranks, links_from), shares);
    st::reduce_into(ex, st::segments(st::gather(shares, sources), offsets), st::map_output(ranks, next_rank));
  }

  std::cout << "device  " << ex.device_name() << "\nlinks   " << links << "\n\n      page          rank\n";
  for (int place = 0; place < 5; ++place) {
    const auto [page, rank] = st::reduce(ex, ranks, st::argmax);
    std::cout << std::setw(10) << page << std::setw(14) << std::scientific << rank << '\n';
    st::fill(ex, st::view(ranks.data() + page, 1), -1.0f);
  }
}

}  // namespace

int main(int argc, char** argv) { return run_program("pagerank", usage, run, argc, argv); }
