#include "core/export/splices.hpp"

#include "core/media/frame_clock.hpp"

namespace blitlens {
namespace {

bool is_a_splice(Duration step, Duration least) {
  return step < least || step > longest_gap_in_a_broadcast;
}

}  // namespace

void Splices::note_video(Duration pts, Duration dts, Duration duration) {
  constexpr Duration any_step(1);
  const bool is_spliced = video_ && is_a_splice(dts - video_->dts, any_step) &&
                          is_a_splice(pts - video_->latest_pts, any_step);
  if (is_spliced) {
    shift_ += video_->end - pts;
    gap_start_ = pts > video_->end ? std::optional(video_->end) : std::nullopt;
  }
  if (!video_ || is_spliced || pts > video_->latest_pts) {
    video_ = {dts, pts, pts + duration};
  }
  video_->dts = dts;
}

void Splices::follow(Place& track, Duration stamp, Duration duration) const {
  constexpr std::chrono::milliseconds jitter(100);
  // The last packets from before a splice may come after the video's first from behind it.
  const bool has_jumped = !track.end || is_a_splice(stamp - *track.end, -jitter);
  if (has_jumped || (gap_start_ && stamp >= *gap_start_)) {
    track.shift = shift_;
  }
  track.end = stamp + duration;
}

}  // namespace blitlens
