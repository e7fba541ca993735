#include "ui/filters/filter_panel.hpp"

#include <algorithm>
#include <utility>

#include <QApplication>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/filters/chain_model.hpp"
#include "ui/filters/filter_card.hpp"
#include "ui/filters/filter_menu.hpp"
#include "ui/screen/selection.hpp"
#include "ui/session/player_link.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr int min_panel_width_px = 300;
/// How often the cards' timings refresh. Numbers that change faster cannot be read.
constexpr std::chrono::milliseconds status_interval(200);

QToolButton* make_button(QAction* action) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setObjectName(action->iconText());
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::NoFocus);
  return button;
}

/// Makes the tab order follow the cards. By default it is the order in which controls were created.
void order_tabs(const QList<FilterCard*>& cards) {
  QWidget* before = nullptr;
  for (const FilterCard* card : cards) {
    for (QWidget* control : card->findChildren<QWidget*>()) {
      if ((control->focusPolicy() & Qt::TabFocus) != 0 && control->focusProxy() == nullptr &&
          control->window() == card->window()) {
        if (before != nullptr) {
          QWidget::setTabOrder(before, control);
        }
        before = control;
      }
    }
  }
}

QString hint_for(const ChainModel& model) {
  if (model.steps().empty()) {
    return "No filters yet.\n\nClick Add, or drop a preset or your own kernel (.cu or .cl) on the "
           "window. To filter only a part of the picture, first select it with Shift+drag.";
  }
  return model.is_bypassed() ? "The filters are bypassed. Press H, or change one, to apply them."
                             : "Filters run from top to bottom.";
}

}  // namespace

FilterPanel::FilterPanel(ChainModel& model, const FilterMenu& menu, Selection& selection,
                         PlayerLink& link)
    : model_(&model),
      menu_(&menu),
      selection_(&selection),
      link_(&link),
      scroller_(new QScrollArea),
      column_(new QVBoxLayout(new QWidget)),
      hint_(new QLabel) {
  hint_->setObjectName("filters hint");
  hint_->setWordWrap(true);
  theme::use_secondary_colour(*hint_);
  column_->setContentsMargins(8, 2, 8, 8);
  column_->addWidget(hint_);
  column_->addStretch();
  scroller_->setWidget(column_->parentWidget());
  scroller_->setWidgetResizable(true);
  scroller_->setFrameShape(QFrame::NoFrame);
  scroller_->setFocusPolicy(Qt::NoFocus);

  auto* buttons = new QHBoxLayout;
  buttons->setContentsMargins(6, 2, 6, 0);
  buttons->addWidget(make_button(menu.add_action()));
  buttons->addStretch();
  for (QAction* action : menu.preset_actions()) {
    buttons->addWidget(make_button(action));
  }
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(4);
  layout->addLayout(buttons);
  layout->addWidget(scroller_);
  setMinimumWidth(min_panel_width_px);

  status_timer_.setSingleShot(true);
  status_timer_.setInterval(status_interval);
  connect(&status_timer_, &QTimer::timeout, this, &FilterPanel::show_statuses);
  connect(&link, &PlayerLink::changed, this, &FilterPanel::schedule_statuses);
  connect(&selection, &Selection::changed, this, &FilterPanel::schedule_statuses);
  connect(&model, &ChainModel::appended, this, [this] {
    append_card();
    if (is_in_view_) {
      cards_.back()->setFocus();
    }
    bring_into_view(cards_.back());
  });
  connect(&model, &ChainModel::moved, this, &FilterPanel::move_card);
  connect(&model, &ChainModel::removed, this, &FilterPanel::remove_card);
  connect(&model, &ChainModel::replaced, this, &FilterPanel::replace_cards);
  connect(&model, &ChainModel::changed, this, &FilterPanel::show_steps);
  replace_cards();
  show_steps();
}

void FilterPanel::set_in_view(bool in_view) {
  is_in_view_ = in_view;
  schedule_statuses();
}

void FilterPanel::repeat_problems() {
  reported_.clear();
  status_timer_.start();
}

void FilterPanel::append_card() {
  auto* card = new FilterCard(model_->steps()[cards_.size()], *selection_);
  column_->insertWidget(static_cast<int>(cards_.size()), card);
  cards_.append(card);

  const auto index = [this, card] { return static_cast<int>(cards_.indexOf(card)); };
  connect(card, &FilterCard::edited, this,
          [=, this](const PresetStep& step) { model_->set(index(), step); });
  connect(card, &FilterCard::move_requested, this,
          [=, this](int by) { model_->move(index(), index() + by); });
  connect(card, &FilterCard::removal_requested, this, [=, this] { model_->remove(index()); });
  connect(card, &FilterCard::dragging_changed, model_, &ChainModel::set_dragging);
  connect(card, &FilterCard::failed, menu_, &FilterMenu::failed);
}

void FilterPanel::move_card(int from, int to) {
  cards_.move(from, to);
  column_->insertItem(to, column_->takeAt(from));
  bring_into_view(cards_[to]);
}

void FilterPanel::remove_card(int index) {
  FilterCard* card = cards_.takeAt(index);
  card->disconnect(this);  // a half-typed number would be committed on losing focus
  if (card->isAncestorOf(QApplication::focusWidget()) && !cards_.isEmpty()) {
    cards_.value(index, cards_.back())->setFocus();
  }
  card->setParent(nullptr);
  card->deleteLater();  // this call may come from the card's own signal
}

void FilterPanel::replace_cards() {
  while (!cards_.isEmpty()) {
    remove_card(0);
  }
  while (cards_.size() < std::ssize(model_->steps())) {
    append_card();
  }
}

void FilterPanel::bring_into_view(FilterCard* card) {
  constexpr std::chrono::milliseconds layout_delay(30);
  QTimer::singleShot(layout_delay, card, [this, card] { scroller_->ensureWidgetVisible(card); });
}

void FilterPanel::show_steps() {
  for (qsizetype i = 0; i < cards_.size(); ++i) {
    cards_[i]->show_step(model_->steps()[i], i == 0, i + 1 == cards_.size());
  }
  order_tabs(cards_);
  hint_->setText(hint_for(*model_));
  // Restart the timer, since the player's statistics still describe the previous chain.
  status_timer_.start();
}

void FilterPanel::schedule_statuses() {
  if (!status_timer_.isActive() && !cards_.isEmpty()) {
    status_timer_.start();
  }
}

void FilterPanel::show_statuses() {
  const PlaybackStatus playback = link_->player().status();
  Summary statistics = is_in_view_ ? link_->player().statistics() : Summary{};
  if (!playback.frame || playback.frame->generation != statistics.generation) {
    statistics = {};
  }

  QStringList problems;
  for (qsizetype i = 0; const StepStatus& status : statuses_of(
                            *model_, playback.kernels, statistics.stages, selection_->picture())) {
    FilterCard* card = cards_[i++];
    if (!status.problem.isEmpty() && status.problem != card->status().problem) {
      bring_into_view(card);
    }
    if (!status.problem.isEmpty() && !is_in_view_) {
      problems.append(status.problem.section('\n', 0, 0) + " — " + status.summary);
    }
    card->show_status(status);
  }
  report_problems(problems);
}

void FilterPanel::report_problems(const QStringList& problems) {
  const QStringList before = std::exchange(reported_, problems);
  for (const QString& line : before) {
    if (!problems.contains(line)) {
      emit problem_cleared(line);
    }
  }
  for (const QString& line : problems) {
    if (!before.contains(line)) {
      emit problem_appeared(line);
    }
  }
}

}  // namespace blitlens::ui
