#include "viewer/state/erasing.h"

#include <fmt/format.h>

#include "viewer/cameras.h"

namespace hashlight::viewer {
namespace {

struct Selection {
  std::vector<OccupancyCell> cells;
  std::string outcome;  ///< For the user.
};

/// The step is recorded at once, so that an Undo which is pressed during the job follows it.
void erase_selection(Controls& controls, std::string name,
                     std::function<Selection(Testbed&, const OnProgress&)> select) {
  // Only the worker's thread touches it.
  const auto erased = std::make_shared<std::vector<ErasedCell>>();
  WorkerLink& work = controls.work;
  work.start_edit_job(std::move(name), [erased, select = std::move(select)](
                                           Testbed& testbed, const OnProgress& progress) {
    Selection selection = select(testbed, progress);
    *erased = testbed.erase(selection.cells);
    return std::move(selection.outcome);
  });
  const auto restore = [erased](Testbed& testbed) { testbed.restore(*erased); };
  const auto erase_again = [erased](Testbed& testbed) {
    std::vector<OccupancyCell> cells;
    for (const ErasedCell& one : *erased) cells.push_back(one.cell);
    *erased = testbed.erase(cells);
  };
  controls.history.record(
      {[&work, restore] { work.edit(restore); }, [&work, erase_again] { work.edit(erase_again); }});
}

}  // namespace

void erase_floaters(Controls& controls) {
  erase_selection(controls, "Removing floaters",
                  [scene = controls.work.model().setup.scene, options = controls.floaters](
                      Testbed& testbed, const OnProgress& progress) {
                    Floaters floaters = find_floaters(testbed, scene.get(), options);
                    progress("erasing", 0.9);
                    return Selection{
                        std::move(floaters.cells),
                        floaters.occupied > 0
                            ? fmt::format("removed {} cells of floaters", floaters.occupied)
                            : "found no floaters"};
                  });
}

void erase_dabs(Controls& controls, std::vector<Camera> dabs, float radius) {
  // All dabs look before any erases, or each would dig into the hole that the last one left.
  erase_selection(
      controls, "Erasing",
      [dabs = std::move(dabs), radius](Testbed& testbed, const OnProgress& progress) {
        std::vector<OccupancyCell> cells;
        for (std::size_t i = 0; i < dabs.size(); ++i) {
          progress("finding cells", static_cast<double>(i) / static_cast<double>(dabs.size()));
          const SurfaceMap surface = testbed.render_surface(dabs[i]);
          const float depth = surface.depths.front();
          if (depth <= 0) continue;
          const std::vector<OccupancyCell> ball = cells_in_ball(
              testbed, surface.points.front(), length_of_pixels(dabs[i].intrinsics, radius, depth));
          cells.insert(cells.end(), ball.begin(), ball.end());
        }
        const char* const outcome = cells.empty() ? "the eraser met no surface" : "";
        return Selection{std::move(cells), outcome};
      });
}

}  // namespace hashlight::viewer
