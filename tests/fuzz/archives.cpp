// Zip archives, unpacked into a folder that has neighbours to spare.
#include "core/folders.h"
#include "fuzz/target.h"
#include "scene/archive.h"
#include "support/zip.h"

namespace hashlight::fuzz {
namespace {

class ArchivesTarget : public Target {
 public:
  std::vector<std::string> seeds() const override {
    return {testing::zip_of({{"a/"}, {"a/b.txt", "text"}, {"a\\c/../d", "more"}}),
            testing::zip_of({{"link", "a", 0120777}, {"link/a", "text"}, {"__MACOSX/._a"}})};
  }

  bool run(std::string_view input) const override {
    namespace fs = std::filesystem;
    const fs::path file = dir.write("a.zip", input), folder = dir / "cache/unpacked";
    fs::remove_all(folder);
    fs::create_directories(folder);
    const bool accepted = accepts([&] { unpack_archive(file, folder, {}); });
    require(names_in(dir.path()).size() == 2 && names_in(dir / "cache").size() == 1,
            "nothing is written outside the folder");
    for (const fs::directory_entry& item : fs::recursive_directory_iterator(folder)) {
      require(!item.is_symlink(), "no link is made");
    }
    return accepted;
  }
};

}  // namespace

std::unique_ptr<Target> archives_target() { return std::make_unique<ArchivesTarget>(); }

}  // namespace hashlight::fuzz
