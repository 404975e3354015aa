// Generates tokens with GPT-2. generate.py turns text into tokens and back, and engine.py writes the input.
#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <random>

#include "../command_line.hpp"
#include "model.hpp"
#include "replay.hpp"
#include "sampler.hpp"

namespace gpt2 {
namespace {

constexpr const char* usage = R"(usage: gpt2 tokens|logits|time < REQUEST
Prints each new token on a line, or the token and then the logits that it was chosen from, or the microseconds that
a token takes. engine.py writes the request. For text, use generate.py, or `make gpt2`.
)";

struct request {
  sizes of{};
  float epsilon = 0;
  sampling how{};
  unsigned seed = 0;
  std::vector<int> prompt;
};

// It is one line of numbers, which the weights follow.
request read_request(std::istream& in) {
  request asked;
  auto& [of, epsilon, how, seed, prompt] = asked;
  in >> of.layers >> of.heads >> of.width >> of.hidden >> of.vocabulary >> of.length >> epsilon;
  in >> how.top_k >> how.top_p >> how.temperature >> seed;
  for (int token = 0; in.get() == ' ' && in >> token;) prompt.push_back(token);
  if (!in || std::min({of.layers, of.heads, of.width, of.hidden, how.top_k}) < 1 ||
      of.width % of.heads != 0 || prompt.empty() || std::ssize(prompt) >= of.length)
    throw std::runtime_error("the input is not a request from engine.py");
  if (std::ranges::min(prompt) < 0 || std::ranges::max(prompt) >= of.vocabulary)
    throw std::runtime_error("the prompt has a token that is not in the model's vocabulary");
  return asked;
}

// They are the same with every standard library.
std::vector<float> random_draws(unsigned seed, st::index_t count) {
  std::mt19937 bits(seed);
  std::vector<float> draws(count);
  for (float& draw : draws) draw = static_cast<float>(bits() >> 8) / (1 << 24);
  return draws;
}

struct advance {
  SEETHRU_FN void operator()(int& position) const { ++position; }
};

void run(arguments words) {
  const std::string mode = words.size() == 1 ? words[0] : "";
  if (mode != "tokens" && mode != "logits" && mode != "time") throw usage_error("takes one of three words");
  const request asked = read_request(std::cin);
  const auto ex = replaying_executor();
  model network(ex, asked.of, asked.epsilon, read_weights(ex, std::cin, asked.of));
  sampler chooser(ex, asked.how);
  const auto draws = st::upload(ex, random_draws(asked.seed, asked.of.length));

  // A step reads `token`, and leaves the next one there.
  st::buffer<int> token(ex, 1);
  st::buffer<int> position(ex, 1);
  st::buffer<float> logits(ex, asked.of.vocabulary);
  const auto step = replay_of(ex, [&] {
    network.predict(token, position, logits);
    chooser.choose(logits, st::gather(draws, position), token);
    st::for_each(ex, position, advance{});
  });
  const auto generate = [&](const auto& on_new_token) {
    st::fill(ex, position, 0);
    for (st::index_t i = 0; i + 1 < asked.of.length; ++i) {
      if (i < std::ssize(asked.prompt)) st::fill(ex, token, asked.prompt[i]);
      step();
      if (i + 1 >= std::ssize(asked.prompt)) on_new_token();
    }
    ex.wait();
  };

  if (mode == "time") {
    std::vector<double> times(5);
    for (double& time : times) {
      const auto start = std::chrono::steady_clock::now();
      generate([] {});
      time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    std::cout << times[times.size() / 2] / static_cast<double>(asked.of.length - 1) << '\n';
    return;
  }
  generate([&] {
    std::cout << st::download(ex, token)[0];
    if (mode == "logits") {
      for (const float logit : st::download(ex, logits)) std::cout << ' ' << std::setprecision(9) << logit;
    }
    std::cout << '\n' << std::flush;
  });
}

}  // namespace
}  // namespace gpt2

int main(int argc, char** argv) { return run_program("gpt2", gpt2::usage, gpt2::run, argc, argv); }
