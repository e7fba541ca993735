#pragma once

#include <QComboBox>

#include "core/render/strategy.hpp"

class QActionGroup;
class QShortcut;

namespace blitlens::ui {

/// Selects the strategy, through a drop-down list or actions with digit shortcuts. The list
/// leaves out unavailable strategies. Their actions are disabled, and give the reason.
class StrategySelector : public QComboBox {
  Q_OBJECT

 public:
  /// The shortcuts work whenever `window` has the focus.
  StrategySelector(const Strategy* initial, QWidget& window);

  /// The selected strategy, or null for auto.
  const Strategy* chosen() const;
  /// The strategy that the user asked for. It differs from `chosen()` once that strategy has proved
  /// unavailable and the selection has fallen back to auto.
  const Strategy* asked_for() const { return asked_for_; }
  /// Selects `strategy` as the user would, and emits `choice_changed`.
  void choose(const Strategy* strategy);
  /// Chooses the next (1) or previous (-1) strategy that is available, wrapping round. From auto,
  /// it starts at the strategy in use.
  void cycle(int direction);
  /// One action for each entry: auto, then the strategies in table order.
  QList<QAction*> choices() const;

  /// If auto is selected, shows in its entry which strategy is in use.
  void show_in_use(const Strategy& strategy);
  /// Folds away the probed strategy if the result says that it is unavailable.
  void apply_probe_result(const ProbeResult& result);
  void forget_results();

 signals:
  /// The user chose a strategy. Not emitted on a fallback to auto.
  void choice_changed();
  /// The user pressed the shortcut of an unavailable strategy.
  void refused(const QString& reason);
  void availability_changed();

 private:
  void add_choice(const QString& id, const QString& summary, QWidget& window);
  void show_entry(int row, const QString& text, const QString& tip, bool is_enabled);
  void count_unavailable();

  const Strategy* asked_for_;
  const Strategy* in_use_ = nullptr;
  QActionGroup* actions_;
  /// For each row, a shortcut that explains why the strategy is unavailable. A disabled action
  /// would ignore its key silently.
  QList<QShortcut*> unavailable_shortcuts_;
};

}  // namespace blitlens::ui
