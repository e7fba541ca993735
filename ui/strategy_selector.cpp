#include "ui/strategy_selector.hpp"

#include <algorithm>

#include <QAbstractItemView>
#include <QActionGroup>
#include <QShortcut>
#include <QStandardItemModel>
#include <QTextDocument>

#include "ui/text.hpp"

namespace blitlens::ui {
namespace {

constexpr int digit_keys = 10;
constexpr int widest_entry_px = 620;

int row_of(const Strategy* strategy) {
  return strategy == nullptr ? 0 : static_cast<int>(strategy - strategies().data()) + 1;
}

}  // namespace

StrategySelector::StrategySelector(const Strategy* initial, QWidget* parent)
    : QComboBox(parent), actions_(new QActionGroup(this)) {
  setAccessibleName("Strategy");
  setFocusPolicy(Qt::NoFocus);
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(18);
  setMaxVisibleItems(static_cast<int>(strategies().size()) + 1);
  add_choice(to_qt(automatic_strategy_id), "The best that works here");
  for (const Strategy& strategy : strategies()) {
    add_choice(to_qt(strategy.id), to_qt(strategy.summary));
  }
  setCurrentIndex(row_of(initial));
  choices()[currentIndex()]->setChecked(true);

  connect(this, &QComboBox::currentIndexChanged, this, [this](int row) {
    choices()[row]->setChecked(true);
    setItemText(0, to_qt(automatic_strategy_id));
  });
  connect(this, &QComboBox::activated, this, &StrategySelector::choice_changed);
}

const Strategy* StrategySelector::chosen() const {
  return currentIndex() == 0 ? nullptr : &strategies()[currentIndex() - 1];
}

QList<QAction*> StrategySelector::choices() const {
  return actions_->actions();
}

void StrategySelector::survey() {
  if (surveyor_.joinable()) {
    return;
  }
  const auto on_verdict = [this](const Verdict& verdict) {
    QMetaObject::invokeMethod(this, [this, verdict] { heed(verdict); });
  };
  surveyor_ = std::jthread([this, on_verdict](const std::stop_token& stop) {
    diagnose(gl_.factory(), on_verdict, stop);
    QMetaObject::invokeMethod(this, &StrategySelector::surveyed);
  });
}

void StrategySelector::show_in_use(const Strategy& strategy) {
  if (chosen() == nullptr) {
    setItemText(0, QString("%1 (%2)").arg(to_qt(automatic_strategy_id), to_qt(strategy.id)));
  }
}

void StrategySelector::add_choice(const QString& id, const QString& summary) {
  const int row = count();
  addItem(id);
  setItemData(row, QSize(0, fontMetrics().height() + 8), Qt::SizeHintRole);
  setItemData(row, summary, Qt::ToolTipRole);

  QAction* action = actions_->addAction(id);
  action->setObjectName(id);
  action->setCheckable(true);
  action->setToolTip(summary);
  if (row < digit_keys) {
    action->setShortcut(QString::number(row));
  }
  connect(action, &QAction::triggered, this, [this, row] {
    setCurrentIndex(row);
    emit choice_changed();
  });
}

void StrategySelector::heed(const Verdict& verdict) {
  const int row = row_of(verdict.strategy);
  if (!verdict.refusal || !choices()[row]->isEnabled()) {
    return;
  }
  const Refusal& refusal = *verdict.refusal;
  const QString id = to_qt(verdict.strategy->id);
  const QString reason = to_qt(refusal.reason);
  const QString entry =
      fontMetrics().elidedText(id + " — " + reason, Qt::ElideRight, widest_entry_px);
  const QString explanation =
      QString("%1 is unavailable: %2. Fix: %3.").arg(id, reason, to_qt(refusal.fix));
  const QString tip = Qt::convertFromPlainText(explanation, Qt::WhiteSpaceNormal);

  QStandardItem* item = qobject_cast<QStandardItemModel*>(model())->item(row);
  item->setEnabled(false);
  item->setText(entry);
  item->setToolTip(tip);
  view()->setMinimumWidth(
      std::max(view()->minimumWidth(), fontMetrics().horizontalAdvance(entry) + 24));

  QAction* action = choices()[row];
  action->setEnabled(false);
  action->setText(entry);
  action->setToolTip(tip);
  // A disabled action ignores its key, which would leave the user guessing.
  auto* key = new QShortcut(action->shortcut(), window());
  connect(key, &QShortcut::activated, this, [this, explanation] { emit refused(explanation); });

  if (currentIndex() == row) {
    setCurrentIndex(0);  // as the player has, or will, with a message
  }
}

}  // namespace blitlens::ui
