#pragma once

#include <thread>

#include <QComboBox>

#include "core/diagnose/doctor.hpp"
#include "ui/display.hpp"

class QActionGroup;

namespace blitlens::ui {

/// The choice of strategy, as a drop-down list and as actions with digit keys. It tries every
/// strategy in the background, and greys out those that fail, with the reason.
class StrategySelector : public QComboBox {
  Q_OBJECT

 public:
  explicit StrategySelector(const Strategy* initial, QWidget* parent = nullptr);

  /// Null for auto.
  const Strategy* chosen() const;
  /// Auto first, then the strategy table.
  QList<QAction*> choices() const;

  /// Starts the trials, once. They compete with playback, so they wait for its first picture.
  void survey();
  /// Lets the entry for auto say what it stands for.
  void show_in_use(const Strategy& strategy);
  /// Greys the strategy out if it does not work.
  void heed(const Verdict& verdict);

 signals:
  /// By the user.
  void choice_changed();
  /// The key of a greyed-out strategy was pressed.
  void refused(const QString& reason);
  void surveyed();

 private:
  void add_choice(const QString& id, const QString& summary);

  QActionGroup* actions_;
  DisplayGl gl_;
  std::jthread surveyor_;
};

}  // namespace blitlens::ui
