#include "scene/import/camera_files.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "core/names.h"
#include "core/readers.h"
#include "core/text.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Takes the text up to the first of `separators` off `text`.
std::string_view take_part(std::string_view& text, std::string_view separators) {
  const std::string_view part = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::vector<std::string> csv_cells(std::string_view line, char separator) {
  constexpr std::size_t kMaxColumns = 64;
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c != separator || quoted) {
      cells.back() += c;
    } else if (cells.size() < kMaxColumns) {
      cells.emplace_back();
    } else {
      break;
    }
  }
  for (std::string& cell : cells) {
    cell.erase(cell.find_last_not_of(" \t") + 1).erase(0, cell.find_first_not_of(" \t"));
  }
  return cells;
}

/// Spreadsheets of many countries write a comma for the decimal sign.
std::string with_points(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return cell;
}

struct CsvHeader {
  std::size_t line = 0;
  char separator = ',';
  std::vector<std::string> columns;
};

/// The first line that names `column`. A title may stand above it.
std::optional<CsvHeader> find_csv_header(std::span<const std::string_view> lines,
                                         std::string_view column) {
  constexpr std::size_t kMaxTitleLines = 20;
  for (std::size_t line = 0; line < std::min(lines.size(), kMaxTitleLines); ++line) {
    for (const char separator : {',', ';', '\t'}) {
      std::vector<std::string> names = csv_cells(lines[line], separator);
      for (std::string& name : names) name = lower_case(name.substr(name.starts_with('#') ? 1 : 0));
      if (std::ranges::count(names, column) > 0) return CsvHeader{line, separator, names};
    }
  }
  return std::nullopt;
}

}  // namespace

bool has_csv_columns(const InputPath& file, std::initializer_list<std::string_view> columns) {
  const auto header = find_csv_header(parts_of(file.head(), "\r\n"), *columns.begin());
  return header && std::ranges::all_of(columns, [&](std::string_view column) {
           return std::ranges::count(header->columns, column) > 0;
         });
}

std::vector<double> read_csv_numbers(const fs::path& file, std::size_t count) {
  const std::string text = read_camera_text(file, 1);
  const char separator = text.find(';') == std::string::npos ? ',' : ';';
  std::string numbers;
  for (const std::string_view line : parts_of(text, "\r\n")) {
    for (const std::string& cell : csv_cells(line, separator)) numbers += with_points(cell) + ' ';
  }
  return numbers_in(numbers, file.string(), count);
}

std::optional<InputPath> find_camera_file(const InputPath& opened, const FileSigns& signs) {
  if (!is_folder(opened.path())) {
    return signs.matches(opened) ? std::optional(opened) : std::nullopt;
  }
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const std::string& subfolder : signs.subfolders) {
    for (const std::string& extension : signs.extensions) {
      for (const std::string& name : files_ending_in(opened.path() / subfolder, extension)) {
        const fs::path file = opened.path() / subfolder / name;
        std::error_code ignored;
        files.emplace_back(fs::last_write_time(file, ignored), file);
      }
    }
  }
  std::stable_sort(files.begin(), files.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  for (const auto& entry : files) {
    if (InputPath file(entry.second); signs.matches(file)) return file;
  }
  return std::nullopt;
}

std::vector<std::string> files_ending_in(const fs::path& folder, std::string_view extension) {
  std::vector<std::string> names = names_in(folder);
  std::erase_if(names, [&](const std::string& name) {
    return name.starts_with('.') || extension_of(name) != extension;
  });
  std::ranges::sort(names, natural_less);
  return names;
}

std::string read_camera_text(const fs::path& file, int max_mib) {
  if (is_file(file) && fs::file_size(file) > static_cast<std::uintmax_t>(max_mib) << 20) {
    fail("{}: is over {} MiB, the most for such a file; export the cameras alone", file.string(),
         max_mib);
  }
  const std::vector<std::uint8_t> text = to_plain_utf8(read_file(file));
  return {text.begin(), text.end()};
}

std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators) {
  constexpr std::size_t kMaxParts = 1'000'000;
  std::vector<std::string_view> parts;
  while (!text.empty() && parts.size() < kMaxParts) {
    if (const auto part = take_part(text, separators); !part.empty()) parts.push_back(part);
  }
  return parts;
}

std::vector<double> numbers_in(std::string_view text, std::string_view what, std::size_t count) {
  std::vector<double> numbers;
  for (const std::string_view word : parts_of(text, " \t\r\n,")) {
    const std::optional<double> number = parse_number(word);
    if (!number) fail("{} holds \"{}\", not a number; export it again", what, printable(word));
    numbers.push_back(*number);
  }
  if (count != 0 && numbers.size() != count) {
    fail("{} holds {} numbers instead of {}; export it again", what, numbers.size(), count);
  }
  return numbers;
}

CsvTable::CsvTable(const fs::path& file, std::string_view column) {
  const std::string text = read_camera_text(file, 64);
  const std::vector<std::string_view> lines = parts_of(text, "\r\n");
  const std::optional<CsvHeader> header = find_csv_header(lines, column);
  if (!header) fail("{}: it has no column \"{}\"; export it again", file.string(), column);
  check_frame_count(file, lines.size() - header->line - 1);
  columns_ = header->columns;
  const auto is_number = [](const std::string& cell) { return parse_number(with_points(cell)); };
  for (std::size_t i = header->line + 1; i < lines.size(); ++i) {
    std::vector<std::string> cells = csv_cells(lines[i], header->separator);
    // Any other row is blank, or holds units or remarks.
    if (std::any_of(cells.begin(), cells.end(), is_number)) rows_.push_back(std::move(cells));
  }
}

std::string CsvTable::text(std::size_t row, std::string_view column) const {
  const std::size_t index = std::find(columns_.begin(), columns_.end(), column) - columns_.begin();
  if (index == columns_.size()) return "";
  if (index >= rows_[row].size()) fail("its row ends before \"{}\"; export it again", column);
  return rows_[row][index];
}

double CsvTable::number(std::size_t row, std::string_view column) const {
  return numbers_in(with_points(text(row, column)), fmt::format("\"{}\"", column), 1)[0];
}

double CsvTable::number_or(std::size_t row, std::string_view column, double otherwise) const {
  return text(row, column).empty() ? otherwise : number(row, column);
}

}  // namespace hashlight
