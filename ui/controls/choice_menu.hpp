#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include <QActionGroup>
#include <QMenu>

namespace blitlens::ui {

/// A menu of mutually exclusive values, exactly one of which is checked.
template <class Value>
class ChoiceMenu : public QMenu {
 public:
  /// `on_choice` is called whenever the user chooses an entry.
  ChoiceMenu(const QString& title, QMenu& parent, std::function<void()> on_choice)
      : QMenu(title, &parent), group_(new QActionGroup(this)) {
    parent.addMenu(this);
    connect(group_, &QActionGroup::triggered, this, std::move(on_choice));
  }

  /// Adds an entry. The first entry added starts out checked.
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

  const Value& value() const { return values_.at(checked_index()); }
  /// Checks the entry for `value` without calling `on_choice`. Returns false if there is no such
  /// entry.
  bool set_value(const Value& value) {
    const auto found = std::ranges::find(values_, value);
    if (found != values_.end()) {
      group_->actions().at(found - values_.begin())->setChecked(true);
    }
    return found != values_.end();
  }

  // Chooses the entry `entries` away from the checked one, stopping at either end. Calls
  // `on_choice`.
  void step(int entries) {
    group_->actions()
        .at(std::clamp<qsizetype>(checked_index() + entries, 0, count() - 1))
        ->trigger();
  }
  /// Chooses the next enabled entry in `direction` (1 or -1), wrapping round. Calls `on_choice`.
  void cycle(int direction) {
    qsizetype index = checked_index();
    do {
      index = (index + direction + count()) % count();
    } while (!group_->actions().at(index)->isEnabled());
    group_->actions().at(index)->trigger();
  }

 private:
  qsizetype count() const { return std::ssize(values_); }
  qsizetype checked_index() const { return group_->actions().indexOf(group_->checkedAction()); }

  QActionGroup* group_;
  std::vector<Value> values_;
};

}  // namespace blitlens::ui
