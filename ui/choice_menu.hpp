#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include <QActionGroup>
#include <QMenu>

namespace blitlens::ui {

/// A menu of values, of which one is ticked.
template <class Value>
class ChoiceMenu : public QMenu {
 public:
  /// `on_choice` is called when the user has chosen.
  ChoiceMenu(const QString& title, QMenu& parent, std::function<void()> on_choice)
      : QMenu(title, &parent), group_(new QActionGroup(this)) {
    parent.addMenu(this);
    connect(group_, &QActionGroup::triggered, this, std::move(on_choice));
  }

  /// The first is ticked.
  QAction* add(const QString& text, Value value) {
    QAction* action = group_->addAction(text);
    action->setObjectName(menuAction()->iconText() + ": " + action->iconText());
    action->setCheckable(true);
    action->setChecked(values_.empty());
    addAction(action);
    values_.push_back(std::move(value));
    return action;
  }
  void remove_all() {
    qDeleteAll(group_->actions());
    values_.clear();
  }

  const Value& value() const { return values_.at(ticked()); }
  /// False if there is no such entry.
  bool tick(const Value& value) {
    const auto found = std::ranges::find(values_, value);
    if (found != values_.end()) {
      group_->actions().at(found - values_.begin())->setChecked(true);
    }
    return found != values_.end();
  }

  // These choose as the user would.
  void step(int entries) {
    group_->actions().at(std::clamp<qsizetype>(ticked() + entries, 0, count() - 1))->trigger();
  }
  /// Round and round, past those that are disabled.
  void cycle(int direction) {
    qsizetype index = ticked();
    do {
      index = (index + direction + count()) % count();
    } while (!group_->actions().at(index)->isEnabled());
    group_->actions().at(index)->trigger();
  }

 private:
  qsizetype count() const { return std::ssize(values_); }
  qsizetype ticked() const { return group_->actions().indexOf(group_->checkedAction()); }

  QActionGroup* group_;
  std::vector<Value> values_;
};

}  // namespace blitlens::ui
