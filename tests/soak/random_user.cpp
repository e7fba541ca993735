#include "tests/soak/random_user.hpp"

#include <algorithm>
#include <array>

#include <QCheckBox>
#include <QContextMenuEvent>
#include <QCoreApplication>
#include <QLayout>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QStatusBar>
#include <QTest>
#include <QWindow>

#include "tests/support/requirements.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/inspector/inspector.hpp"
#include "ui/menus/picture_menu.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {

namespace {

constexpr std::array tool_actions{"Overlap Frames", "Overlay", "Full Overlay", "Inspector",
                                  "Filters",        "Timings", "Playlist",     "Select",
                                  "Boxes",          "Labels",  "Points",       "Mask"};

/// Each slot in llvmpipe's queue of 64 keeps its last framebuffer, so several of earlier sizes stay
/// in the heap. Queuing work faster than it is done reuses the slots.
void release_old_framebuffers(QOpenGLWidget& widget) {
  widget.makeCurrent();
  QOpenGLFunctions& gl = *widget.context()->functions();
  for (int queued = 0; queued < 256; ++queued) {
    gl.glClear(GL_COLOR_BUFFER_BIT);
    gl.glFlush();
  }
  gl.glFinish();
  widget.doneCurrent();
  widget.update();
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
  QObject::connect(screen_, &QOpenGLWidget::frameSwapped, [this, shown = QSize()]() mutable {
    widget_changes_.resizes += screen_->size() != shown ? 1 : 0;
    shown = screen_->size();
  });
  home_ = screen_->parentWidget();
  strategy_ = nullptr;
  reset_edits();
  window_->player().post([](Playback& playback) { playback.set_speed(4); });
  window_->resize(900, 560);
  show_and_wait(*window_);
  open_file();

  if (strategies_.empty()) {
    wait_for_probe();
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
      {&RandomUser::seek, 16},
      {&RandomUser::step, 15},
      {&RandomUser::switch_strategy, 9},
      {&RandomUser::edit_filter, 8},
      {&RandomUser::play_or_pause, 6},
      {&RandomUser::add_filter, 5},
      {&RandomUser::jump, 5},
      {&RandomUser::toggle_a_tool, 5},
      {&RandomUser::undo_or_redo, 4},
      {&RandomUser::resize, 3},
      {&RandomUser::cycle_strategy, 3},
      {&RandomUser::select, 3},
      {&RandomUser::page, 3},
      {&RandomUser::change_pace, 2},
      {&RandomUser::bypass, 2},
      {&RandomUser::listen, 2},
      {&RandomUser::open_file, 2},
      {&RandomUser::crop, 2},
      {&RandomUser::hide_selection, 1},
      {&RandomUser::watch_a_pipe, 2},
      {&RandomUser::start_or_stop_comparing, 2},
      {&RandomUser::look_at_both, 2},
      {&RandomUser::nudge, 2},
      {&RandomUser::toggle_a_scope, 2},
      {&RandomUser::go_to_worst_frame, 1},
      {&RandomUser::swap_videos, 1},
      {&RandomUser::reload, 1},
      {&RandomUser::use_context_menu, 1},
      {&RandomUser::visit_full_screen, 1},
      {&RandomUser::switch_decoder, 1},
      {&RandomUser::reparent, 1},
  });
  int lots = 0;
  for (const auto& [action, weight] : actions) {
    lots += weight;
  }
  for (int left = below(5) == 0 ? 3 : 1; left > 0; --left) {
    int lot = below(lots);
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
  reset_edits();
  // Panels, scopes and overlapping frames hold buffers, and the pace decides what is decoded ahead.
  for (QCheckBox* scope : part_of<ui::Inspector>(*window_).findChildren<QCheckBox*>()) {
    scope->setChecked(false);
  }
  close_tools();
  window_->player().post([](Playback& playback) {
    playback.set_speed(4);
    playback.set_backward(false);
  });
  part_of<QAction>(*window_, "Decode in Software").setChecked(false);
  window_->resize(900, 560);
  fill_opencv_with_programs();
  close_tools();  // adding filters has opened their panel
  trigger("auto");
  strategy_ = nullptr;
  open(clips_.front(), 0, false);
  check();
  release_old_framebuffers(*screen_);
}

void RandomUser::close_tools() {
  for (const char* tool : tool_actions) {
    if (part_of<QAction>(*window_, tool).isChecked()) {
      trigger(tool);
    }
  }
}

void RandomUser::open_file() {
  const BarcodeClip& clip = clips_.at(below(clips_.size()));
  const int number = below(BarcodeClip::frames);
  open(clip, number, below(4) == 0);
}

void RandomUser::open(const BarcodeClip& clip, FrameNumber number, bool plays) {
  note(fmt::format("open {} at {}{}", clip.path.filename().string(), number,
                   plays ? ", playing" : ""));
  const auto before = window_->player().status().source.info;
  window_->open({clip.path, number, !plays});
  second_ = nullptr;
  is_playing_ = plays;
  frame_ = plays ? std::nullopt : std::optional(number);
  wait_for_file(clip, before);
}

/// Until the new file has opened, commands would apply to the old file.
void RandomUser::wait_for_file(const BarcodeClip& clip,
                               const std::shared_ptr<const MediaInfo>& before) {
  clip_ = &clip;
  spin_until(clip.path.string(), [&] {
    const PlaybackStatus status = window_->player().status();
    return !status.is_opening && status.source.info != before &&
           status.source.info->input.path == clip.path;
  });
  let_the_player_catch_up();
}

void RandomUser::page() {
  const int last = static_cast<int>(clips_.size()) - 1;
  const int from = static_cast<int>(clip_->id);
  // Two presses in quick succession must both count.
  const int to = std::clamp(from + std::array{-2, -1, 1, 2}.at(below(4)), 0, last);
  const auto before = window_->player().status().source.info;
  for (int presses = std::abs(to - from); presses > 0; --presses) {
    trigger(to < from ? "Previous File" : "Next File");
  }
  if (to == from) {
    trigger(from == 0 ? "Previous File" : "Next File");  // paging stops at both ends
    spin_until("the playlist's end",
               [this] { return window_->statusBar()->currentMessage().startsWith("There is no"); });
    window_->statusBar()->clearMessage();
    return;
  }
  if (second_ == nullptr) {  // a comparison keeps its frame
    frame_ = is_playing_ ? std::nullopt : std::optional<FrameNumber>(0);
  }
  wait_for_file(clips_.at(to), before);
}

void RandomUser::reload() {
  check();  // a change of decoder also reopens the file, and must not be taken for the reload
  const auto before = window_->player().status().source.info;
  trigger("Reload");
  wait_for_file(*clip_, before);
}

void RandomUser::jump() {
  SharedIndex index;
  spin_until("the index", [&] {
    index = window_->player().status().source.index;
    return index != nullptr;
  });
  seek();  // or the jump would add to the time that an earlier jump aimed at
  const bool is_forward = below(2) == 0;
  const int seconds = std::array{0, 1, 1, 10}.at(below(4));
  if (seconds == 0) {
    trigger(is_forward ? "Next Keyframe" : "Previous Keyframe");
  } else {
    trigger(QString(is_forward ? "Forward " : "Back ") +
            (seconds == 1 ? "1 Second" : "10 Seconds"));
  }
  if (frame_ && seconds != 0) {
    frame_ = clip_->frame_after(*frame_, is_forward ? seconds : -seconds);
  } else if (frame_ && is_forward) {
    frame_ = index->next_seek_point(*frame_ + 1).value_or(*frame_);
  } else if (frame_) {
    const std::optional<SeekPoint> keyframe = index->seek_point_for(*frame_ - 1);
    frame_ = keyframe ? keyframe->number : 0;
  }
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

void RandomUser::listen() {
  if (!clip_->has_sound || !is_playing_) {
    open(clips_.front(), below(BarcodeClip::frames), true);
  }
  const double speed = std::array{0.5, 1.0, 1.0, 2.0}.at(below(4));
  note(fmt::format("listen at speed {}", speed));
  window_->player().post([speed](Playback& playback) {
    playback.set_speed(speed);
    playback.set_backward(false);
  });
  check();
  trigger(std::array{"Mute", "Volume Up", "Volume Down"}.at(below(3)));
  if (below(2) == 0) {
    const std::optional<int> track = window_->player().status().sound.stream;
    trigger("Next Track");
    spin_until("the other track", [&] { return window_->player().status().sound.stream != track; });
  }
}

void RandomUser::cycle_strategy() {
  wait_for_probe();
  check();  // from auto, the cycle starts at the strategy in use
  const bool is_forward = below(2) == 0;
  const auto place =
      std::ranges::find(strategies_, screen_->shown().value_or(FrameMetadata{}).strategy) -
      strategies_.begin();
  const auto count = std::ssize(strategies_);
  strategy_ = strategies_.at((place + count + (is_forward ? 1 : -1)) % count);
  trigger(is_forward ? "Next Strategy" : "Previous Strategy");
}

void RandomUser::switch_strategy() {
  strategy_ = strategies_.at(below(strategies_.size()));
  trigger(ui::to_qt(strategy_->id));
}

void RandomUser::switch_decoder() {
  trigger("Decode in Software");
}

void RandomUser::toggle_a_tool() {
  trigger(tool_actions.at(below(tool_actions.size())));
}

void RandomUser::toggle_a_scope() {
  if (!part_of<QAction>(*window_, "Inspector").isChecked()) {
    trigger("Inspector");
  }
  const auto switches = part_of<ui::Inspector>(*window_).findChildren<QCheckBox*>();
  QCheckBox& scope = *switches.at(below(switches.size()));
  note("switch the " + scope.objectName().toStdString());
  scope.click();
}

void RandomUser::use_context_menu() {
  note("context menu");
  QContextMenuEvent click(QContextMenuEvent::Mouse, {20, 20}, screen_->mapToGlobal(QPoint(20, 20)));
  QCoreApplication::sendEvent(screen_, &click);
  auto& menu = part_of<ui::PictureMenu>(*window_);
  // None of these changes the picture.
  const QString name = std::array{"Fit", "Overlay", "Inspector", "Copy Frame"}.at(below(4));
  if (!menu.actions().contains(&part_of<QAction>(*window_, name))) {
    throw Error("the context menu lacks {}", name.toStdString());
  }
  menu.close();
  trigger(name);
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

void RandomUser::visit_full_screen() {
  for (const bool is_on : {true, false}) {
    trigger("Full Screen");
    QTest::mouseMove(window_->windowHandle(), {50 + below(100), 100});
    check();
    spin_until("full screen to follow", [&] { return window_->isFullScreen() == is_on; });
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
    ++widget_changes_.moves;
    other_window_ = std::make_unique<QWidget>();
    (new QVBoxLayout(other_window_.get()))->addWidget(screen_);
    show_and_wait(*other_window_);
  }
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
