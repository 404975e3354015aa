// Assertions and seeded test data. Nothing here needs a device.
#pragma once

#include <gtest/gtest.h>
#include <seethru/seethru.hpp>

#include <cstdint>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

namespace st = seethru;

namespace tests {

using st::index_t;
using ints = std::vector<int>;

/// True when `Actual` is `Expected`, const and references included.
template <class Actual, class Expected>
inline constexpr bool is = std::is_same_v<Actual, Expected>;

/// `{f(0), ..., f(n - 1)}`: the plain loop that results are compared with.
template <class T, class F>
std::vector<T> tabulate(index_t n, F f) {
  std::vector<T> values;
  values.reserve(n);
  for (index_t i = 0; i < n; ++i) values.push_back(static_cast<T>(f(i)));
  return values;
}

/// The first `n` elements of an iterator, read on the host.
template <class T = int, class Iterator>
std::vector<T> first_n(Iterator it, index_t n) {
  return tabulate<T>(n, [&](index_t i) { return static_cast<T>(*(it + i)); });
}

/// The elements of a view, read on the host.
template <class T = int, class View>
std::vector<T> elements(const View& view) {
  return first_n<T>(view.begin(), view.end() - view.begin());
}

/// Compares bit for bit, and names the first difference. `T` must have no padding.
template <class T>
testing::AssertionResult same(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " elements, expected " << expected.size();
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    if (std::memcmp(&actual[i], &expected[i], sizeof(T)) == 0) continue;
    auto failure = testing::AssertionFailure() << "element " << i << " of " << actual.size() << " differs";
    if constexpr (std::is_arithmetic_v<T>) failure << ": " << +actual[i] << ", expected " << +expected[i];
    return failure;
  }
  return testing::AssertionSuccess();
}

/// Passes when `call` throws an `st::error` whose message holds all of `words`.
inline testing::AssertionResult refuses(const std::function<void()>& call,
                                        std::initializer_list<const char*> words) {
  try {
    call();
  } catch (const st::error& error) {
    const std::string message = error.what();
    for (const char* word : words) {
      if (message.find(word) != std::string::npos) continue;
      return testing::AssertionFailure() << '"' << message << "\" does not mention \"" << word << '"';
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

/// For a thread that seeds `random_engine` itself.
inline thread_local bool keeps_its_seed = false;

/// Seeded afresh for each test, so that a test sees the same data alone as in a whole run.
inline std::mt19937_64& random_engine() {
  thread_local std::mt19937_64 engine;
  thread_local const testing::TestInfo* seeded_for = nullptr;
  if (keeps_its_seed) return engine;
  const testing::TestInfo* running = testing::UnitTest::GetInstance()->current_test_info();
  if (running != seeded_for) engine.seed(std::mt19937_64::default_seed);
  seeded_for = running;
  return engine;
}

/// A whole number in [low, high].
inline index_t random_between(index_t low, index_t high) {
  return std::uniform_int_distribution<index_t>(low, high)(random_engine());
}

/// `n` whole numbers in [low, high]. They are whole so that floating-point results are exact.
template <class T>
std::vector<T> random_values(index_t n, index_t low, index_t high) {
  auto& engine = random_engine();
  std::uniform_int_distribution<index_t> distribution(low, high);
  return tabulate<T>(n, [&](index_t) { return distribution(engine); });
}

/// `n` objects whose bytes are random.
template <class T>
std::vector<T> random_objects(index_t n) {
  std::vector<T> objects(n);
  const auto words = random_values<std::uint32_t>(n * sizeof(T) / 4 + 1, 0, UINT32_MAX);
  if (n > 0) std::memcpy(static_cast<void*>(objects.data()), words.data(), n * sizeof(T));
  return objects;
}

}  // namespace tests
