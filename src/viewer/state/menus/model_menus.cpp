#include "viewer/state/documents.h"
#include "viewer/state/exports.h"
#include "viewer/state/geometry.h"
#include "viewer/state/menus/menus.h"
#include "viewer/state/needs.h"
#include "viewer/state/splats.h"

namespace hashlight::viewer {
namespace {

const char* needs_instant_ngp_form(const Controls& c) {
  const std::string& obstacle = c.work.model().instant_ngp_obstacle;
  return unless(obstacle.empty(), obstacle.c_str());
}

/// A volume is previewed as a slice of the field.
const char* needs_previewable_geometry(const Controls& c) {
  return c.geometry.kind == GeometryKind::kVolume ? needs_shown_field(c) : needs_field(c);
}

/// A model without photos goes looking for them.
const char* needs_photos_or_none(const Controls& c) {
  return c.work.scene() != nullptr ? needs_training_photos(c) : needs_no_mesh(c);
}

const char* needs_held_out_photos(const Controls& c) {
  return unless(c.work.model().held_out_photos > 0, "No photos are held out.");
}

const char* needs_bad_fits(const Controls& c) {
  return unless(c.strip.count(ReviewedPhoto::State::kFitsBadly) > 0,
                "No photo is known to fit badly.");
}

const char* needs_other_photos(const Controls& c) {
  if (c.work.status().loading) return "Files are being read.";
  return unless(c.strip.unticked != c.work.model().left_out, "No tick has been changed.");
}

}  // namespace

Menu file_menu() {
  return {"File",
          {{{"file.open", "Open…", "Ctrl+O",
             [](Controls& c) { choose_and_open(c, /*wants_folder=*/false); }},
            {"file.open_folder", "Open a folder…", "Ctrl+Shift+O",
             [](Controls& c) { choose_and_open(c, /*wants_folder=*/true); }},
            {"file.reload", "Reload", "Ctrl+R", reload_files}},
           {{"file.save", "Save", "Ctrl+S", save_model, needs_no_mesh},
            {"file.save_as", "Save as…", "Ctrl+Shift+S", save_model_as, needs_no_mesh}},
           {{"export.picture", "Export a picture…", "F12", export_picture},
            {"export.depth", "Export depth…", "", export_depth},
            {"export.normals", "Export normals…", "", export_normals},
            {"export.video", "Export a video…", "Ctrl+E", export_video, needs_two_keys},
            {"export.cameras", "Export the cameras…", "", export_cameras, needs_scene},
            {"export.colmap", "Export a COLMAP model…", "", export_colmap_model, needs_scene},
            {"export.instant_ngp", "Export for instant-ngp…", "", export_for_instant_ngp,
             needs_all<needs_field, needs_instant_ngp_form>}},
           {{"export.preview", "Preview the geometry", "M", toggle_geometry_preview,
             needs_all<needs_previewable_geometry, needs_no_job>, previews_geometry},
            {"export.geometry", "Export geometry…", "Ctrl+M", export_geometry, needs_field},
            {"export.splats", "Export splats…", "Ctrl+Shift+G", export_splats, needs_splats},
            {"export.page", "Share as a web page…", "", share_page, needs_splats}},
           {{"file.quit", "Quit", "Ctrl+Q", quit}}}};
}

Menu training_menu() {
  return {"Training",
          {{{"training.toggle", "Train", "T", toggle_training, needs_photos_or_none,
             [](const Controls& c) { return c.work.status().training; }},
            {"training.restart", "Start over", "R",
             [](Controls& c) { c.work.send(command::Restart{}); }, needs_training_photos},
            {"training.score", "Score the held-out photos", "", score_held_out_photos,
             needs_held_out_photos}},
           {{"photos.strip", "Show the photo strip", "Shift+V", toggle_photo_strip, needs_scene,
             [](const Controls& c) { return c.strip.is_shown; }},
            {"photos.score", "Score each photo", "",
             [](Controls& c) {
               c.strip.is_shown = true;
               score_photos(c);
             },
             needs_all<needs_scene, needs_no_job>},
            {"photos.untick_bad", "Untick the bad fits", "", untick_badly_fitting_photos,
             needs_all<needs_training_photos, needs_bad_fits>},
            {"photos.apply", "Leave out the unticked photos", "", apply_photo_choice,
             needs_all<needs_training_photos, needs_other_photos>}},
           {{"training.make_splats", "Make splats", "Ctrl+G", make_splats,
             needs_all<needs_field, needs_training_photos, needs_no_job>},
            {"training.show_splats", "Show the splats", "Shift+G", toggle_splats,
             needs_all<needs_splats, needs_field>,
             [](const Controls& c) { return c.work.model().shows_splats; }}}}};
}

}  // namespace hashlight::viewer
