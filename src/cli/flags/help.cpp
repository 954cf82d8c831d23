#include "cli/flags/help.h"

#include <fmt/format.h>

#include <sstream>
#include <utility>

namespace hashlight {
namespace {

constexpr std::size_t kHelpWidth = 80, kMeaningColumn = 30;

constexpr std::string_view kIntroduction = R"(Usage: hashlight [FILE...] [flags]

Examples:
  hashlight                         Choose a scene or the demo in the window
  hashlight walk.mp4                Find a video's cameras, train, and watch
  hashlight walk.mp4 --no-gui --save_page walk.html
                                    Make a web page that can be sent
  hashlight fox/ --no-gui --holdout 8 --seconds 10 --report fox.json
                                    Score on every 8th photo; save fox.hlight
  hashlight fox.hlight              Look at a trained model
  hashlight fox.hlight --no-gui --video_output fox.mp4 --save_mesh fox.glb
                                    Film it, and export a mesh
  hashlight fox/ --no-gui --serve   Train on a server, and watch in a browser

Hashlight trains a neural radiance field (NeRF) from photos or a video, shows
it, and exports it. A FILE is a scene, a folder of photos, a video, a snapshot,
splats, a mesh, a network config or a camera path. In flags, - and _ are the
same. docs/command-line.md has the details.
)";

std::string usage_of(const CLI::Option& option) {
  std::string usage = "  ";
  for (const std::string& letter : option.get_snames()) usage += '-' + letter + ", ";
  usage += "--" + option.get_lnames().front();
  if (option.get_expected_max() > 0) usage += ' ' + option.get_type_name();
  return usage;
}

std::string meaning_of(const CLI::Option& option) {
  std::string meaning = option.get_description();
  const std::vector<std::string>& names = option.get_lnames();
  for (std::size_t i = 1; i < names.size(); ++i) meaning += ". Also --" + names[i];
  return meaning;
}

/// The meaning is wrapped in a column of its own, and starts below a usage that reaches into it.
std::string help_entry(const CLI::Option& option) {
  std::string entry, line = usage_of(option);
  const auto end_line = [&] { entry += std::exchange(line, "") + '\n'; };
  if (line.size() + 2 > kMeaningColumn) end_line();
  std::istringstream words(meaning_of(option));
  for (std::string word; words >> word;) {
    if (line.size() + 1 + word.size() > kHelpWidth) end_line();
    line = fmt::format("{:<{}} {}", line, kMeaningColumn - 1, word);
  }
  end_line();
  return entry;
}

}  // namespace

std::string help_text(const CLI::App& app) {
  std::string text(kIntroduction), heading;
  for (const CLI::Option* option : app.get_options()) {
    const std::string& group = option->get_group();
    if (group.empty()) continue;
    if (std::exchange(heading, group) != group) text += fmt::format("\n{}:\n", group);
    text += help_entry(*option);
  }
  return text;
}

}  // namespace hashlight
