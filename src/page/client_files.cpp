#include "page/client_files.h"

#include <stdexcept>

namespace hashlight::page {

std::string_view client_file(std::string_view stem) {
  static constexpr struct {
    std::string_view stem, text;
  } kFiles[] = {
#include "client.inc"
  };
  for (const auto& file : kFiles) {
    if (file.stem == stem) return file.text;
  }
  throw std::logic_error("the program lacks a file of its web pages");
}

}  // namespace hashlight::page
