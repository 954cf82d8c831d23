#include "viewer/desktop.h"

#include <fmt/format.h>

#include <cstring>
#include <sstream>

#include "support/eventually.h"
#include "viewer/xdnd.h"

namespace hashlight::testing {

Desktop::Desktop(int width, int height) : width_(width), height_(height) {
  if (Process({"xdotool", "version"}, dir_.path()).wait() == Process::kNotFound) {
    missing_ = "xdotool";
    return;
  }
  server_.emplace(
      Arguments{"Xvfb", "-displayfd", "1", "-fbdir", ".", "-nolisten", "tcp", "-noreset",
                "-nocursor", "-screen", "0", fmt::format("{}x{}x24", width, height)},
      dir_.path());
  eventually([&] { return contains(server_->out(), "\n") || !server_->running(); });
  if (!server_->running()) {
    missing_ = "Xvfb: " + server_->err();
    return;
  }
  display_ = fmt::format(":{}", std::stoi(server_->out()));
}

void Desktop::act(const std::string& words) const { xdotool(words); }

bool Desktop::drop(const std::vector<std::filesystem::path>& files,
                   const std::string& window_class) const {
  std::string uris;
  for (const std::filesystem::path& file : files) uris += "file://" + file.string() + "\r\n";
  const std::string window = xdotool("search --onlyvisible --class " + window_class);
  return drop_uris(display_, std::stoul(window), uris);
}

std::vector<Pixel> Desktop::pixels(const Rectangle& area) const {
  // The server keeps its screen in a file, which ends with the pixels.
  const std::vector<std::uint8_t> file = read_file(dir_ / "Xvfb_screen0");
  const auto screen = std::span(file).last(sizeof(Pixel) * width_ * height_);
  const int width = area.right - area.left;
  std::vector<Pixel> part(std::size_t{1} * width * (area.bottom - area.top));
  for (int y = area.top; y < area.bottom; ++y) {
    std::memcpy(&part[std::size_t{1} * (y - area.top) * width],
                &screen[sizeof(Pixel) * (y * width_ + area.left)], sizeof(Pixel) * width);
  }
  return part;
}

Patch Desktop::find(const Rectangle& area, bool (*test)(Pixel)) const {
  const std::vector<Pixel> part = pixels(area);
  Patch patch;
  auto pixel = part.begin();
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) {
      if (!test(*pixel++)) continue;
      ++patch.count;
      patch.x += (x - patch.x) / patch.count;
      patch.y += (y - patch.y) / patch.count;
    }
  }
  return patch;
}

std::string Desktop::xdotool(const std::string& words) const {
  Arguments command{"xdotool"};
  std::istringstream stream(words);
  for (std::string word; stream >> word;) command.push_back(word);
  Process process(command, dir_.path(), display_);
  EXPECT_EQ(process.wait(), 0) << words << ": " << process.err();
  return process.out();
}

}  // namespace hashlight::testing
