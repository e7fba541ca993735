// The members of RandomUser that wait for the window, and check what it shows.
#include <atomic>

#include "tests/soak/random_user.hpp"
#include "tests/support/requirements.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/controls/banner.hpp"
#include "ui/filters/filter_panel.hpp"

namespace blitlens::test {

void RandomUser::check() {
  let_the_player_catch_up();
  const Player& player = window_->player();
  const auto expect_no_message = [this] {
    QStringList lines = part_of<ui::Banner>(*window_).lines();
    // The notice that parallel decoding is no faster is correct for clips this small.
    lines.removeIf([](const QString& line) { return line.contains("several are no faster"); });
    if (!lines.isEmpty()) {
      throw Error("the window says: {}", lines.join(" | ").toStdString());
    }
  };
  spin_until("the player to settle", [&] {
    expect_no_message();
    const PlaybackStatus status = player.status();
    return !status.is_opening && !status.is_seeking;
  });
  // With overlapping frames, the next frame may have been started before the action.
  for (int left = is_playing_ ? 2 : 0; left > 0; --left) {
    spin_until("another frame", [&, before = player.status().frame] {
      expect_no_message();
      return player.status().frame != before;
    });
  }

  if (const auto cards = part_of<ui::FilterPanel>(*window_).cards().size();
      cards != std::ssize(steps_)) {
    throw Error("there are {} filters, and should be {}", cards, steps_.size());
  }
  const QImage view = screen_->grabFramebuffer();
  const FrameMetadata metadata = screen_->shown().value_or(FrameMetadata{});
  const FrameNumber number = metadata.presentation.number;
  if (player.status().is_playing != is_playing_ || number != frame_.value_or(number)) {
    throw Error("it is {} at frame {}, and should be {} at {}",
                player.status().is_playing ? "playing" : "paused", number,
                is_playing_ ? "playing" : "paused", frame_.value_or(number));
  }
  const Size size = metadata.source.size;
  check_barcode(view, size, crop_.value_or(Rect{.size = size}), *clip_, number,
                is_bypassed_ ? Chain() : steps_);
  if (strategy_ != nullptr && metadata.strategy != strategy_) {
    throw Error("it runs on {}, and should on {}", metadata.strategy->id, strategy_->id);
  }
  const bool wants_nvdec =
      clip_->suits_nvdec && !part_of<QAction>(*window_, "Decode in Software").isChecked();
  if (is_required("nvdec") && (metadata.memory == Memory::cuda) != wants_nvdec) {
    throw Error("the frame is from the wrong decoder");
  }
  frame_ = is_playing_ ? std::nullopt : std::optional(number);
  check_sound();
  check_partner();
}

void RandomUser::wait_for_probe() {
  spin_until("the strategies' trials",
             [this] { return window_->capability_probe().is_complete(); });
}

void RandomUser::check_sound() {
  const Player& player = window_->player();
  const Pace pace = player.status().pace;
  const bool is_audible =
      clip_->has_sound && is_playing_ && !pace.is_backward && pace.speed >= 0.5 && pace.speed <= 2;
  spin_until(is_audible ? "sound" : "silence",
             [&] { return player.status().sound.is_playing == is_audible; });
}

/// Blocks until the player's status reflects every command sent so far.
void RandomUser::let_the_player_catch_up() {
  for (int round = 0; round < 2; ++round) {
    const auto has_run = std::make_shared<std::atomic<bool>>();
    window_->player().post([has_run](Playback& /*playback*/) { *has_run = true; });
    spin_until("the player to answer", [&] { return has_run->load(); });
  }
}

}  // namespace blitlens::test
