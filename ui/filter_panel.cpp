#include "ui/filter_panel.hpp"

#include <algorithm>
#include <utility>

#include <QApplication>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/chain_model.hpp"
#include "ui/filter_card.hpp"
#include "ui/filter_menu.hpp"
#include "ui/player_link.hpp"
#include "widgets/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr int narrowest_px = 300;
/// Figures that change faster than this cannot be read.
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

/// The Tab key's order is that in which the controls were made, unless it is told otherwise.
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

}  // namespace

FilterPanel::FilterPanel(ChainModel& model, const FilterMenu& menu, PlayerLink& link)
    : model_(&model),
      link_(&link),
      scroller_(new QScrollArea),
      column_(new QVBoxLayout(new QWidget)),
      hint_(new QLabel) {
  hint_->setObjectName("filters hint");
  hint_->setWordWrap(true);
  theme::make_quiet(*hint_);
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
  setMinimumWidth(narrowest_px);

  status_timer_.setSingleShot(true);
  status_timer_.setInterval(status_interval);
  connect(&status_timer_, &QTimer::timeout, this, &FilterPanel::show_statuses);
  connect(&link, &PlayerLink::changed, this, &FilterPanel::schedule_statuses);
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

void FilterPanel::tell_again() {
  told_.clear();
  status_timer_.start();
}

void FilterPanel::append_card() {
  auto* card = new FilterCard(model_->steps()[cards_.size()]);
  column_->insertWidget(static_cast<int>(cards_.size()), card);
  cards_.append(card);

  const auto place = [this, card] { return static_cast<int>(cards_.indexOf(card)); };
  connect(card, &FilterCard::edited, this,
          [=, this](const PresetStep& step) { model_->set(place(), step); });
  connect(card, &FilterCard::move_wanted, this,
          [=, this](int by) { model_->move(place(), place() + by); });
  connect(card, &FilterCard::removal_wanted, this, [=, this] { model_->remove(place()); });
}

void FilterPanel::move_card(int from, int to) {
  cards_.move(from, to);
  column_->insertItem(to, column_->takeAt(from));
  bring_into_view(cards_[to]);
}

void FilterPanel::remove_card(int place) {
  FilterCard* card = cards_.takeAt(place);
  card->disconnect(this);  // a number that is half typed is sent when it loses the focus
  if (card->isAncestorOf(QApplication::focusWidget()) && !cards_.isEmpty()) {
    cards_.value(place, cards_.back())->setFocus();
  }
  card->setParent(nullptr);
  card->deleteLater();  // it may be the one that asked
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
  constexpr std::chrono::milliseconds once_laid_out(30);
  QTimer::singleShot(once_laid_out, card, [this, card] { scroller_->ensureWidgetVisible(card); });
}

void FilterPanel::show_steps() {
  for (qsizetype i = 0; i < cards_.size(); ++i) {
    cards_[i]->show_step(model_->steps()[i], i == 0, i + 1 == cards_.size());
  }
  order_tabs(cards_);
  hint_->setText(cards_.isEmpty()
                     ? "No filters yet.\n\nAdd one above, or drop a preset or a kernel "
                       "of your own (.cu or .cl) on the window. A kernel is compiled "
                       "again whenever you save it."
                     : "Filters run from top to bottom.");
  status_timer_.start();  // afresh, since the player's figures are still those of the chain before
}

void FilterPanel::schedule_statuses() {
  if (!status_timer_.isActive() && !cards_.isEmpty()) {
    status_timer_.start();
  }
}

void FilterPanel::show_statuses() {
  const PlaybackStatus playback = link_->player().status();
  Summary figures = is_in_view_ ? link_->player().figures() : Summary{};
  if (!playback.frame || playback.frame->configuration != figures.configuration) {
    figures = {};
  }

  QStringList troubles;
  for (qsizetype i = 0;
       const StepStatus& status : statuses_of(*model_, playback.kernels, figures.stages)) {
    FilterCard* card = cards_[i++];
    if (!status.trouble.isEmpty() && status.trouble != card->status().trouble) {
      bring_into_view(card);
    }
    if (!status.trouble.isEmpty() && !is_in_view_) {
      troubles.append(status.trouble.section('\n', 0, 0) + " — " + status.summary);
    }
    card->show_status(status);
  }
  tell(troubles);
}

void FilterPanel::tell(const QStringList& troubles) {
  const QStringList before = std::exchange(told_, troubles);
  for (const QString& line : before) {
    if (!troubles.contains(line)) {
      emit trouble_ended(line);
    }
  }
  for (const QString& line : troubles) {
    if (!before.contains(line)) {
      emit trouble_began(line);
    }
  }
}

}  // namespace blitlens::ui
