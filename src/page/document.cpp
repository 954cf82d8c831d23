#include "page/document.h"

#include <fmt/format.h>

#include <cstdint>
#include <set>
#include <vector>

#include "core/base64.h"
#include "page/client_files.h"

namespace hashlight::page {
namespace {

/// Each import must have a line to itself.
void append_module(std::string_view stem, std::set<std::string_view>& seen, std::string& script) {
  if (!seen.insert(stem).second) return;
  for (std::string_view rest = client_file(stem); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.starts_with("import ")) {
      const std::string_view file = line.substr(line.rfind('/') + 1);
      append_module(file.substr(0, file.find('.')), seen, script);
      continue;
    }
    if (line.starts_with("export ")) line.remove_prefix(line.find(' ') + 1);
    script.append(line).push_back('\n');
  }
}

std::string included(std::string_view stem) {
  const std::string_view text = client_file(stem);
  if (text.find("\nimport ") == std::string_view::npos) return std::string(text);
  std::set<std::string_view> seen;
  std::string script;
  append_module(stem, seen, script);
  return fmt::format("\"use strict\";\n(() => {{\n{}}})();\n", script);
}

}  // namespace

std::string fill_template(std::string_view stem, std::map<std::string, std::string> values) {
  const std::string_view icon = client_file("hashlight");
  values["icon"] = to_base64(std::vector<std::uint8_t>(icon.begin(), icon.end()));
  std::string document;
  std::string_view rest = client_file(stem);
  for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t close = rest.find("}}", open);
    const std::string name(rest.substr(open + 2, close - open - 2));
    document += rest.substr(0, open);
    document += name.starts_with('@') ? included(name.substr(1)) : values.at(name);
    rest.remove_prefix(close + 2);
  }
  return document.append(rest);
}

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace hashlight::page
