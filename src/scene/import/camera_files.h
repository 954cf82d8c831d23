// Finding and reading the camera files that may have any name.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/import/input_path.h"

namespace hashlight {

/// Where a format's file lies in a folder, and how it is told from others.
struct FileSigns {
  std::vector<std::string> subfolders;
  std::vector<std::string> extensions;
  bool (*matches)(const InputPath& file);
};

/// `opened` if it is a file that matches. For a folder, the newest one that does.
std::optional<InputPath> find_camera_file(const InputPath& opened, const FileSigns& signs);

/// The names in `folder` that have this extension and are not hidden, in natural order.
std::vector<std::string> files_ending_in(const std::filesystem::path& folder,
                                         std::string_view extension);

/// The whole file as UTF-8. It is refused if it is over `max_mib`.
std::string read_camera_text(const std::filesystem::path& file, int max_mib);

/// The parts of `text` between any of `separators`, less the empty ones.
std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators);

/// The numbers between blanks or commas, of which there must be `count`, unless that is 0.
std::vector<double> numbers_in(std::string_view text, std::string_view what, std::size_t count = 0);

/// The `count` numbers of a table without a header.
std::vector<double> read_csv_numbers(const std::filesystem::path& file, std::size_t count);

bool has_csv_columns(const InputPath& file, std::initializer_list<std::string_view> columns);

/// A table with a header, whose columns go by their names in lower case.
class CsvTable {
 public:
  /// The header is the first line that names `column`.
  CsvTable(const std::filesystem::path& file, std::string_view column);

  std::size_t rows() const { return rows_.size(); }
  /// Empty if there is no such column.
  std::string text(std::size_t row, std::string_view column) const;
  double number(std::size_t row, std::string_view column) const;
  double number_or(std::size_t row, std::string_view column, double otherwise) const;

 private:
  std::vector<std::string> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace hashlight
