#include "python/keywords.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hashlight::python {

void check_shape(const char* name, std::span<const py::ssize_t> sides,
                 std::span<const py::ssize_t> shape) {
  const auto fits = [](py::ssize_t side, py::ssize_t wanted) {
    return wanted < 0 || side == wanted;
  };
  if (std::ranges::equal(sides, shape, fits)) return;
  std::vector<std::string> wanted;
  for (const py::ssize_t side : shape) wanted.push_back(side < 0 ? "any" : std::to_string(side));
  throw py::value_error(fmt::format("{} must have the shape ({}), not ({})", name,
                                    fmt::join(wanted, ", "), fmt::join(sides, ", ")));
}

void Keywords::read(const char* name, bool& target) const {
  if (!has(name)) return;
  py::detail::make_caster<bool> truth;  // Unlike a cast, it takes only Python's and NumPy's bool.
  if (!truth.load((*this)[name], /*convert=*/false)) {
    throw py::type_error(refusal(name, "True or False"));
  }
  target = truth;
}

void Keywords::read(const char* name, std::string& target) const {
  if (!has(name)) return;
  if (!py::isinstance<py::str>((*this)[name])) throw py::type_error(refusal(name, "a string"));
  target = py::bytes((*this)[name].attr("encode")("utf-8", "surrogateescape"));
}

void Keywords::read(const char* name, std::filesystem::path& target) const {
  if (has(name)) target = path(name);
}

void Keywords::read_color(const char* name, Vec3& target, double high) const {
  if (!has(name)) return;
  const Array<float> rgb = array<float>(name, {3});
  if (!std::all_of(rgb.data(), rgb.data() + 3, [&](float x) { return x >= 0 && x <= high; })) {
    throw py::value_error(refusal(name, fmt::format("three numbers from 0 to {}", high)));
  }
  target = {rgb.at(0), rgb.at(1), rgb.at(2)};
}

std::filesystem::path Keywords::path(const char* name) const {
  // A leading ~ would otherwise become a new folder of that name.
  const py::object expanded = py::module_::import("os.path").attr("expanduser")((*this)[name]);
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(expanded.ptr(), &bytes) == 0) throw py::error_already_set();
  const std::string text = py::reinterpret_steal<py::bytes>(bytes);
  if (text.empty()) throw py::value_error(refusal(name, "a file's name"));
  return text;
}

py::object Keywords::number(const char* name, bool is_whole, double low, double high) const {
  const py::object value = (*this)[name];
  const std::string wanted =
      fmt::format("{} from {} to {}", is_whole ? "an integer" : "a number", low, high);
  auto plain = py::reinterpret_steal<py::object>(is_whole ? PyNumber_Index(value.ptr())
                                                          : PyNumber_Float(value.ptr()));
  if (!plain || py::isinstance<py::bool_>(value) || PyNumber_Check(value.ptr()) == 0) {
    PyErr_Clear();
    throw py::type_error(refusal(name, wanted));
  }
  if (!(plain >= py::float_(low) && plain <= py::float_(high))) {
    throw py::value_error(refusal(name, wanted));
  }
  return plain;
}

std::size_t Keywords::index_among(const char* name, std::span<const std::string_view> words) const {
  std::string word;
  read(name, word);
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  throw py::value_error(refusal(name, fmt::format("one of '{}'", fmt::join(words, "', '"))));
}

std::string Keywords::refusal(const char* name, std::string_view wanted) const {
  const py::str shown = py::module_::import("reprlib").attr("repr")((*this)[name]);
  return fmt::format("{} must be {}, not {}", name, wanted, std::string(shown));
}

}  // namespace hashlight::python
