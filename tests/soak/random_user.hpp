#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <random>

#include "tests/soak/barcode.hpp"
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
  /// Brings the window to the same state each time, so that memory can be compared.
  void tidy_up();

  /// The latest actions, oldest first.
  const std::deque<std::string>& history() const { return history_; }
  std::size_t strategy_count() const { return strategies_.size(); }

 private:
  struct Step {
    std::string name;
    bool is_on = true;
  };

  void open_file();
  void seek();
  void step();
  void play_or_pause();
  void change_pace();
  void switch_strategy();
  void switch_decoder();
  void toggle_a_tool();
  void add_filter();
  void edit_filter();
  void resize();
  void reparent();

  void open(const BarcodeClip& clip, FrameNumber number, bool plays);
  void check();
  void let_the_player_catch_up();
  FilterChain chain() const;
  int below(std::size_t count);
  void trigger(const QString& action);
  void note(std::string what);

  std::mt19937 random_;
  std::vector<BarcodeClip> clips_ = barcode_clips();
  // The working strategies, known once the first window has probed them.
  std::vector<const Strategy*> strategies_;
  std::deque<std::string> history_;

  std::unique_ptr<ui::MainWindow> window_;
  std::unique_ptr<QWidget> other_window_;  // exists while it holds `screen_`
  ui::Screen* screen_ = nullptr;
  QWidget* home_ = nullptr;

  // The state that the window is expected to show.
  const BarcodeClip* clip_ = nullptr;
  // Unknown from the start of playback until a pause has been observed.
  std::optional<FrameNumber> frame_;
  bool is_playing_ = false;
  const Strategy* strategy_ = nullptr;
  std::vector<Step> steps_;
};

}  // namespace blitlens::test
