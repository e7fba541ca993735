#pragma once

#include <QComboBox>

#include "core/pipeline/strategy.hpp"

class QActionGroup;
class QShortcut;

namespace blitlens::ui {

/// The choice of strategy, as a drop-down list and as actions with digit keys. Those that do not
/// work are greyed out, with the reason.
class StrategySelector : public QComboBox {
  Q_OBJECT

 public:
  /// The keys work wherever `window` has the focus.
  StrategySelector(const Strategy* initial, QWidget& window);

  /// Null for auto.
  const Strategy* chosen() const;
  /// The same, unless that has turned out not to work, and auto has taken its place.
  const Strategy* asked_for() const { return asked_for_; }
  /// As if the user had.
  void choose(const Strategy* strategy);
  /// Auto first, then the strategy table.
  QList<QAction*> choices() const;

  /// Lets the entry for auto say what it stands for.
  void show_in_use(const Strategy& strategy);
  /// Greys the strategy out if it does not work.
  void heed(const Verdict& verdict);
  void forget_verdicts();

 signals:
  /// By the user.
  void choice_changed();
  /// The key of a greyed-out strategy was pressed.
  void refused(const QString& reason);

 private:
  void add_choice(const QString& id, const QString& summary, QWidget& window);
  void show_entry(int row, const QString& text, const QString& tip, bool is_enabled);

  const Strategy* asked_for_;
  QActionGroup* actions_;
  /// By row. A disabled action ignores its key, which would leave the user guessing.
  QList<QShortcut*> refusing_keys_;
};

}  // namespace blitlens::ui
