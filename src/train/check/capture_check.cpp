#include "train/check/capture_check.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>

#include "device/parallel.h"
#include "scene/pose_correction.h"
#include "train/check/pairing.h"
#include "train/check/photo_pair.h"
#include "train/check/unplaced.h"

namespace hashlight {
namespace {

/// Every correction, the likelier ones first.
constexpr std::array<PoseCorrection, 8> kConventions{{
    {},
    {.opencv_axes = true},
    {.invert = true},
    {.invert = true, .opencv_axes = true},
    {.transpose = true},
    {.transpose = true, .opencv_axes = true},
    {.transpose = true, .invert = true},
    {.transpose = true, .invert = true, .opencv_axes = true},
}};

/// Fewer matches than this are no evidence.
constexpr std::size_t kFewestMatches = 24;

/// A corner that a convention explains, and the frame that it is in.
struct Vote {
  const Frame* frame = nullptr;
  CornerMatch match;
};

/// A corner votes for each convention under which it matches well, and about as well as under any.
struct Ballot {
  std::array<std::vector<Vote>, kConventions.size()> votes;
  std::size_t corners = 0;

  /// Whether a convention has more votes than chance would give it.
  bool supports(std::size_t convention) const {
    return votes[convention].size() >= kFewestMatches && 6 * votes[convention].size() > corners;
  }
};

Ballot vote_on_conventions(std::span<const FramePair> pairs, PoseCorrection applied) {
  std::vector<std::array<std::vector<CornerMatch>, kConventions.size()>> matches(pairs.size());
  parallel_for(pairs.size(), 1, [&](std::size_t pair) {
    const Frame &first = *pairs[pair].first, &second = *pairs[pair].second;
    const PhotoPair photos(first, second);
    std::ranges::transform(kConventions, matches[pair].begin(), [&](PoseCorrection convention) {
      return photos.match(corrected(as_stated(first.camera.pose, applied), convention),
                          corrected(as_stated(second.camera.pose, applied), convention));
    });
  });
  Ballot ballot;
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    for (std::size_t corner = 0; corner < matches[pair][0].size(); ++corner, ++ballot.corners) {
      float best = -1;
      for (const auto& under_one : matches[pair]) best = std::max(best, under_one[corner].score);
      for (std::size_t i = 0; i < kConventions.size(); ++i) {
        const CornerMatch& match = matches[pair][i][corner];
        if (match.is_good() && 1 - match.score < 1.5F * (1 - best) + 0.01F) {
          ballot.votes[i].push_back({pairs[pair].first, match});
        }
      }
    }
  }
  return ballot;
}

/// The index of the convention that the photos clearly prefer, or else `current`.
std::size_t winner_of(const Ballot& ballot, std::size_t current) {
  const auto count = [&](std::size_t i) { return ballot.votes[i].size(); };
  std::size_t best = 0;
  for (std::size_t i = 1; i < kConventions.size(); ++i) {
    if (10 * count(i) > 11 * count(best)) best = i;
  }
  return ballot.supports(best) && count(best) > 2 * count(current) ? best : current;
}

std::string convention_warning(PoseCorrection right, PoseCorrection applied) {
  std::vector<std::string_view> causes, flags;
  const auto add = [&](bool needed, std::string_view cause, std::string_view flag) {
    if (!needed) return;
    causes.push_back(cause);
    flags.push_back(flag);
  };
  add(right.transpose, "to have transposed rotations", "--transpose_rotations");
  add(right.invert, "to be inverted (world to camera)", "--invert_poses");
  add(right.opencv_axes, "to be in OpenCV's axes (y down, z forward)", "--opencv_axes");
  if (flags.empty()) {
    return "the photos agree far better with the poses as they are stated; leave out "
           "--transpose_rotations, --invert_poses and --opencv_axes";
  }
  return fmt::format("the poses seem {}, since the photos agree far better that way; add {}{}",
                     fmt::join(causes, " and "), fmt::join(flags, " "),
                     applied == PoseCorrection{} ? "" : " and no other flag for poses");
}

/// What the depth maps must be multiplied by to agree with stereo, if most corners say the same.
std::optional<double> depth_factor(std::span<const Vote> votes) {
  constexpr float kLeastParallax = 5;
  constexpr double kAgreement = 1.4;
  std::vector<double> factors;
  for (const auto& [frame, match] : votes) {
    const DepthMap& map = frame->depth;
    if (map.depths.empty() || match.parallax < kLeastParallax || !(match.depth > 0)) continue;
    const auto row = static_cast<std::size_t>(match.place.y * map.height);
    const auto column = static_cast<std::size_t>(match.place.x * map.width);
    const float stated = map.depths[row * map.width + column];
    if (stated > 0) factors.push_back(match.depth / stated);
  }
  if (factors.size() < kFewestMatches) return std::nullopt;
  std::ranges::sort(factors);
  const double median = factors[factors.size() / 2];
  const auto agreeing = std::ranges::count_if(factors, [&](double factor) {
    return factor < median * kAgreement && median < factor * kAgreement;
  });
  return 2 * agreeing > std::ssize(factors) ? std::optional(median) : std::nullopt;
}

std::optional<std::string> depth_scale_warning(std::span<const Vote> votes, double applied) {
  const std::optional<double> factor = depth_factor(votes);
  if (!factor || (*factor > 0.75 && *factor < 1 / 0.75)) return std::nullopt;
  // Most such mistakes are of the unit.
  const double measured = *factor * applied;
  const double power_of_ten = std::pow(10, std::round(std::log10(measured)));
  const double rest = measured / power_of_ten;
  const double scale =
      power_of_ten * (std::abs(rest - 1) < 0.15 ? 1 : std::round(100 * rest) / 100);
  return fmt::format(
      "the depth maps' scale disagrees with the poses: they put surfaces {:.4g} times as far as "
      "the photos do; add --depth_scale {:g}, or correct the depth's unit in the camera file",
      applied / scale, scale);
}

/// Whether even the widest pairs show nearly everything as if it were infinitely far away.
bool barely_move(std::span<const FramePair> pairs) {
  constexpr float kNoParallax = 2;
  std::size_t corners = 0, matched = 0, still = 0;
  for (const auto& [first, second] : pairs) {
    const PhotoPair photos(*first, *second);
    for (const CornerMatch& match : photos.match(first->camera.pose, second->camera.pose)) {
      ++corners;
      if (!match.is_good()) continue;
      ++matched;
      if (match.parallax < kNoParallax) ++still;
    }
  }
  return still >= kFewestMatches && 4 * still > corners && 5 * still > 4 * matched;
}

bool share_one_position(std::span<const Frame* const> frames) {
  return frames.size() > 1 && std::ranges::all_of(frames, [&](const Frame* frame) {
           return frame->camera.pose.position == frames[0]->camera.pose.position;
         });
}

}  // namespace

