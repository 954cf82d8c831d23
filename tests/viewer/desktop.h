// A virtual display, and a user's hands and eyes on it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/process.h"

namespace hashlight::testing {

struct Pixel {
  std::uint8_t blue, green, red, spare;

  bool operator==(const Pixel&) const = default;
};

struct Rectangle {
  int left, top, right, bottom;
};

/// The pixels that passed a test, and their middle.
struct Patch {
  int count = 0;
  double x = 0, y = 0;
};

class Desktop {
 public:
  Desktop(int width, int height);

  /// What is not installed; empty if all is well.
  const std::string& missing() const { return missing_; }
  const std::string& display() const { return display_; }

  /// Runs xdotool with these words.
  void act(const std::string& words) const;
  /// Ends the server, as logging out does.
  void shut_down() { server_.reset(); }
  /// Drags files onto the window of this class, as a file manager does. Returns whether it took
  /// them.
  bool drop(const std::vector<std::filesystem::path>& files, const std::string& window_class) const;

  std::vector<Pixel> pixels(const Rectangle& area) const;
  Patch find(const Rectangle& area, bool (*test)(Pixel)) const;

 private:
  std::string xdotool(const std::string& words) const;

  int width_, height_;
  ScratchDir dir_;
  std::optional<Process> server_;
  std::string missing_, display_;
};

}  // namespace hashlight::testing
