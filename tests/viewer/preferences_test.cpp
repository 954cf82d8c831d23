#include "viewer/state/preferences.h"

#include <set>

#include "support/files.h"
#include "viewer/state/actions.h"

namespace hashlight::viewer {
namespace {

TEST(Preferences, ComeBackAsTheyWereSaved) {
  const testing::ScratchDir dir;
  Preferences saved{.zoom = 1.5F, .autosave = false};
  for (int scene = 0; scene < 30; ++scene)
    saved.remember({"/scenes/" + std::to_string(scene % 15)});
  saved.remember({"/a.hlight", "/scenes/./9"});
  save_preferences(dir / "new/viewer.json", saved);
  EXPECT_EQ(load_preferences(dir / "new/viewer.json"), saved);
  EXPECT_EQ(saved.recent.size(), 10);
  EXPECT_EQ(saved.recent.front(), (Preferences::Recent{"/a.hlight", "/scenes/9"}));
}

TEST(Preferences, WhatIsDamagedTakesItsDefault) {
  const testing::ScratchDir dir;
  for (const char* text : {"", "[1]", "{\"zoom\":", R"({"zoom": "big", "recent": [[], 3]})"}) {
    EXPECT_EQ(load_preferences(dir.write("viewer.json", text)), Preferences{}) << text;
  }
  const Preferences odd =
      load_preferences(dir.write("viewer.json", R"({"zoom": 0, "recent": [[]]})"));
  EXPECT_EQ(odd.zoom, Preferences::kSmallestZoom);
  EXPECT_TRUE(odd.recent.empty());
}

TEST(Actions, NoTwoShareALabelOrAKey) {
  std::set<std::string> labels, keys{"W", "A", "S", "D", "C", "Space", "Esc"};
  for (const Menu& menu : menus()) {
    for (const std::vector<Action>& group : menu.groups) {
      for (const Action& action : group) {
        EXPECT_TRUE(labels.insert(action.label).second) << action.label;
        if (action.id == "select.remove") continue;  // Its Del is on another page than the path's.
        EXPECT_TRUE(action.key.empty() || keys.insert(action.key).second) << action.key;
      }
    }
  }
}

}  // namespace
}  // namespace hashlight::viewer
