#pragma once

#include <functional>

#include <QTimer>

#include "ui/settings/preferences.hpp"

namespace blitlens::ui {

/// Saves a window's preferences shortly after they change.
class PreferenceStore : public QObject {
  Q_OBJECT

 public:
  /// Writes the window's present choices over those that were last saved.
  using Collect = std::function<void(Preferences&)>;

  PreferenceStore(Preferences initial, Collect collect);

  /// Saves after a short delay, so that dragging a slider saves only once.
  void schedule() { timer_.start(); }
  void save_now();

 private:
  Preferences stored_;  // as last saved, or as at start-up
  Collect collect_;
  QTimer timer_;
};

}  // namespace blitlens::ui
