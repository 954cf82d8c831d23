#include "scene/import/npy.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/fail.h"
#include "core/readers.h"

namespace hashlight {
namespace {

/// The text between `open` and `close` that follows `key` in the header, a Python dictionary.
std::string_view npy_field(std::string_view header, std::string_view key, char open, char close) {
  const std::size_t start = header.find(open, header.find(':', header.find(key)));
  if (start == std::string_view::npos) return {};
  return header.substr(start + 1, header.find(close, start + 1) - start - 1);
}

std::string read_npy_header(BinaryReader& in) {
  const auto start = in.read<std::array<std::uint8_t, 8>>();
  if (!is_npy(start)) in.refuse("it is not a NumPy array");
  const std::uint64_t size = start[6] == 1 ? in.read<std::uint16_t>() : in.read<std::uint32_t>();
  std::string header(in.checked_count(size, 1), ' ');
  in.read_bytes(header.data(), size);
  return header;
}

std::vector<int> read_npy_shape(const BinaryReader& in, std::string_view text) {
  std::vector<int> shape;
  while (text.find_first_not_of(' ') != std::string_view::npos) {
    const std::string_view item = text.substr(0, text.find(','));
    text.remove_prefix(std::min(item.size() + 1, text.size()));
    const double length = parse_number(item.substr(0, item.find('L'))).value_or(0);  // Python 2.
    if (!(length >= 1 && length < 1e9)) in.refuse("the array is empty or its shape is damaged");
    if (shape.size() < 2 || length > 1) shape.push_back(static_cast<int>(length));
  }
  if (shape.size() != 2) in.refuse("the array does not have two axes");
  return shape;
}

}  // namespace

NumberTable read_npy(const std::filesystem::path& file,
                     const std::function<void(int rows, int columns)>& check_shape) {
  BinaryReader in(file);
  const std::string header = read_npy_header(in);
  const std::string_view code = npy_field(header, "descr", '\'', '\'');
  const std::optional<NumberType> type =
      code.size() == 3 ? NumberType::of(code[1], code[2] - '0', code[0] == '>') : std::nullopt;
  if (!type) in.refuse("the array holds neither floats of 32 or 64 bits nor integers");
  const std::vector<int> shape = read_npy_shape(in, npy_field(header, "shape", '(', ')'));
  const bool by_columns = npy_field(header, "fortran_order", ' ', ',').starts_with("True");

  check_shape(shape[0], shape[1]);
  NumberTable table{shape[0], shape[1]};
  table.values.resize(in.checked_count(std::uint64_t{1} * table.rows * table.columns, type->size));
  for (std::size_t i = 0; i < table.values.size(); ++i) {
    table.values[by_columns ? i % table.rows * table.columns + i / table.rows : i] =
        in.number(*type);
  }
  return table;
}

std::vector<double> parse_npy_projection(std::string_view file) {
  const std::string_view header = file.substr(0, file.find('\n', 10) + 1);
  const std::string_view data = file.substr(header.size());
  const std::string_view code = npy_field(header, "descr", '\'', '\'');
  const std::string_view shape = npy_field(header, "shape", '(', ')');
  const std::size_t size = code == "<f8" ? 8 : 4;
  const std::size_t rows = shape == "4, 4" ? 4 : 3;
  if ((code != "<f4" && code != "<f8") || (shape != "3, 4" && shape != "4, 4") ||
      data.size() != rows * 4 * size) {
    fail("its matrix is not 3 or 4 rows of 4 floats; save it again");
  }
  const bool by_columns = npy_field(header, "fortran_order", ' ', ',').starts_with("True");
  std::vector<double> values(12);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const char* at = &data[size * (by_columns ? i % 4 * rows + i / 4 : i)];
    const auto read = [&](auto value) {
      std::memcpy(&value, at, sizeof value);
      return static_cast<double>(value);
    };
    values[i] = size == 8 ? read(0.0) : read(0.0F);
  }
  return values;
}

}  // namespace hashlight
