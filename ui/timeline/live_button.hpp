#pragma once

#include <QToolButton>

#include "core/playback/playback.hpp"

namespace blitlens::ui {

/// The timeline's badge for a live source. It names the source's state, and offers the way back to
/// the newest picture.
class LiveButton : public QToolButton {
  Q_OBJECT

 public:
  LiveButton();

  /// `is_behind` says that the picture on screen does not follow the source.
  void show_state(Connection connection, bool is_behind);
};

}  // namespace blitlens::ui
