// A user's program, which exits with 0 if its answers are right. With EVERY_LOOP it goes through each of the
// CPU's loops, to try them under another compiler.
#include <seethru/interop/mdspan.hpp>
#include <seethru/seethru.hpp>

#include <cstdio>
#include <vector>
#include <version>
#ifdef __cpp_lib_mdspan
#include <mdspan>
#endif

namespace st = seethru;

int main() try {
  int wrong = 0;
  const auto check = [&](const char* what, bool holds) {
    wrong += holds ? 0 : std::printf("wrong: %s\n", what);
  };
  const st::cpu_executor ex;
  constexpr int rows = 301;
  constexpr int columns = 413;
  std::vector<float> data(rows * columns);
  for (int i = 0; i < rows * columns; ++i) data[i] = static_cast<float>(i % columns);
  const auto matrix = st::view(data, rows, columns);
  check("sum", st::reduce(ex, matrix.index(0, 3)) == 85'078);

#ifdef EVERY_LOOP
  std::vector<float> out(data.size());
  st::copy(ex, matrix.transpose(), st::view(out, columns, rows));
  check("transpose", out[(7 * rows) + 300] == 7 && out.back() == 412);
  check("argmax", st::reduce(ex, out, st::argmax).key == 412 * rows);
  st::reduce_into(ex, st::along(matrix, 0), st::view(out.data(), columns));
  check("columns", out[2] == 2 * rows);
  st::inclusive_scan(ex, st::along(matrix, 1), out);
  check("scan", out.back() == 85'078);
  check("nonzero", st::nonzero(ex, st::map([](float x) { return x == 5; }, data), out) == rows &&
                       out[300] == (300 * columns) + 5);
  st::reduce_into(ex, st::segments(data, st::view(st::make_counting_iterator(0, columns), rows + 1)),
                  st::view(out.data(), rows));
  check("segments", out[300] == 85'078);
  st::exclusive_scan(ex, st::along(matrix, 0), out);
  check("column scan", out.back() == 300 * 412);
  check("runs", st::reduce_by_key(ex, st::iota(rows).reshape(rows, 1), matrix, st::discard, out) == rows &&
                    out[9] == 85'078);
  st::histogram(ex, data, 0, columns, st::view(out.data(), 7));
  check("histogram", out[6] == 59 * rows);
  st::sort(ex, data, out, st::descending);
  check("sort", out[rows - 1] == 412 && out[rows] == 411);
  st::top_k(ex, matrix.index(1, 7), 2, st::discard, st::view(out.data(), 2));
  check("top_k", out[0] == 0 && out[1] == 1);
#endif
#ifdef __cpp_lib_mdspan
  using extents = std::dextents<int, 2>;
  check("layout_right", st::view(std::mdspan(data.data(), rows, columns))(1, 2) == 2);
  check("layout_left",
        st::view(std::mdspan<float, extents, std::layout_left>(data.data(), columns, rows))(2, 1) == 2);
  check("layout_stride", st::view(std::mdspan(data.data(), std::layout_stride::mapping(
                                                               extents(2, 2), std::array{1, 5})))(1, 1) == 6);
  std::puts("std::mdspan was checked");
#endif
  return wrong == 0 ? 0 : 1;
} catch (const st::error& error) {
  std::puts(error.what());
  return 1;
}
