#include "core/text.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

namespace hashlight {

std::vector<std::uint8_t> to_plain_utf8(std::vector<std::uint8_t> bytes) {
  using ToUtf8 = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
  rapidjson::MemoryStream memory(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(memory);
  if (in.GetType() != rapidjson::kUTF8) {
    rapidjson::StringBuffer out;
    while (in.Peek() != 0 && ToUtf8::Transcode(in, out)) continue;
    const char* text = out.GetString();
    bytes.assign(text, text + out.GetSize());
  } else if (in.HasBOM()) {
    bytes.erase(bytes.begin(), bytes.begin() + 3);
  }
  for (std::size_t i = 0; i + 1 < bytes.size(); ++i) {
    if (bytes[i] == '\r' && bytes[i + 1] != '\n') bytes[i] = '\n';
  }
  return bytes;
}

std::string printable(std::string_view text) {
  std::string start(text.substr(0, 60));
  for (char& c : start) c = static_cast<unsigned char>(c) < ' ' ? '?' : c;
  return start;
}

}  // namespace hashlight
