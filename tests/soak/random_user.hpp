#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <random>

#include "tests/soak/barcode.hpp"
#include "ui/window/main_window.hpp"

namespace blitlens::test {

/// Acts on the real window at random, and knows which picture it has to show. Every call throws if
/// it shows another, or a message, or takes a minute.
class RandomUser : Immovable {
 public:
  explicit RandomUser(unsigned seed);
  ~RandomUser();

  void open_window();
  /// In whatever state it is.
  void close_window();

  /// One action, or a few in haste, and then a look at the picture.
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
  std::vector<const Strategy*> strategies_;  // that work, once the first window has found out
  std::deque<std::string> history_;

  std::unique_ptr<ui::MainWindow> window_;
  std::unique_ptr<QWidget> other_window_;  // while the screen is there
  ui::Screen* screen_ = nullptr;
  QWidget* home_ = nullptr;

  // What the window has to show.
  const BarcodeClip* clip_ = nullptr;
  std::optional<FrameNumber> frame_;  // unknown while it plays, and until it has been seen to stop
  bool is_playing_ = false;
  const Strategy* strategy_ = nullptr;
  std::vector<Step> steps_;
};

}  // namespace blitlens::test
