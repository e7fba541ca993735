#pragma once

#include <memory>
#include <optional>

#include <QObject>
#include <QPointF>

#include "blitlens/display_hints.hpp"
#include "core/source/remote/events.hpp"
#include "ui/session/player_link.hpp"

class QKeyEvent;
class QMouseEvent;

namespace blitlens::ui {

class Screen;

/// Connects the window to the program whose pictures it shows. It applies the program's display
/// hints, and tells the program of keys and clicks, on which the window also acts as usual. A
/// program that reads keys has the plainest ones to itself.
class CallerLink : public QObject {
 public:
  CallerLink(QWidget& window, Screen& screen, PlayerLink& link);

  /// Keys and clicks are posted to `events` from now on, unless it is null.
  void set_events(std::shared_ptr<remote::EventWriter> events) { events_ = std::move(events); }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void follow_status(const PlaybackStatus& status);
  bool is_for_caller_alone(const QKeyEvent& press) const;
  void post_key(const QKeyEvent& press) const;
  void follow_mouse(const QMouseEvent& event);
  void post_click(const QMouseEvent& event) const;
  int frame_in_batch() const;

  QWidget* window_;
  Screen* screen_;
  std::shared_ptr<remote::EventWriter> events_;
  DisplayHints applied_;
  bool is_batch_ = false;
  bool has_caller_ended_ = false;
  bool withholds_next_press_ = false;
  std::optional<QPointF> pressed_at_;  // cleared once the press becomes a drag
};

}  // namespace blitlens::ui
