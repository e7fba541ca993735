#include "ui/inspector/inspector.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>

#include "ui/inspector/histogram_chart.hpp"
#include "ui/screen/view_tags.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr std::chrono::milliseconds inspector_interval(40);
constexpr int info_font_px = 11;

template <class Widget>
Widget* as_heading(Widget* widget) {
  QFont font = widget->font();
  font.setBold(true);
  widget->setFont(font);
  return widget;
}

QFormLayout* make_info_table() {
  auto* table = new QFormLayout;
  table->setHorizontalSpacing(8);
  table->setVerticalSpacing(2);
  return table;
}

QLabel& label_in(const QFormLayout& table, int row, QFormLayout::ItemRole role) {
  return dynamic_cast<QLabel&>(*table.itemAt(row, role)->widget());
}

void fill(QFormLayout& table, const QList<InfoRow>& rows) {
  while (table.rowCount() > rows.size()) {
    table.removeRow(table.rowCount() - 1);
  }
  while (table.rowCount() < rows.size()) {
    auto* label = new QLabel;
    auto* value = new QLabel;
    for (QLabel* each : {label, value}) {
      each->setTextFormat(Qt::PlainText);
      each->setAlignment(Qt::AlignTop);
      each->setFont(theme::monospace(info_font_px));
    }
    theme::use_secondary_colour(*label);
    label->setFixedWidth(label->fontMetrics().horizontalAdvance("Plane RGBA"));
    value->setWordWrap(true);
    table.addRow(label, value);
  }
  for (int row = 0; row < rows.size(); ++row) {
    label_in(table, row, QFormLayout::LabelRole).setText(rows[row].label);
    QLabel& value = label_in(table, row, QFormLayout::FieldRole);
    value.setObjectName(rows[row].label);
    value.setText(rows[row].value);
  }
}

}  // namespace

Inspector::Inspector(PlayerLink& link, AnalysisSet analyses, QWidget* parent)
    : QWidget(parent),
      link_(&link),
      pixel_(make_info_table()),
      histogram_switch_(as_heading(new QCheckBox("Histogram"))),
      chart_(new HistogramChart),
      figures_(make_info_table()),
      change_(new QLabel),
      frame_(make_info_table()) {
  histogram_switch_->setObjectName("histogram");
  histogram_switch_->setToolTip(
      "Histogram of the filtered frame. It adds one pass on the backend.");
  histogram_switch_->setFocusPolicy(Qt::TabFocus);
  histogram_switch_->setChecked(analyses.has(Analysis::histogram));
  change_->setFont(theme::monospace(info_font_px));

  auto* column = new QVBoxLayout(this);
  column->setSpacing(4);
  column->addWidget(as_heading(new QLabel("Pixel")));
  column->addLayout(pixel_);
  column->addSpacing(8);
  column->addWidget(histogram_switch_);
  column->addWidget(chart_);
  column->addLayout(figures_);
  column->addWidget(change_);
  column->addSpacing(8);
  column->addWidget(as_heading(new QLabel("Frame")));
  column->addLayout(frame_);
  column->addStretch();

  timer_.setSingleShot(true);
  timer_.setInterval(inspector_interval);
  connect(&timer_, &QTimer::timeout, this, &Inspector::refresh);
  connect(&link, &PlayerLink::changed, this, [this] {
    if (isVisible() && !timer_.isActive()) {
      timer_.start();
    }
  });
  connect(histogram_switch_, &QCheckBox::toggled, this, &Inspector::refresh);
  connect(histogram_switch_, &QCheckBox::toggled, this, &Inspector::analyses_changed);
}

AnalysisSet Inspector::analyses() const {
  return histogram_switch_->isChecked() ? AnalysisSet{Analysis::histogram} : AnalysisSet();
}

void Inspector::probe(Point pixel) {
  probed_ = pixel;
  is_hovering_ = true;
  request_probe();
}

void Inspector::stop_hovering() {
  is_hovering_ = false;
  request_probe();
}

/// Reading a pixel stalls the GPU, which would spoil the timings of a video that is only played.
void Inspector::request_probe() {
  const std::optional<Point> wanted = isVisible() || is_hovering_ ? probed_ : std::nullopt;
  if (wanted != requested_) {
    requested_ = wanted;
    link_->post(&Playback::probe, wanted);
  }
}

void Inspector::showEvent(QShowEvent* /*event*/) {
  request_probe();
  refresh();
}

void Inspector::hideEvent(QHideEvent* /*event*/) {
  request_probe();
}

void Inspector::refresh() {
  const PlaybackStatus status = link_->player().status();
  fill(*pixel_, pixel_rows(status.reading));
  fill(*frame_, frame_rows(status));
  chart_->setVisible(histogram_switch_->isChecked());
  const FrameMetadata frame = status.frame.value_or(FrameMetadata{});
  chart_->show_counts(status.analyses.histogram, frame.result);
  fill(*figures_, status.analyses.histogram && histogram_switch_->isChecked()
                      ? figure_rows(*status.analyses.histogram, frame)
                      : QList<InfoRow>());
  const bool has_change = status.analyses.histogram && frame.is_filtered;
  change_->setText(has_change ? change_text(*status.analyses.histogram, frame.result) : "");
  change_->setVisible(has_change && histogram_switch_->isChecked());
}

}  // namespace blitlens::ui
