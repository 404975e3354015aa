// Counts the lines, words and bytes of a file, and computes a checksum. Each is one fused pass over the text.
//
// The functions are objects, not SEETHRU_FN lambdas, because nvcc makes those slow on the host, and this
// program falls back to the CPU when it finds no device.
#include <seethru/seethru.hpp>

#include <chrono>
#include <cstdint>
#include <exception>
#include <iomanip>
#include <iostream>
#include <new>
#include <string>
#include <string_view>

#include "read_file.hpp"

namespace st = seethru;

namespace {

using text_view = st::dense_view<const std::uint8_t, 1>;

SEETHRU_FN bool is_space(std::uint8_t byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// Lines and bytes: a map and a sum.

struct is_newline {
  SEETHRU_FN bool operator()(std::uint8_t byte) const { return byte == '\n'; }
};

template <class Executor>
std::int64_t count_lines(Executor ex, text_view text) {
  return st::reduce(ex, st::map(is_newline{}, text), st::sum);
}

struct one_each {
  SEETHRU_FN bool operator()(std::uint8_t /*byte*/) const { return true; }
};

template <class Executor>
std::int64_t count_bytes(Executor ex, text_view text) {
  return st::reduce(ex, st::map(one_each{}, text), st::sum);
}

// Tokens, the runs of bytes between white space: the text beside itself, one byte apart.

struct starts_token {
  SEETHRU_FN bool operator()(std::uint8_t before, std::uint8_t byte) const {
    return is_space(before) && !is_space(byte);
  }
};

template <class Executor>
std::int64_t count_tokens(Executor ex, text_view text) {
  const st::index_t n = text.size();
  if (n == 0) return 0;
  const auto first = st::map(starts_token{}, st::repeat(std::uint8_t{' '}, 1), text.slice(0, 0, 1));
  const auto others = st::map(starts_token{}, text.slice(0, 0, n - 1), text.slice(0, 1, n));
  return st::reduce(ex, first, st::sum) + st::reduce(ex, others, st::sum);
}

// Words, the tokens that hold a printable ASCII character: an ordered fold. Other bytes neither start nor
// end a word, so no fixed window can tell where one starts. This is what GNU wc counts in the C locale up to
// coreutils 9.4; later versions count tokens.

enum class mark : std::uint8_t { none, space, printable };

// A stretch of text: its words, and the first and last marks in it.
struct stretch {
  std::int64_t words;
  mark first, last;
};

struct stretch_of_byte {
  SEETHRU_FN stretch operator()(std::uint8_t byte) const {
    if (byte > ' ' && byte <= '~') return {1, mark::printable, mark::printable};
    const mark kind = is_space(byte) ? mark::space : mark::none;
    return {0, kind, kind};
  }
};

struct join_stretches {
  SEETHRU_FN stretch operator()(stretch a, stretch b) const {
    const bool one_word_spans_both = a.last == mark::printable && b.first == mark::printable;
    return {a.words + b.words - (one_word_spans_both ? 1 : 0), a.first == mark::none ? b.first : a.first,
            b.last == mark::none ? a.last : b.last};
  }
};

template <class Executor>
std::int64_t count_words(Executor ex, text_view text) {
  return st::reduce(ex, st::map(stretch_of_byte{}, text), st::fold(join_stretches{})).words;
}

// The checksum: `sum = sum * 1099511628211 + byte + 1` for each byte in turn, from 0 and modulo 2^64.
// Steps of that form compose, so the serial loop is an ordered fold too.

struct step {
  std::uint64_t factor, term;
};

struct step_of_byte {
  SEETHRU_FN step operator()(std::uint8_t byte) const { return {1099511628211, byte + std::uint64_t{1}}; }
};

struct chain_steps {
  SEETHRU_FN step operator()(step a, step b) const {
    return {a.factor * b.factor, a.term * b.factor + b.term};
  }
};

template <class Executor>
std::uint64_t checksum(Executor ex, text_view text) {
  return st::reduce(ex, st::map(step_of_byte{}, text), st::fold(chain_steps{})).term;
}

// The report.

template <class Value>
void print_value(const char* label, Value value) {
  std::cout << std::left << std::setw(10) << label << std::right << std::setw(20) << value;
}

template <class Executor, class Pipeline>
void print_timed(const char* label, Pipeline pipeline, Executor ex, text_view text) {
  pipeline(ex, text);  // Loads the kernel and allocates its scratch memory.
  const auto start = std::chrono::steady_clock::now();
  const auto value = pipeline(ex, text);
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  const double rate = text.empty() ? 0 : static_cast<double>(text.size()) / time.count();
  print_value(label, value);
  std::cout << std::fixed << std::setprecision(2) << std::setw(10) << rate << " GB/s\n";
}

template <class Executor>
void report(Executor ex, text_view text) {
  std::cout << "back end  " << Executor::name << "\ndevice    " << ex.device_name() << "\n\n";
  print_timed("lines", count_lines<Executor>, ex, text);
  print_timed("words", count_words<Executor>, ex, text);
  print_timed("tokens", count_tokens<Executor>, ex, text);
  print_timed("checksum", checksum<Executor>, ex, text);
  print_value("bytes", count_bytes(ex, text));  // It looks at no byte, so a rate would mean nothing.
  std::cout << "\n\nRates are of a second, warm call. They leave out reading the file and uploading it.\n"
               "Tokens are runs between white space. Words are the tokens with a printable ASCII character.\n"
               "LC_ALL=C wc counts words up to GNU coreutils 9.4, and tokens from 9.5.\n";
}

void run(const std::string& path) {
  const auto bytes = read_file(path);
#if !SEETHRU_DEFAULT_CPU
  if (st::default_executor::available()) {
    const st::default_executor ex;
    const auto on_device = st::upload(ex, bytes);
    report(ex, st::view(on_device));
    return;
  }
  std::cerr << "demo: found no " << st::default_executor::name << " device, so running on the CPU\n";
#endif
  report(st::cpu_executor(), st::view(bytes));
}

}  // namespace

int main(int argc, char** argv) try {
  const bool wants_help = argc == 2 && std::string_view(argv[1]) == "--help";
  if (argc != 2 || wants_help) {
    (wants_help ? std::cout : std::cerr)
        << "usage: demo FILE\nCounts the lines, words and bytes of FILE, and computes a checksum.\n";
    return wants_help ? 0 : 2;
  }
  run(argv[1]);
  return 0;
} catch (const std::bad_alloc&) {
  std::cerr << "demo: '" << argv[1] << "' does not fit in memory\n";
  return 1;
} catch (const std::exception& failure) {
  std::cerr << "demo: " << failure.what() << '\n';
  return 1;
}
