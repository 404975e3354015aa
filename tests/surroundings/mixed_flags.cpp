// Compiled twice, with and without FIRST. The first object has no OpenMP, assertions or exceptions, and is
// linked first, so that its copies of inline functions are the ones that the linker meets first.
#include <seethru/seethru.hpp>

#include <cstdio>
#include <thread>
#include <vector>

namespace st = seethru;

// Not in an unnamed namespace: both objects must instantiate the same templates.
struct note_thread {  // NOLINT(misc-use-internal-linkage)
  void operator()(std::thread::id& slot) const { slot = std::this_thread::get_id(); }
};

namespace {

bool uses_two_threads(const st::cpu_executor& ex) {
  std::vector<std::thread::id> threads(1 << 20);
  st::for_each(ex, threads, note_thread{});
  return threads.front() != threads.back() && ex.threads() == 2;
}

int look_up(int index) {
  const int data[] = {1, 2, 3};
  return static_cast<int>(
      st::reduce(st::cpu_executor{}, st::gather(st::view(data).slice(0, 0, 2), st::view(&index, 1))));
}

int rearrange() {
  const int data[] = {1, 0, 1};
  const auto ring = st::concat(0, st::roll(data, 1, 0), st::pad(data, {1}, {1}), st::take(data, data));
  return st::patches<2>(st::unpack_bits(st::pack_bits(ring)))[0](1);
}

}  // namespace

bool first_works(const st::cpu_executor& ex);  // NOLINT(misc-use-internal-linkage)

#ifdef FIRST
bool first_works(const st::cpu_executor& ex) {
  return !uses_two_threads(ex) && look_up(2) == 3 && rearrange() == 1 && st::iota(ex.threads()).size() == 1;
}
#else
int main() {  // NOLINT(*-exception-escape)
  const st::cpu_executor ex(2);
  if (!first_works(ex) || !uses_two_threads(ex) || rearrange() != 1) return 1;
  try {
    st::iota(-ex.threads());
  } catch (const st::error&) {
    static_cast<void>(std::fputs("threads and exceptions work\n", stderr));
  }
  return look_up(2);
}
#endif
