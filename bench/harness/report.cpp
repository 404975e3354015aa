#include "harness/report.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <set>

namespace bench {
namespace {

constexpr int name_width = 22;
constexpr int cell_width = 11;

const char* title(column place) {
  switch (place) {
    case column::view:
      return "view";
    case column::iterators:
      return "iterators";
    case column::misaligned:
      return "misaligned";
    case column::cccl_iterators:
      return "cccl_iter";
    case column::cccl_best:
      return "cccl_best";
    case column::thrust:
      return "thrust";
    case column::loop:
      return "loop";
  }
  return "";
}

const char* unit_of_time(metric measured) {
  return measured == metric::latency ? "microseconds" : "nanoseconds";
}

std::set<column> columns_in_this_build() {
  std::set<column> places;
  for (const spelling& entry : spellings()) places.insert(entry.place);
  return places;
}

void print_name(const std::string& name) {
  std::cout << std::left << std::setw(name_width) << name << std::right;
}

void print_cell(std::optional<double> value) {
  std::cout << std::setw(cell_width) << std::fixed << std::setprecision(1);
  if (value) {
    std::cout << *value;
  } else {
    std::cout << '-';
  }
}

// Writes the items with commas between them.
template <class Items, class Write>
void write_list(std::ostream& out, const Items& items, Write write) {
  const char* separator = "";
  for (const auto& item : items) {
    out << std::exchange(separator, ", ");
    write(item);
  }
}

auto json_string(const std::string& text) {
  std::string escaped = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return escaped + '"';
}

std::string json_number(std::optional<double> value) { return value ? std::to_string(*value) : "null"; }

void write_job(std::ostream& out, const verdict& row) {
  out << "\n  {\"name\": " << json_string(row.name) << ", \"bytes\": " << row.result.bytes << ", \"unit\": "
      << json_string(row.measured == metric::bandwidth ? "percent of copy" : unit_of_time(row.measured))
      << ", \"target\": " << json_number(row.target) << ", \"floor\": " << json_number(row.floor)
      << ", \"misses\": [";
  write_list(out, row.misses, [&](const std::string& miss) { out << json_string(miss); });
  out << "],\n   \"figures\": {";
  write_list(out, row.figures,
             [&](const auto& cell) { out << json_string(title(cell.first)) << ": " << cell.second; });
  out << "},\n   \"spellings\": [";
  write_list(out, row.result.measurements, [&](const measurement& timed) {
    out << "\n    {\"column\": " << json_string(title(timed.place))
        << ", \"description\": " << json_string(timed.description) << ", \"seconds\": " << timed.seconds
        << ", \"error\": " << (timed.error.empty() ? "null" : json_string(timed.error)) << '}';
  });
  out << "]}";
}

}  // namespace

void print_conditions(const conditions& run) {
  std::cout << run.backend << " on " << run.device << ", n = " << run.n << ", median of " << run.runs
            << " runs\n"
            << "memcpy moves " << std::fixed << std::setprecision(1) << run.copy_bytes_per_second / 1e9
            << " GB/s, reads plus writes\n";
  if (run.on_gpu) std::cout << "Targets are for an H100 at n = 2^28\n";
}

void print_heading(const family& jobs) {
  std::cout << '\n' << jobs.title << '\n';
  print_name("job");
  for (const column place : columns_in_this_build()) std::cout << std::setw(cell_width) << title(place);
  std::cout << std::setw(cell_width) << "target" << std::setw(cell_width) << "floor" << "  missed\n";
}

void print_row(const verdict& row) {
  print_name(row.name);
  for (const column place : columns_in_this_build())
    print_cell(row.figures.contains(place) ? std::optional(row.figures.at(place)) : std::nullopt);
  print_cell(row.target);
  print_cell(row.floor);
  if (!row.misses.empty()) std::cout << "  ! ";
  write_list(std::cout, row.misses, [](const std::string& miss) { std::cout << miss; });
  for (const measurement& timed : row.result.measurements)
    if (!timed.error.empty())
      std::cout << "\n  WRONG: " << title(timed.place) << " (" << timed.description << "): " << timed.error;
  std::cout << '\n' << std::flush;
}

void print_summary(const std::vector<verdict>& rows) {
  const auto wrong = std::count_if(rows.begin(), rows.end(), [](const verdict& row) { return row.wrong; });
  const auto slow =
      std::count_if(rows.begin(), rows.end(), [](const verdict& row) { return !row.misses.empty(); });
  std::cout << "\nJobs run: " << rows.size() << ". Wrong: " << wrong << ". Missed a speed goal: " << slow
            << ".\n";
}

void write_json(std::ostream& out, const conditions& run, const std::vector<verdict>& rows) {
  out << "{\"backend\": " << json_string(run.backend) << ", \"device\": " << json_string(run.device)
      << ", \"n\": " << run.n << ", \"runs\": " << run.runs
      << ", \"copy_bytes_per_second\": " << run.copy_bytes_per_second << ",\n \"jobs\": [";
  write_list(out, rows, [&](const verdict& row) { write_job(out, row); });
  out << "]}\n";
}

}  // namespace bench
