// The members of RandomUser that compare two videos.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "tests/soak/random_user.hpp"
#include "tests/ui/window_driver.hpp"

namespace blitlens::test {

void RandomUser::compare_two_videos() {
  start_comparing();
  spin_until("the measurements", [this] {
    return window_->comparer().result()->stage >= ComparisonResult::Stage::finished;
  });
  for (const auto action : {&RandomUser::go_to_worst_frame, &RandomUser::nudge,
                            &RandomUser::look_at_both, &RandomUser::swap_videos}) {
    (this->*action)();
    check();
  }
}

void RandomUser::start_or_stop_comparing() {
  if (second_ == nullptr || below(2) == 0) {
    start_comparing();
    return;
  }
  trigger("Stop Comparing");
  second_ = nullptr;
  check();
}

void RandomUser::start_comparing() {
  check();
  second_ = &clips_.at(below(clips_.size()));
  note("compare with " + second_->path.filename().string());
  window_->comparer().compare_with(second_->path);
  let_the_player_catch_up();
  spin_until("the second video", [this] {
    const std::optional<SecondVideoStatus> second = window_->player().status().second;
    return second && second->source.info;
  });
  let_the_player_catch_up();
  trigger("Compare: Off");
  check();
}

void RandomUser::swap_videos() {
  if (second_ == nullptr) {
    start_comparing();
  }
  check();
  if (!is_playing_) {
    nudge();  // or the offset that is being looked for could change the partner
    check();
  }
  spin_until("the second video's index", [this] {
    const std::optional<SecondVideoStatus> second = window_->player().status().second;
    return second && second->source.index;
  });
  const PlaybackStatus before = window_->player().status();
  if (frame_) {
    frame_ =
        std::clamp<FrameNumber>(*frame_ + window_->comparer().offset(), 0, BarcodeClip::frames - 1);
  }
  trigger("Swap A and B");
  wait_for_file(*std::exchange(second_, clip_), before.source.info);
}

void RandomUser::nudge() {
  if (second_ == nullptr) {
    start_comparing();
  }
  trigger(below(2) == 0 ? "Lower the Offset" : "Raise the Offset");
}

/// Passes through one view of the two videos, and reads B's barcode in the flip.
void RandomUser::look_at_both() {
  if (second_ == nullptr) {
    start_comparing();
  }
  trigger(std::array{"Compare: Wipe", "Compare: Side by Side", "Compare: Difference",
                     "Toggle the Heat Map"}
              .at(below(4)));
  screen_->grabFramebuffer();
  trigger("Compare: Off");
  trigger("Apply Filters To: A");
  check();
  trigger("Show the Other Side");
  const QImage view = screen_->grabFramebuffer();
  const FrameMetadata frame = screen_->shown().value_or(FrameMetadata{});
  if (frame.reference) {
    const Size size = frame.source.size;  // B is drawn onto A's geometry
    check_barcode(view, size, crop_.value_or(Rect{.size = size}), *second_,
                  frame.reference->presentation.number, {});
  }
  trigger("Apply Filters To: Both");
  trigger("Compare: Off");
  if (below(4) == 0) {
    trigger("Find the Offset");
  }
}

void RandomUser::go_to_worst_frame() {
  if (second_ == nullptr) {
    start_comparing();
  }
  check();
  const ui::Comparer& comparer = window_->comparer();
  trigger("Worst Frame");  // of those measured so far
  if (const std::string& failure = comparer.result()->failure; !failure.empty()) {
    throw Error("measuring failed: {}", failure);
  }
  const std::vector<FrameNumber> worst = comparer.result()->worst_frames(1);
  if (!worst.empty() && std::isfinite(comparer.result()->overall.psnr)) {
    frame_ = worst.front();
    is_playing_ = false;
  }
}

/// All clips have equally many frames, so they are paired by number once they are indexed.
void RandomUser::check_partner() {
  spin_until("the second video and its frame", [this] {
    const PlaybackStatus status = window_->player().status();
    if (second_ == nullptr || !status.second || !status.frame) {
      return second_ == nullptr && !status.second && !window_->comparer().is_comparing();
    }
    const FrameNumber wanted = status.frame->presentation.number + window_->comparer().offset();
    const std::optional<ReferenceMetadata>& partner = status.frame->reference;
    const bool is_right = partner ? partner->presentation.number == wanted
                                  : wanted < 0 || wanted >= BarcodeClip::frames;
    return status.second->video.input.path == second_->path && status.frame->is_paired && is_right;
  });
}

}  // namespace blitlens::test
