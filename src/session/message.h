// What a session tells its user.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace hashlight {

struct Scene;

struct Message {
  enum class Kind : std::uint8_t { kResult, kNote, kWarning, kError };

  Kind kind = Kind::kNote;
  std::string text;  ///< Without a final line break.
};

using OnMessage = std::function<void(const Message& message)>;

/// Prints a result on stdout and all else on stderr. A stream that fails is left in its error
/// state and stops nothing, since no message is worth losing the work for.
void print_message(const Message& message);
/// Prints what the loader skipped or assumed, if anything.
void print_loader_notes(const Scene& scene);

}  // namespace hashlight
