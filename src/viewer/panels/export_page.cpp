#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/needs.h"

namespace hashlight::viewer {
namespace {

void snapshot_section(Controls& controls) {
  const WorkerStatus& status = controls.work.status();
  section("Model");
  if (!status.own_file.empty() && !status.unsaved) {
    hint("Saved as " + status.own_file.filename().string());
  } else {
    hint(status.unsaved ? "It has changes that are not saved." : "It has not changed.");
  }
  action_button(controls, "file.save", "Save", column(0, 3), "Save the model as a snapshot.");
  action_button(controls, "file.save_as", "Save as…", column(1, 3), "Save it under another name.");
  action_button(controls, "file.open", "Open…", column(2, 3), "Open a snapshot or a scene.");
  {
    const Blocked blocked(needs_field(controls));
    checkbox("Include the optimizer's state", controls.with_optimizer,
             "With it, a field resumes training smoothly. Without it, it is a third of the size.");
  }
  checkbox("Autosave while training", controls.preferences.autosave,
           "Every five minutes. After a crash, the copy is under File > Recover.");
  action_button(controls, "export.instant_ngp", "Export for instant-ngp…", column(0, 1),
                "Write an .ingp snapshot, if this network has such a form.");
}

void picture_section(Controls& controls) {
  PictureSettings& picture = controls.picture;
  section("This view");
  size_fields(picture.width, picture.height);
  slider("Samples", picture.samples_per_pixel, {1, Preferences::kMostSamples, true}, "%d",
         "Rays a pixel. More give smoother edges and blur, and take longer.");
  checkbox("Transparent background", picture.transparent,
           "The picture keeps its alpha instead of getting the background.");
  action_button(controls, "export.picture", "Picture…", column(0, 3), "As PNG or EXR.");
  action_button(controls, "export.depth", "Depth…", column(1, 3),
                "As EXR, PNG or NumPy, in the world's units.");
  action_button(controls, "export.normals", "Normals…", column(2, 3),
                "As EXR, in the world's axes.");
}

}  // namespace

void export_page(Controls& controls) {
  if (!controls.work.model().is_mesh()) {
    snapshot_section(controls);
    splat_export_section(controls);
  }
  picture_section(controls);
  geometry_section(controls);
}

}  // namespace hashlight::viewer
