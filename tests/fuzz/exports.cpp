// Other tools' camera files. The parts: the format's name, its camera file, and its second file.
#include "scene/exports.h"

#include <cctype>

#include "fuzz/target.h"

namespace hashlight::fuzz {
namespace {

/// Whether any word of a text could be a path from the root or upwards, or hide one in an escape.
bool text_may_leave_folder(std::string_view text) {
  if (text.find("..") != text.npos || text.find("\\u") != text.npos ||
      text.find("&#") != text.npos) {
    return true;
  }
  for (std::size_t at = text.find_first_of("/\\"); at != text.npos;
       at = text.find_first_of("/\\", at + 1)) {
    const unsigned char before = at == 0 ? ' ' : text[at - 1];
    const bool in_word = std::isalnum(before) != 0 || before == '.' || before == ':';
    if (!in_word && before != '<' && !text.substr(at).starts_with("/>")) return true;
  }
  return false;
}

class ExportsTarget : public Target {
 public:
  ExportsTarget() {
    for (const testing::Export& format : formats_) format.write(dir, folder_of(format));
  }

  std::vector<std::string> seeds() const override {
    std::vector<std::string> seeds;
    for (const testing::Export& format : formats_) {
      std::string& seed = seeds.emplace_back(format.name);
      for (const auto& file : format.files) {
        if (!file.first.ends_with(".png")) seed += kNextPart + file.second;
      }
    }
    return seeds;
  }

  bool run(std::string_view input) const override {
    const auto parts = parts_of(input);
    const auto format = std::ranges::find(formats_, parts[0], &testing::Export::name);
    if (format == formats_.end()) return false;
    for (std::size_t i = 0; i < format->files.size(); ++i) {
      const std::string& name = format->files[i].first;
      if (!name.ends_with(".npz") && text_may_leave_folder(parts[i + 1])) return false;
      dir.write(folder_of(*format) / name, parts[i + 1]);
    }
    return accepts_scene(dir / folder_of(*format), input);
  }

 private:
  /// Photos are sought up to three folders above a camera file.
  static std::filesystem::path folder_of(const testing::Export& format) {
    return "a/b/c/" + format.name;
  }

  std::vector<testing::Export> formats_ = testing::all_exports();
};

}  // namespace

std::unique_ptr<Target> exports_target() { return std::make_unique<ExportsTarget>(); }

}  // namespace hashlight::fuzz
