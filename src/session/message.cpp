#include "session/message.h"

#include <cstdio>

#include "hashlight/files.h"

namespace hashlight {

void print_message(const Message& message) {
  std::FILE* const stream = message.kind == Message::Kind::kResult ? stdout : stderr;
  const char* const prefix = message.kind == Message::Kind::kWarning ? "warning: " : "";
  static_cast<void>(std::fprintf(stream, "%s%s\n", prefix, message.text.c_str()));
  static_cast<void>(std::fflush(stream));
}

void print_loader_notes(const Scene& scene) {
  static_cast<void>(std::fputs(loader_notes(scene).c_str(), stderr));
}

}  // namespace hashlight
