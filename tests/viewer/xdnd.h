#pragma once

#include <string>

namespace hashlight::testing {

/// Plays the source of X11's drag-and-drop protocol: drops a text/uri-list on a window. Returns
/// whether the window took it.
bool drop_uris(const std::string& display_name, unsigned long window, const std::string& uris);

}  // namespace hashlight::testing
