#include "ui/compare/compare_panel.hpp"

#include <algorithm>

#include <QMenu>
#include <QSpinBox>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/compare/comparer.hpp"
#include "ui/compare/quality_curve.hpp"
#include "ui/compare/result_text.hpp"
#include "ui/controls/plain_text.hpp"
#include "ui/timeline/frame_slider.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

QToolButton* new_flat_button(const char* name, QWidget* parent = nullptr) {
  auto* button = new QToolButton(parent);
  button->setObjectName(name);
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::NoFocus);
  return button;
}

QToolButton* new_icon_button(QAction* action) {
  QToolButton* button = new_flat_button("");
  button->setDefaultAction(action);
  button->setIconSize({16, 16});
  return button;
}

/// A button that opens a menu of choices, and names the one that is checked.
QToolButton* new_choice_button(const char* name, const QString& prefix, QMenu& choices) {
  QToolButton* button = new_flat_button(name);
  button->setMenu(&choices);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setStyleSheet("QToolButton::menu-indicator { image: none }");
  for (const QAction* choice : choices.actions()) {
    const auto follow = [button, prefix, choice] {
      if (choice->isChecked()) {
        button->setText(prefix + choice->iconText() + " ▾");
      }
    };
    QObject::connect(choice, &QAction::toggled, button, follow);
    follow();
  }
  return button;
}

void colour_as_warning(QLabel& label, bool is_warning) {
  QPalette colours = label.palette();
  colours.setColor(QPalette::WindowText, is_warning ? theme::warning : theme::secondary_text);
  label.setPalette(colours);
  label.setForegroundRole(QPalette::WindowText);  // in a toolbar it would be ButtonText
}

}  // namespace

ComparePanel::ComparePanel(const Actions& actions, Comparer& comparer, Timeline& timeline,
                           QMenu& modes, QMenu& filtered_sides)
    : comparer_(&comparer),
      timeline_(&timeline),
      mode_(new_choice_button("comparison mode", "", modes)),
      offset_(new QSpinBox),
      offset_basis_(new QLabel),
      find_offset_(new_icon_button(actions.find_offset)),
      sides_(new_choice_button("filtered sides", "Filters: ", filtered_sides)),
      worst_(new_flat_button("worst frame")),
      progress_(new ElidedLabel),
      remarks_(new ElidedLabel),
      body_(new QWidget),
      curve_(new QualityCurve(comparer.scores(), body_)),
      metric_(new_flat_button("metric", body_)),
      figures_(new QLabel(body_)) {
  setMinimumWidth(240);
  remarks_->setObjectName("comparison remarks");
  remarks_->setContentsMargins(6, 0, 6, 0);
  metric_->setToolTip("Plot and rank the frames by PSNR or by SSIM (Shift+P)");
  figures_->setObjectName("comparison figures");
  figures_->setToolTip("Measured on the files' own samples, without filters. PSNR is in decibels.");
  figures_->setTextFormat(Qt::PlainText);
  figures_->setFont(theme::monospace(11));
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins({});
  rows->setSpacing(2);
  rows->addLayout(lay_out_controls(actions));
  rows->addWidget(remarks_);
  rows->addWidget(body_);

  connect(&comparer, &Comparer::measured, this, &ComparePanel::refresh);
  connect(offset_, &QSpinBox::valueChanged, &comparer,
          [&comparer](int offset) { comparer.choose_offset(offset); });
  connect(offset_, &QSpinBox::editingFinished, offset_, &QWidget::clearFocus);
  connect(worst_, &QToolButton::clicked, actions.worst_frame, &QAction::trigger);
  connect(metric_, &QToolButton::clicked, actions.plot_ssim, &QAction::trigger);
  connect(curve_, &QualityCurve::chosen, &comparer, &Comparer::go_to);
  connect(curve_, &QualityCurve::hovered, this, &ComparePanel::preview);
  connect(curve_, &QualityCurve::hover_ended, &timeline, &Timeline::end_preview);
  connect(&timeline, &Timeline::slider_changed, this, &ComparePanel::fit_parts);
}

