// COLMAP's stages, set for speed.
#pragma once

#include "reconstruct/colmap.h"
#include "reconstruct/database.h"
#include "reconstruct/pairs.h"
#include "reconstruct/shot_views.h"
#include "reconstruct/workspace.h"

namespace hashlight {

/// In the workspace: the largest model so far.
inline constexpr const char* kBestModel = "sparse/0";

struct FeatureDetail {
  const char* name;
  const char* database;
  int side;      ///< Pictures are searched at this size at most.
  int features;  ///< About the most to keep of each.
};

/// The mapper starts from two photos, which seldom tell distortion from shape. If it fits both, it
/// can settle on a wild lens, and place all the other photos to suit that.
enum class Distortion : std::uint8_t { kIgnored, kFitted };

/// One reconstruction, from features of one level of detail.
class Stages {
 public:
  Stages(const ColmapWorkspace& workspace, std::span<const ShotView> views, FeatureDetail detail,
         OnProgress progress);
  Stages(const Stages&) = delete;
  Stages& operator=(const Stages&) = delete;

  // These two are skipped if an earlier run has finished them.
  void find_features();
  void match_likely_pairs();

  /// Matches the views that the best model lacks with more others. Returns whether there were any.
  bool match_stragglers();

  // These replace the best model if they make a larger one.
  void place_cameras(Distortion distortion);
  void place_stragglers();

  /// Fits distortion to the best model, then takes in the matches that agree only now, and fits
  /// again. Where a step goes wrong, the model stays as it was before it.
  void refine_lenses();

  /// Whether the best model is made of these features.
  bool has_best_model() const { return has_best_model_; }
  std::size_t placed_shots() const { return shots_in(best()).size(); }

  const ColmapDatabase& database() const { return database_; }
  std::filesystem::path log() const { return colmap_.log(); }

 private:
  void extract_features();
  void read_features();
  /// Puts their matches into the database, and counts those of the pairs that have enough.
  MatchCounts match(const PicturePairs& pairs, const char* stage);
  std::string list_of(const MatchCounts& pairs) const;
  /// Has COLMAP check the listed pairs against the geometry of two views. Only then do they count.
  void verify(const std::string& list);
  /// Verifies the pairs that were held back from the first model. Returns whether there were any.
  bool admit_doubtful_pairs();
  std::string doubtful_list() const { return std::string(detail_.name) + "-doubtful.txt"; }

  void run_mapper(Distortion distortion, Colmap::Options options);
  /// Passes the best model through a command. Returns whether the result was adopted.
  bool improve(const char* command, Colmap::Options options);
  void adopt(const std::filesystem::path& model);
  std::set<const Shot*> shots_in(const std::filesystem::path& model) const;
  std::filesystem::path best() const { return workspace_.folder() / kBestModel; }

  std::string tolerance() const;
  /// "0" if all views are faces, whose lens is known.
  const char* refines_focal_length() const { return views_.front().face ? "0" : "1"; }

  void begin(const char* stage, std::size_t total);
  void report() const { progress_(stage_, std::min(done_ / total_, 1.0)); }

  const ColmapWorkspace& workspace_;
  std::span<const ShotView> views_;
  FeatureDetail detail_;
  OnProgress progress_;
  std::string stage_;
  double done_ = 0, total_ = 1;
  ColmapDatabase database_;
  Colmap colmap_;

  // For each view. The id is 0 if the database lacks it.
  std::vector<std::int64_t> ids_;
  std::vector<SiftDescriptors> descriptors_;
  Affinities similarities_;

  PicturePairs likely_;
  bool has_best_model_ = false;
};

}  // namespace hashlight
