#include "tests/soak/random_user.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

#include <QCheckBox>
#include <QCoreApplication>
#include <QLayout>
#include <QSlider>
#include <QWindow>

#include "tests/support/requirements.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/controls/banner.hpp"
#include "ui/filters/filter_card.hpp"
#include "ui/filters/filter_panel.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {
namespace {

/// Processes events until `is_done`. Qt Test's wait functions sleep for longer than most actions
/// take.
void spin_until(std::string_view what, const std::function<bool()>& is_done) {
  const auto deadline = Clock::now() + std::chrono::minutes(1);
  while (true) {
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    if (is_done()) {
      return;
    }
    if (Clock::now() > deadline) {
      throw Error("timed out waiting for {}", what);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void show_and_wait(QWidget& window) {
  window.show();
  spin_until("a window", [&] { return window.windowHandle()->isExposed(); });
}

}  // namespace

RandomUser::RandomUser(unsigned seed) : random_(seed) {}

RandomUser::~RandomUser() {
  refusal_from([this] { close_window(); });
}

void RandomUser::open_window() {
  note("open a window");
  window_ = std::make_unique<ui::MainWindow>(ui::Preferences{});
  screen_ = &part_of<ui::Screen>(*window_);
  home_ = screen_->parentWidget();
  strategy_ = nullptr;
  steps_.clear();
  window_->player().post([](Playback& playback) { playback.set_speed(4); });
  window_->resize(900, 560);
  show_and_wait(*window_);
  open_file();

  if (strategies_.empty()) {
    spin_until("the strategies' trials",
               [this] { return window_->capability_probe().is_complete(); });
    for (const auto& [strategy, refusal] : window_->capability_probe().diagnosis().probe_results) {
      if (!refusal) {
        strategies_.push_back(strategy);
      } else if (is_required(strategy->id)) {
        throw Error("{} is required, but {}", strategy->id, refusal->reason);
      }
    }
  }
  check();
}

void RandomUser::close_window() {
  if (other_window_) {
    reparent();
  }
  if (window_) {
    note("close the window");
    window_->close();
    window_.reset();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
}

void RandomUser::act() {
  using Action = void (RandomUser::*)();
  static constexpr auto actions = std::to_array<std::pair<Action, int>>({
      {&RandomUser::seek, 24},
      {&RandomUser::step, 23},
      {&RandomUser::switch_strategy, 14},
      {&RandomUser::edit_filter, 10},
      {&RandomUser::play_or_pause, 8},
      {&RandomUser::add_filter, 6},
      {&RandomUser::resize, 4},
      {&RandomUser::toggle_a_tool, 4},
      {&RandomUser::change_pace, 3},
      {&RandomUser::open_file, 2},
      {&RandomUser::switch_decoder, 1},
      {&RandomUser::reparent, 1},
  });
  for (int left = below(5) == 0 ? 3 : 1; left > 0; --left) {
    int lot = below(100);
    const auto* drawn = std::ranges::find_if(
        actions, [&](const auto& action) { return (lot -= action.second) < 0; });
    (this->*drawn->first)();
  }
  check();
}

void RandomUser::tidy_up() {
  if (other_window_) {
    reparent();
  }
  trigger("Remove All");
  steps_.clear();
  part_of<QAction>(*window_, "Decode in Software").setChecked(false);
  trigger("auto");
  strategy_ = nullptr;
  window_->resize(900, 560);
  open(clips_.front(), 0, false);
  check();
}

void RandomUser::open_file() {
  const BarcodeClip& clip = clips_.at(below(clips_.size()));
  const int number = below(BarcodeClip::frames);
  open(clip, number, below(4) == 0);
}

void RandomUser::open(const BarcodeClip& clip, FrameNumber number, bool plays) {
  note(fmt::format("open {} at {}{}", clip.path.filename().string(), number,
                   plays ? ", playing" : ""));
  window_->open({clip.path, number, !plays});
  clip_ = &clip;
  is_playing_ = plays;
  frame_ = plays ? std::nullopt : std::optional(number);
  // Until the new file has opened, commands would apply to the old file.
  let_the_player_catch_up();
  spin_until("the file", [this] { return !window_->player().status().is_opening; });
}

void RandomUser::seek() {
  const int number = below(BarcodeClip::frames);
  note(fmt::format("seek {}", number));
  if (is_playing_ && below(2) == 0) {
    note("and pause, before the next frame");
    window_->player().post([number](Playback& playback) {
      playback.seek(number);
      playback.set_playing(false);
    });
    is_playing_ = false;
  } else {
    emit part_of<ui::Timeline>(*window_).seek_requested(number);
  }
  frame_ = is_playing_ ? std::nullopt : std::optional<FrameNumber>(number);
}

void RandomUser::step() {
  const int by = below(2) == 0 ? -1 : 1;
  note(fmt::format("step {}", by));
  trigger(by < 0 ? "Previous Frame" : "Next Frame");
  is_playing_ = false;
  if (frame_) {
    frame_ = std::clamp<FrameNumber>(*frame_ + by, 0, BarcodeClip::frames - 1);
  }
}

void RandomUser::play_or_pause() {
  is_playing_ = !is_playing_;
  note(is_playing_ ? "play" : "pause");
  window_->player().post([](Playback& playback) { playback.toggle_playing(); });
  frame_.reset();
}

void RandomUser::change_pace() {
  const Pace pace{std::array{1.0, 4.0, 4.0, Pace::unpaced, Pace::unpaced}.at(below(5)),
                  below(2) == 0};
  note(fmt::format("speed {}{}", pace.speed, pace.is_backward ? ", backwards" : ""));
  window_->player().post([pace](Playback& playback) {
    playback.set_speed(pace.speed);
    playback.set_backward(pace.is_backward);
  });
}

void RandomUser::switch_strategy() {
  strategy_ = strategies_.at(below(strategies_.size()));
  trigger(ui::to_qt(strategy_->id));
}

void RandomUser::switch_decoder() {
  trigger("Decode in Software");
}

void RandomUser::toggle_a_tool() {
  trigger(std::array{"Overlap Frames", "Overlay", "Inspector", "Filters"}.at(below(4)));
}

void RandomUser::add_filter() {
  const std::string name = barcode_filters()[below(barcode_filters().size())];
  if (steps_.size() >= 4 ||
      (name == "difference" && std::ranges::count(steps_, name, &Step::name) > 0)) {
    edit_filter();
    return;
  }
  trigger("Add " + ui::to_qt(name));
  steps_.push_back({name});
}

void RandomUser::edit_filter() {
  if (steps_.empty()) {
    add_filter();
    return;
  }
  const int place = below(steps_.size());
  Step& edited = steps_.at(place);
  const ui::FilterCard& card = *part_of<ui::FilterPanel>(*window_).cards().at(place);
  note(fmt::format("edit {} at {}:", edited.name, place));
  if (const int how = below(4); how == 0 && edited.is_on && edited.name == "gaussian") {
    auto& sigma = part_of<QSlider>(card, "gaussian sigma");
    sigma.setValue(sigma.minimum() + below(sigma.maximum() - sigma.minimum()));
  } else if (how <= 1) {
    note("switch it");
    part_of<QCheckBox>(card).click();
    edited.is_on = !edited.is_on;
  } else if (how == 2 && place > 0) {
    note("move it up");
    part_of<QAction>(card, "Move up").trigger();
    std::swap(edited, steps_.at(place - 1));
  } else {
    note("remove it");
    part_of<QAction>(card, "Remove").trigger();
    steps_.erase(steps_.begin() + place);
  }
}

void RandomUser::resize() {
  const int width = 500 + below(600);
  const int height = 400 + below(300);
  note(fmt::format("resize to {}x{}", width, height));
  screen_->window()->resize(width, height);
}

void RandomUser::reparent() {
  note("reparent");
  if (other_window_) {
    home_->layout()->addWidget(screen_);
    other_window_.reset();
  } else {
    other_window_ = std::make_unique<QWidget>();
    (new QVBoxLayout(other_window_.get()))->addWidget(screen_);
    show_and_wait(*other_window_);
  }
}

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

  const Barcode seen = read_barcode(screen_->grabFramebuffer());
  const FrameMetadata metadata = screen_->shown().value_or(FrameMetadata{});
  const FrameNumber number = metadata.presentation.number;
  if (player.status().is_playing != is_playing_ || number != frame_.value_or(number)) {
    throw Error("it is {} at frame {}, and should be {} at {}",
                player.status().is_playing ? "playing" : "paused", number,
                is_playing_ ? "playing" : "paused", frame_.value_or(number));
  }
  if (const Barcode wanted = clip_->expected(number, chain()); seen != wanted) {
    throw Error("frame {} on {} reads {}, and should read {}", number, metadata.strategy->id,
                seen.to_string(), wanted.to_string());
  }
  if (strategy_ != nullptr && metadata.strategy != strategy_) {
    throw Error("it runs on {}, and should on {}", metadata.strategy->id, strategy_->id);
  }
  const bool wants_nvdec =
      clip_->suits_nvdec && !part_of<QAction>(*window_, "Decode in Software").isChecked();
  if (is_required("nvdec") && (metadata.memory == Memory::cuda) != wants_nvdec) {
    throw Error("the frame is from the wrong decoder");
  }
  frame_ = is_playing_ ? std::nullopt : std::optional(number);
}

/// Blocks until the player's status reflects every command sent so far.
void RandomUser::let_the_player_catch_up() {
  for (int round = 0; round < 2; ++round) {
    const auto has_run = std::make_shared<std::atomic<bool>>();
    window_->player().post([has_run](Playback& /*playback*/) { *has_run = true; });
    spin_until("the player to answer", [&] { return has_run->load(); });
  }
}

FilterChain RandomUser::chain() const {
  FilterChain filters;
  for (const auto& [name, is_on] : steps_) {
    if (is_on) {
      filters.push_back(Filter::parse(name));
    }
  }
  return filters;
}

int RandomUser::below(std::size_t count) {
  // Unlike a std distribution, modulo gives the same sequence with every standard library.
  return static_cast<int>(random_() % count);
}

void RandomUser::trigger(const QString& action) {
  note(action.toStdString());
  part_of<QAction>(*window_, action).trigger();
}

void RandomUser::note(std::string what) {
  history_.push_back(std::move(what));
  if (history_.size() > 30) {
    history_.pop_front();
  }
}

}  // namespace blitlens::test