QHBoxLayout* ComparePanel::lay_out_controls(const Actions& actions) {
  mode_->setToolTip("How the two videos are shown (W, Shift+F, Shift+H)");
  // The controls to its right must not move when the mode changes.
  mode_->setMinimumWidth(fontMetrics().horizontalAdvance("SSIM Heat Map ▾") + 16);
  offset_->setObjectName("offset");
  offset_->setAccessibleName("Offset");
  offset_->setToolTip("Frame n of A goes with frame n + offset of B");
  offset_->setRange(-99'999'999, 99'999'999);
  offset_->setButtonSymbols(QAbstractSpinBox::NoButtons);
  offset_->setKeyboardTracking(false);
  offset_->setFocusPolicy(Qt::ClickFocus);
  offset_->setAlignment(Qt::AlignHCenter);
  offset_->setFixedWidth(fontMetrics().horizontalAdvance("-00000") + 12);
  offset_basis_->setObjectName("offset basis");
  offset_basis_->setFixedWidth(fontMetrics().horizontalAdvance("searching…") + 4);
  sides_->setToolTip("Which video the filters apply to");
  worst_->setToolTip("Go to the worst frame (Shift+Home). Shift+Down goes to the next worst.");
  progress_->setObjectName("comparison progress");
  auto* caption = new QLabel("Offset");
  theme::use_secondary_colour(*caption);

  auto* row = new QHBoxLayout;
  row->setSpacing(2);
  row->addWidget(mode_);
  row->addWidget(sides_);
  row->addSpacing(10);
  for (QWidget* part : std::initializer_list<QWidget*>{
           caption, new_icon_button(actions.lower_offset), offset_,
           new_icon_button(actions.raise_offset), find_offset_, offset_basis_, worst_}) {
    row->addWidget(part);
  }
  row->addSpacing(10);
  row->addWidget(progress_, 1);
  row->addWidget(new_icon_button(actions.swap_videos));
  row->addWidget(new_icon_button(actions.stop_comparing));
  return row;
}

void ComparePanel::update_from(const PlaybackStatus& status) {
  if (!status.frame || comparer_->result() == nullptr) {
    return;
  }
  const FrameMetadata& frame = *status.frame;
  position_ = frame.presentation.number;
  curve_->mark_position(position_);
  const bool is_filtered = frame.is_filtered || (frame.reference && frame.reference->is_filtered);
  const bool is_still = status.source.index && status.source.index->count() == 1;
  if (is_filtered != is_filtered_ || is_still != is_still_) {
    is_filtered_ = is_filtered;
    is_still_ = is_still;
    refresh();
  } else {
    show_figures();
  }
}

void ComparePanel::resizeEvent(QResizeEvent* /*event*/) {
  fit_parts();
}

void ComparePanel::refresh() {
  const ComparisonResult* result = comparer_->result();
  if (result == nullptr) {
    return;
  }
  const Metric metric = comparer_->metric();
  const std::optional<ScoredFrame> worst = comparer_->scores().worst(metric);
  worst_->setText(
      worst
          ? QString("Worst: frame %1, %2").arg(worst->number).arg(score_text(worst->score, metric))
          : "No worst frame");
  worst_->setEnabled(worst.has_value());
  metric_->setText(metric == Metric::psnr ? "PSNR" : "SSIM");
  progress_->setText(progress_text(*result));
  colour_as_warning(*progress_, !result->failure.empty());
  set_plain_tooltip(*progress_, result->backend.empty()
                                    ? QString()
                                    : QString::fromStdString("Measured on " + result->backend +
                                                             ". Decoders: " + result->decoders));
  show_offset();
  show_remarks();
  fit_parts();
}

