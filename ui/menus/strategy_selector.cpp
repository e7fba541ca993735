#include "ui/menus/strategy_selector.hpp"

#include <algorithm>

#include <QActionGroup>
#include <QListView>
#include <QShortcut>
#include <QStandardItemModel>
#include <QTextDocument>

#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

constexpr int max_entry_width_px = 620;

int row_of(const Strategy* strategy) {
  return strategy == nullptr ? 0 : static_cast<int>(strategy - strategies().data()) + 1;
}

/// The shortcut for a row: 0 to 9, then Ctrl+1, Ctrl+2 and so on.
QKeySequence key_of_row(int row) {
  return row <= 9 ? QString::number(row) : QString("Ctrl+%1").arg(row - 9);
}

}  // namespace

StrategySelector::StrategySelector(const Strategy* initial, QWidget& window)
    : QComboBox(&window), asked_for_(initial), actions_(new QActionGroup(this)) {
  setAccessibleName("Strategy");
  setFocusPolicy(Qt::NoFocus);
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(18);
  setMaxVisibleItems(static_cast<int>(strategies().size()) + 2);
  add_choice(to_qt(automatic_strategy_id), to_qt(automatic_strategy_summary), window);
  for (const Strategy& strategy : strategies()) {
    add_choice(to_qt(strategy.id), to_qt(strategy.summary), window);
  }
  addItem("");  // the last row counts the strategies that are left out
  setItemData(count() - 1, itemData(0, Qt::SizeHintRole), Qt::SizeHintRole);
  count_unavailable();
  window.addActions(choices());
  setCurrentIndex(row_of(initial));
  choices()[currentIndex()]->setChecked(true);

  connect(this, &QComboBox::currentIndexChanged, this, [this](int row) {
    choices()[row]->setChecked(true);
    setItemText(0, to_qt(automatic_strategy_id));
  });
  connect(this, &QComboBox::activated, this, &StrategySelector::choice_changed);
  connect(this, &StrategySelector::choice_changed, this, [this] { asked_for_ = chosen(); });
}

const Strategy* StrategySelector::chosen() const {
  return currentIndex() == 0 ? nullptr : &strategies()[currentIndex() - 1];
}

void StrategySelector::choose(const Strategy* strategy) {
  setCurrentIndex(row_of(strategy));
  emit choice_changed();
}

void StrategySelector::cycle(int direction) {
  const int total = static_cast<int>(strategies().size());
  int row = row_of(chosen() != nullptr ? chosen() : in_use_);
  for (int tried = 0; tried < total; ++tried) {
    row = 1 + ((row - 1 + direction + total) % total);
    if (choices()[row]->isEnabled()) {
      choices()[row]->trigger();
      return;
    }
  }
}

QList<QAction*> StrategySelector::choices() const {
  return actions_->actions();
}

void StrategySelector::show_in_use(const Strategy& strategy) {
  in_use_ = &strategy;
  if (chosen() == nullptr) {
    setItemText(0, QString("%1 (%2)").arg(to_qt(automatic_strategy_id), to_qt(strategy.id)));
  }
}

void StrategySelector::apply_probe_result(const ProbeResult& result) {
  const int row = row_of(result.strategy);
  if (!result.refusal || !choices()[row]->isEnabled()) {
    return;
  }
  const QString id = to_qt(result.strategy->id);
  const QString reason = to_qt(result.refusal->reason);
  const QString explanation =
      QString("%1 is unavailable: %2. Fix: %3.").arg(id, reason, to_qt(result.refusal->fix));
  unavailable_shortcuts_[row]->setWhatsThis(explanation);
  show_entry(row, fontMetrics().elidedText(id + " — " + reason, Qt::ElideRight, max_entry_width_px),
             Qt::convertFromPlainText(explanation, Qt::WhiteSpaceNormal), false);
  if (currentIndex() == row) {
    setCurrentIndex(0);  // the player also falls back to auto, and reports it
  }
  count_unavailable();
}

void StrategySelector::forget_results() {
  for (const Strategy& strategy : strategies()) {
    show_entry(row_of(&strategy), to_qt(strategy.id), to_qt(strategy.summary), true);
  }
  count_unavailable();
}

void StrategySelector::add_choice(const QString& id, const QString& summary, QWidget& window) {
  const int row = count();
  addItem(id);
  setItemData(row, QSize(0, fontMetrics().height() + 8), Qt::SizeHintRole);

  QAction* action = actions_->addAction(id);
  action->setObjectName(id);
  action->setCheckable(true);
  action->setShortcut(key_of_row(row));
  connect(action, &QAction::triggered, this, [this, row] {
    setCurrentIndex(row);
    emit choice_changed();
  });

  auto* key = new QShortcut(action->shortcut(), &window);
  connect(key, &QShortcut::activated, this, [this, key] { emit refused(key->whatsThis()); });
  unavailable_shortcuts_.append(key);
  show_entry(row, id, summary, true);
}

void StrategySelector::show_entry(int row, const QString& text, const QString& tip,
                                  bool is_enabled) {
  QAction* action = choices()[row];
  action->setEnabled(is_enabled);
  action->setText(text);
  action->setToolTip(tip);
  unavailable_shortcuts_[row]->setEnabled(!is_enabled);
  QStandardItem* item = qobject_cast<QStandardItemModel*>(model())->item(row);
  item->setEnabled(is_enabled);  // or the wheel would still reach it
  item->setToolTip(tip);
  qobject_cast<QListView*>(view())->setRowHidden(row, !is_enabled);
}

void StrategySelector::count_unavailable() {
  const auto unavailable = std::ranges::count(choices(), false, &QAction::isEnabled);
  QStandardItem* item = qobject_cast<QStandardItemModel*>(model())->item(count() - 1);
  item->setEnabled(false);
  item->setText(QString("%1 unavailable here").arg(unavailable));
  item->setToolTip(
      "Strategy > Unavailable Here gives the reasons, and Help > Diagnostics the fixes.");
  qobject_cast<QListView*>(view())->setRowHidden(count() - 1, unavailable == 0);
  emit availability_changed();
}

}  // namespace blitlens::ui
