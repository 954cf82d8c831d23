#pragma once

#include <filesystem>
#include <pugixml.hpp>

#include "core/fail.h"
#include "scene/import/camera_files.h"

namespace hashlight {

/// Declared entities are not expanded, and no other file is opened.
inline pugi::xml_document read_xml(const std::filesystem::path& file, int max_mib) {
  const std::string text = read_camera_text(file, max_mib);
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    fail("{}: the XML is damaged at byte {} ({}); export it again", file.string(), result.offset,
         result.description());
  }
  return document;
}

}  // namespace hashlight
