#pragma once

#include <deque>
#include <memory>
#include <random>

#include "tests/soak/barcode.hpp"
#include "tests/soak/bare_window.hpp"
#include "tests/soak/waiting.hpp"
#include "ui/window/main_window.hpp"

namespace blitlens::test {

/// Performs random actions on the real window, and tracks which picture it should show. A call
/// throws if the window shows a wrong picture or a message, or if a wait lasts a minute.
class RandomUser : Immovable {
 public:
  explicit RandomUser(unsigned seed);
  ~RandomUser();

  void open_window();
  /// Closes the window, whatever state it is in.
  void close_window();

  /// Performs one action, or several in quick succession, and then checks the picture.
  void act();
  /// Shows a clip through a pipe, and opens a file again while the pipe is still being read.
  void watch_a_pipe();
  /// Goes once through everything that can be done with a second video.
  void compare_two_videos();
  /// Brings the window to the same state each time, so that memory can be compared.
  void tidy_up();

  /// The latest actions, oldest first.
  const std::deque<std::string>& history() const { return history_; }
  std::size_t strategy_count() const { return strategies_.size(); }
  WidgetChanges widget_changes() const { return widget_changes_; }

 private:
  using Chain = std::vector<BarcodeStep>;

  void open_file();
  void page();
  void reload();
  void seek();
  void jump();
  void step();
  void play_or_pause();
  void change_pace();
  void listen();
  void switch_strategy();
  void cycle_strategy();
  void switch_decoder();
  void toggle_a_tool();
  void toggle_a_scope();
  void use_context_menu();
  void visit_full_screen();
  void resize();
  void reparent();

  // In random_edits.cpp.
  void add_filter();
  void edit_filter();
  void bypass();
  void undo_or_redo();
  void select();
  void hide_selection();
  void crop();
  void fill_opencv_with_programs();
  void reset_edits();
  /// Call just before `steps_` is changed by an edit that can be undone.
  void record_edit();

  // In random_comparison.cpp.
  void start_or_stop_comparing();
  void swap_videos();
  void nudge();
  void look_at_both();
  void go_to_worst_frame();
  void start_comparing();
  void check_partner();

  // In random_checks.cpp.
  void check();
  void let_the_player_catch_up();
  void check_sound();
  void wait_for_probe();

  void close_tools();
  void open(const BarcodeClip& clip, FrameNumber number, bool plays);
  void wait_for_file(const BarcodeClip& clip, const std::shared_ptr<const MediaInfo>& before);
  int below(std::size_t count);
  void trigger(const QString& action);
  void note(std::string what);

  std::mt19937 random_;
  std::vector<BarcodeClip> clips_ = barcode_clips();
  BarcodeClip piped_;  // one of those, under the name of a FIFO
  // The working strategies, known once the first window has probed them.
  std::vector<const Strategy*> strategies_;
  std::deque<std::string> history_;
  WidgetChanges widget_changes_;  // of `screen_`
  int sigma_position_ = 0;        // the sigma slider's last position in fill_opencv_with_programs

  std::unique_ptr<ui::MainWindow> window_;
  std::unique_ptr<QWidget> other_window_;  // exists while it holds `screen_`
  ui::Screen* screen_ = nullptr;
  QWidget* home_ = nullptr;

  // The state that the window is expected to show.
  const BarcodeClip* clip_ = nullptr;
  const BarcodeClip* second_ = nullptr;  // between actions, only `clip_` is in view
  // Unknown from the start of playback until a pause has been observed.
  std::optional<FrameNumber> frame_;
  bool is_playing_ = false;
  const Strategy* strategy_ = nullptr;
  Chain steps_;
  /// A step of the history: the chain on its other side, or else a change of the crop.
  struct Edit {
    std::optional<Chain> chain;
    std::optional<Rect> crop_before;
    std::optional<Rect> crop_after;
  };
  std::deque<Edit> undoable_;  // the latest steps, oldest first
  std::deque<Edit> redoable_;
  bool is_bypassed_ = false;
  std::optional<Rect> selection_;
  std::optional<Rect> crop_;
};

}  // namespace blitlens::test
