#include "session/live/guest.h"

#include <utility>

#include "camera/sub_camera.h"

namespace hashlight::live {
namespace {

constexpr std::size_t kMostWaitingCommands = 32;
constexpr std::size_t kMostNotices = 8;
/// Longer than a front end waits for a frame before it asks again.
constexpr double kWatchingSeconds = 2;

}  // namespace

bool Guest::send(Command command) {
  const std::scoped_lock lock(mutex_);
  if (!news_.status || commands_.size() >= kMostWaitingCommands) return false;
  commands_.push_back(std::move(command));
  return true;
}

void Guest::look(const ViewRequest& view) {
  const std::scoped_lock lock(mutex_);
  view_ = view;
  ++views_;
}

std::shared_ptr<const Guest::Frame> Guest::fetch_frame(std::int64_t shown, double seconds) {
  std::unique_lock lock(mutex_);
  since_request_.emplace();
  const auto is_ready = [&] { return frame_ && frames_ != shown; };
  painted_.wait_for(lock, std::chrono::duration<double>(seconds),
                    [&] { return is_ready() || is_closed_; });
  if (!is_ready()) return nullptr;
  fetched_ = frames_;
  return frame_;
}

Guest::News Guest::news() const {
  const std::scoped_lock lock(mutex_);
  return news_;
}

void Guest::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  painted_.notify_all();
}

void Guest::tell_task(TaskProgress task) {
  const std::scoped_lock lock(mutex_);
  news_.task = std::move(task);
}

void Guest::hear(const WorkerStatus& status, std::span<const Event> events) {
  const std::scoped_lock lock(mutex_);
  if (!news_.status || news_.status->model != status.model) ++news_.revision;
  news_.status = status;
  for (const Event& event : events) {
    const auto* const notice = std::get_if<event::Notice>(&event);
    if (notice == nullptr) continue;
    if (news_.notices.size() == kMostNotices) news_.notices.pop_front();
    news_.notices.push_back(*notice);
    ++news_.notices_in_all;
  }
}

void Guest::leave() {
  const std::scoped_lock lock(mutex_);
  news_.status.reset();
  news_.task = {"finishing"};
  commands_.clear();
}

std::vector<Command> Guest::take_commands() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(commands_, {});
}

bool Guest::has_wishes(std::int64_t seen) const {
  const std::scoped_lock lock(mutex_);
  return !commands_.empty() || views_ != seen;
}

std::optional<ViewRequest> Guest::view_after(std::int64_t& seen) const {
  const std::scoped_lock lock(mutex_);
  return std::exchange(seen, views_) != views_ ? view_ : std::nullopt;
}

bool Guest::is_watching() const {
  const std::scoped_lock lock(mutex_);
  return since_request_ && since_request_->seconds() < kWatchingSeconds;
}

bool Guest::wants_frame() const {
  const bool watches = is_watching();
  const std::scoped_lock lock(mutex_);
  return watches && fetched_ == frames_;
}

std::int64_t Guest::frames() const {
  const std::scoped_lock lock(mutex_);
  return frames_;
}

bool Guest::paint(Renderable& model, const FrameRequest& request,
                  const std::function<bool()>& interrupted) {
  auto frame = std::make_shared<Frame>();
  frame->camera = request.camera;
  frame->is_coarse = request.camera.intrinsics.width < request.full_width;
  Picture& picture = frame->picture;
  picture = model.render(band_of(request.camera, 0, request.bands).camera, request.options);
  for (int band = 1; band < request.bands; ++band) {
    if (interrupted()) return false;
    const Picture rows =
        model.render(band_of(request.camera, band, request.bands).camera, request.options);
    picture.pixels.insert(picture.pixels.end(), rows.pixels.begin(), rows.pixels.end());
    picture.height += rows.height;
  }
  const std::scoped_lock lock(mutex_);
  frame->number = ++frames_;
  frame_ = std::move(frame);
  painted_.notify_all();
  return true;
}

}  // namespace hashlight::live
