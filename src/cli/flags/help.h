#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace hashlight {

/// The text of --help: examples, and then the flags under their headings, in 80 columns.
std::string help_text(const CLI::App& app);

}  // namespace hashlight
