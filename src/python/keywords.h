#pragma once

#include <pybind11/numpy.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "hashlight/vec.h"

namespace hashlight::python {

namespace py = pybind11;

template <typename T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

/// Raises `ValueError` unless they are equal. A side of −1 in `shape` may have any length.
void check_shape(const char* name, std::span<const py::ssize_t> sides,
                 std::span<const py::ssize_t> shape);

/// The keyword arguments of a function of the package. Each reader raises `TypeError` or
/// `ValueError` with the keyword's name, and leaves its target alone if the value is absent or
/// None.
class Keywords {
 public:
  explicit Keywords(py::dict values) : values_(std::move(values)) {}

  bool has(const char* name) const { return !(*this)[name].is_none(); }
  py::object operator[](const char* name) const { return values_.attr("get")(name); }

  void read(const char* name, bool& target) const;
  void read(const char* name, std::string& target) const;
  void read(const char* name, std::filesystem::path& target) const;
  /// Three numbers from 0 to `high`.
  void read_color(const char* name, Vec3& target, double high = 1) const;

  template <typename T>
  void read(const char* name, T& target, double low, double high) const {
    if (has(name)) target = number(name, std::is_integral_v<T>, low, high).template cast<T>();
  }
  template <typename T>
  void read(const char* name, std::optional<T>& target, double low, double high) const {
    if (has(name)) read(name, target.emplace(), low, high);
  }

  /// `words` are in the order of the enumeration.
  template <typename Enum>
  void choose(const char* name, Enum& target, std::span<const std::string_view> words) const {
    if (has(name)) target = static_cast<Enum>(index_among(name, words));
  }

  /// For a value that must be given.
  std::filesystem::path path(const char* name) const;
  /// Likewise, with a shape as in `check_shape`.
  template <typename T>
  Array<T> array(const char* name, std::initializer_list<py::ssize_t> shape) const {
    Array<T> values((*this)[name]);
    check_shape(name, std::span(values.shape(), values.ndim()), shape);
    return values;
  }

 private:
  py::object number(const char* name, bool is_whole, double low, double high) const;
  std::size_t index_among(const char* name, std::span<const std::string_view> words) const;
  std::string refusal(const char* name, std::string_view wanted) const;

  py::dict values_;
};

}  // namespace hashlight::python
