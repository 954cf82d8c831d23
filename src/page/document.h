// Puts a web page together from the files in client/, which are built into the program.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace hashlight::page {

/// In the template, `{{name}}` becomes that value, which is taken as HTML and not searched further.
/// `{{@stem}}` becomes that file. A JavaScript module brings the ones that it imports, and all
/// become one script, so their top-level names must differ.
std::string fill_template(std::string_view stem, std::map<std::string, std::string> values);

/// Any text, fit for the content of an element or of a quoted attribute.
std::string escape_html(std::string_view text);

}  // namespace hashlight::page