void ComparePanel::show_offset() {
  const auto offset = static_cast<int>(
      std::clamp<FrameNumber>(comparer_->offset(), offset_->minimum(), offset_->maximum()));
  if (offset != offset_->value()) {  // setting even the same value would undo the user's typing
    const QSignalBlocker quiet(offset_);
    offset_->setValue(offset);
  }
  const ComparisonResult& result = *comparer_->result();
  const bool is_chosen = comparer_->is_offset_chosen();
  const bool is_uncertain =
      !is_chosen && result.offset && result.offset->basis == OffsetEstimate::Basis::uncertain;
  QString basis = result.failure.empty() ? "searching…" : "";
  if (is_chosen) {
    basis = "chosen";
  } else if (result.offset) {
    basis = is_uncertain ? "uncertain" : "found";
  }
  offset_basis_->setText(basis);
  offset_basis_->setToolTip(is_uncertain ? "The pictures do not settle the offset, so it is 0"
                                         : "");
  colour_as_warning(*offset_basis_, is_uncertain);
  find_offset_->setEnabled(is_chosen);
}

void ComparePanel::show_remarks() {
  const ComparisonResult& result = *comparer_->result();
  QStringList remarks = remarks_on(result);
  if (is_filtered_) {
    remarks.prepend("The figures are of the unfiltered files");
  }
  remarks_->setText(remarks.join("  ·  "));
  set_plain_tooltip(*remarks_, remarks.join('\n'));
  colour_as_warning(*remarks_, is_filtered_ || !result.failure.empty() ||
                                   !result.conversions.empty() || !result.warnings.empty());
}

/// Leaves out the planes' columns if they do not fit.
void ComparePanel::show_figures() {
  for (const bool has_planes : {true, false}) {
    const QString table = figure_table(*comparer_->result(), comparer_->scores().find(position_),
                                       {.has_planes = has_planes, .has_overall = !is_still_});
    const int needed = figures_->fontMetrics().horizontalAdvance(table.section('\n', 0, 0));
    if (needed <= figures_->width() || !has_planes) {
      figures_->setText(table);
      return;
    }
  }
}

/// Hides the controls that a narrow panel has no room for, and lines the curve up with the slider.
void ComparePanel::fit_parts() {
  if (comparer_->result() == nullptr) {
    return;
  }
  mode_->setVisible(width() >= 560);
  worst_->setVisible(width() >= 760 && !is_still_);
  sides_->setVisible(width() >= 880);

  constexpr int gap = 10;
  const FrameSlider& slider = timeline_->slider();
  const int curve_width = is_still_ ? 0 : slider.x() + slider.width();
  const int height =
      is_still_ ? (3 * figures_->fontMetrics().lineSpacing()) + 4 : QualityCurve::fixed_height;
  body_->setFixedHeight(height);
  curve_->setVisible(!is_still_);
  curve_->setGeometry(0, 0, curve_width, height);
  curve_->refresh({slider.x() + slider.x_of(0), slider.x() + slider.x_of(slider.maximum()),
                   slider.maximum(), comparer_->metric()},
                  comparer_->result()->pairing.unpaired_in_a());
  metric_->setGeometry({QPoint(0, 12), metric_->sizeHint()});
  metric_->setVisible(!is_still_ && slider.x() >= metric_->width() + 64);
  figures_->move(curve_width + gap, 0);
  figures_->setFixedSize(std::max(width() - curve_width - gap, 0), height);
  show_figures();
}

void ComparePanel::preview(FrameNumber number, int x) {
  QString remark = "Not measured yet";
  if (const FrameQuality* frame = comparer_->scores().find(number)) {
    remark = pair_text(*frame);
  } else if (const ComparisonResult* result = comparer_->result();
             result != nullptr && result->offset && !result->pairing.partner_of(number)) {
    remark = "No partner";
  }
  timeline_->preview(number, curve_->mapTo(window(), QPoint(x, -4)), remark);
}

}  // namespace blitlens::ui
