#pragma once

#include <string_view>

namespace hashlight::page {

/// The text of a file in client/, by its name without folder or extension. It must exist.
std::string_view client_file(std::string_view stem);

}  // namespace hashlight::page
