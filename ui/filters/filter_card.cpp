#include "ui/filters/filter_card.hpp"

#include <utility>

#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QKeyEvent>
#include <QPainter>
#include <QToolButton>
#include <QVBoxLayout>

#include "core/filters/spec.hpp"
#include "ui/controls/plain_text.hpp"
#include "ui/filters/chain_model.hpp"
#include "ui/filters/kernel_files.hpp"
#include "ui/filters/parameter_row.hpp"
#include "ui/filters/region_row.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

/// The width of a check box's indicator, including the gap after it.
constexpr int indicator_px = 22;

Filter at_defaults(Filter filter) {
  filter.reset();
  return filter;
}

}  // namespace

FilterCard::FilterCard(PresetStep step, Selection& selection)
    : step_(std::move(step)),
      switch_(new QCheckBox),
      summary_(new ElidedLabel),
      problem_(new MessageView),
      parameters_(new QVBoxLayout) {
  const Filter& filter = step_.filter;
  setObjectName(to_qt(title_of(filter)));
  title_ = label_of(filter);
  setAccessibleName(title_);
  setFocusPolicy(Qt::ClickFocus);
  setFocusProxy(switch_);
  connect(qApp, &QApplication::focusChanged, this, qOverload<>(&QWidget::update));

  switch_->setObjectName(objectName());
  switch_->setAccessibleName(title_);
  switch_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  set_plain_tooltip(*switch_, filter.kernel() ? path_to_qt(filter.kernel()->path)
                                              : to_qt(filter.kind()->summary));
  connect(switch_, &QCheckBox::clicked, this, [this](bool on) { emit edited({step_.filter, on}); });

  auto* heading = new QHBoxLayout;
  heading->setSpacing(0);
  heading->addWidget(switch_, 1);
  if (filter.kernel()) {
    connect(add_button(*heading, "edit", "Edit", Qt::Key_F2), &QAction::triggered, this, [this] {
      try {
        open_in_editor(step_.filter.kernel()->path);
      } catch (const Error& error) {
        emit failed(error.what());
      }
    });
  }
  up_ = add_button(*heading, "up", "Move up", Qt::CTRL | Qt::Key_Up);
  down_ = add_button(*heading, "down", "Move down", Qt::CTRL | Qt::Key_Down);
  reset_ = add_button(*heading, "reset", "Reset", Qt::CTRL | Qt::Key_R);
  const QAction* remove = add_button(*heading, "close", "Remove", Qt::Key_Delete);
  connect(up_, &QAction::triggered, this, [this] { emit move_requested(-1); });
  connect(down_, &QAction::triggered, this, [this] { emit move_requested(1); });
  connect(reset_, &QAction::triggered, this,
          [this] { emit edited({at_defaults(step_.filter), step_.is_on}); });
  connect(remove, &QAction::triggered, this, &FilterCard::removal_requested);

  QPalette colours = summary_->palette();
  colours.setColor(QPalette::BrightText, theme::warning);
  summary_->setPalette(colours);
  summary_->setObjectName("summary");
  theme::use_secondary_colour(*summary_);
  problem_->setAccessibleName(title_ + " errors");

  region_ = new RegionRow(*this, selection);
  connect(region_, &RegionRow::failed, this, &FilterCard::failed);
  connect(region_, &RegionRow::edited, this, [this](const std::optional<Rect>& region) {
    Filter confined = step_.filter;
    confined.set_region(region);
    emit edited({confined, true});
  });

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(9, 5, 7, 8);
  column->setSpacing(3);
  column->addLayout(heading);
  column->addWidget(summary_);
  column->addWidget(problem_);
  column->addLayout(parameters_);
  column->addWidget(region_);
  problem_->hide();
  make_rows();
}

void FilterCard::show_step(const PresetStep& step, bool is_first, bool is_last) {
  const bool has_new_kernel = step_.filter.kernel() != step.filter.kernel();
  step_ = step;
  if (has_new_kernel) {
    make_rows();
  }
  switch_->setChecked(step.is_on);
  up_->setEnabled(!is_first);
  down_->setEnabled(!is_last);
  reset_->setEnabled(step.filter != at_defaults(step.filter));
  region_->show_region(step.filter.region());
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    rows_[i]->show_value(step.filter.values()[i]);
  }
}

void FilterCard::show_status(const StepStatus& status) {
  const bool has_problem = !status.problem.isEmpty();
  summary_->setText(status.summary);
  summary_->setForegroundRole(has_problem ? QPalette::BrightText : QPalette::PlaceholderText);
  set_plain_tooltip(*summary_, status.summary);
  const bool is_new_problem = status_.problem != status.problem;
  status_ = status;
  if (is_new_problem) {  // setting the same text again would clear the user's selection
    problem_->show_lines(status.problem);
    problem_->setVisible(has_problem);
  }
}

void FilterCard::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    switch_->click();  // Enter toggles the filter, since Space is play/pause
  } else {
    QFrame::keyPressEvent(event);
  }
}

void FilterCard::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(isAncestorOf(QApplication::focusWidget()) ? theme::accent.darker(140)
                                                           : theme::faint_line);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
}

void FilterCard::resizeEvent(QResizeEvent* event) {
  QFrame::resizeEvent(event);
  switch_->setText(fontMetrics()
                       .elidedText(title_, Qt::ElideMiddle, switch_->width() - indicator_px)
                       .replace('&', "&&"));
}

QAction* FilterCard::add_button(QHBoxLayout& row, const char* icon, const QString& text,
                                const QKeySequence& key) {
  QAction* action = addAction(theme::icon(icon), text, key);
  action->setObjectName(text);
  action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  action->setToolTip(QString("%1 (%2)").arg(text, key.toString(QKeySequence::NativeText)));
  auto* button = new QToolButton;
  button->setObjectName(text);
  button->setDefaultAction(action);
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::NoFocus);
  row.addWidget(button);
  return action;
}

void FilterCard::make_rows() {
  if (isAncestorOf(QApplication::focusWidget())) {
    setFocus();  // keep the focus on this card when its old rows are deleted
  }
  qDeleteAll(std::exchange(rows_, {}));
  emit dragging_changed(false);  // a deleted slider cannot report the end of its drag
  for (const Parameter& parameter : step_.filter.parameters()) {
    auto* row = new ParameterRow(objectName(), parameter);
    connect(row, &ParameterRow::edited, this, [this, index = rows_.size()](double value) {
      Filter filter = step_.filter;
      filter.set(index, value);
      emit edited({filter, true});  // editing a parameter also enables the filter
    });
    connect(row, &ParameterRow::dragging_changed, this, &FilterCard::dragging_changed);
    parameters_->addWidget(row);
    rows_.push_back(row);
  }
  region_->raise();  // the tab order follows the order of the children
}

}  // namespace blitlens::ui