std::vector<std::string> capture_warnings(const Scene& scene, const SceneOptions& options) {
  std::vector<const Frame*> frames;
  for (const Frame& frame : scene.frames) {
    if (frame.split == Split::kTrain && PhotoPair::can_use(frame)) frames.push_back(&frame);
  }
  const Ballot ballot = vote_on_conventions(neighboring_pairs(frames), options.poses);
  const std::size_t current = std::ranges::find(kConventions, options.poses) - kConventions.begin();
  const std::size_t winner = winner_of(ballot, current);

  std::vector<std::string> warnings;
  if (winner != current) {
    warnings.push_back(convention_warning(kConventions[winner], options.poses));
  } else if (barely_move(widest_pairs(frames))) {
    warnings.emplace_back(
        "the cameras barely move, so the photos do not show how far away things are; capture "
        "again, walking around the subject rather than turning on the spot");
  } else if (share_one_position(frames)) {
    warnings.emplace_back(
        "the cameras do not move at all, since every pose states the same position; export them "
        "again, or let Hashlight find them from the photos alone");
  }
  if (ballot.supports(winner)) {
    const auto warning = depth_scale_warning(ballot.votes[winner], options.depth_scale);
    if (warning) warnings.push_back(*warning);
  }
  if (const auto warning = few_placed_warning(scene)) warnings.push_back(*warning);
  return warnings;
}

}  // namespace hashlight
