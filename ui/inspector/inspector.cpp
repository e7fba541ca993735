#include "ui/inspector/inspector.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>

#include "ui/inspector/histogram_chart.hpp"
#include "ui/inspector/vectorscope_chart.hpp"
#include "ui/inspector/waveform_chart.hpp"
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
      histogram_(new HistogramChart),
      figures_(make_info_table()),
      change_(new QLabel),
      waveform_(new WaveformChart),
      parade_(new WaveformChart),
      vectorscope_(new VectorscopeChart),
      frame_(make_info_table()) {
  change_->setFont(theme::monospace(info_font_px));

  auto* column = new QVBoxLayout(this);
  column->setSpacing(4);
  column->addWidget(as_heading(new QLabel("Pixel")));
  column->addLayout(pixel_);
  add_chart(*column, Analysis::histogram, "Histogram",
            "How many pixels have each value of R, G and B", histogram_);
  column->addLayout(figures_);
  column->addWidget(change_);
  add_chart(*column, Analysis::waveform, "Waveform", "The luma in each column", waveform_);
  add_chart(*column, Analysis::parade, "RGB parade", "R, G and B in each column, side by side",
            parade_);
  add_chart(*column, Analysis::vectorscope, "Vectorscope",
            "Hue and saturation, with boxes for 75% colour bars", vectorscope_);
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
  for (const ChartSwitch& each : switches_) {
    each.box->setChecked(analyses.has(each.analysis));
    connect(each.box, &QCheckBox::toggled, this, &Inspector::refresh);
    connect(each.box, &QCheckBox::toggled, this, &Inspector::analyses_changed);
  }
}

void Inspector::add_chart(QVBoxLayout& column, Analysis analysis, const QString& title,
                          const QString& tip, QWidget* chart) {
  auto* box = as_heading(new QCheckBox(title));
  box->setObjectName(title.toLower());
  box->setToolTip(tip + ", after the filters. It adds one pass on the backend.");
  box->setFocusPolicy(Qt::TabFocus);
  chart->setObjectName(title.toLower());
  column.addSpacing(switches_.empty() ? 8 : 2);
  column.addWidget(box);
  column.addWidget(chart);
  switches_.push_back({analysis, title, box, chart});
}

AnalysisSet Inspector::analyses() const {
  AnalysisSet shown;
  for (const ChartSwitch& each : switches_) {
    shown.set(each.analysis, each.box->isChecked());
  }
  return shown;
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
  fill(*pixel_, pixel_rows(status.reading, status.frame && status.frame->is_paired));
  fill(*frame_, frame_rows(status));
  const FrameMetadata frame = status.frame.value_or(FrameMetadata{});
  for (const ChartSwitch& each : switches_) {
    each.chart->setVisible(each.box->isChecked());
    each.box->setText(each.title + (frame.is_paired ? " of A" : ""));
  }
  const AnalysisResults& results = status.analyses;
  histogram_->show_counts(results.histogram, frame.result);
  waveform_->show_counts(results.waveform, frame.result);
  parade_->show_counts(results.parade, frame.result);
  vectorscope_->show_counts(results.vectorscope);

  const bool has_figures = results.histogram && analyses().has(Analysis::histogram);
  fill(*figures_, has_figures ? figure_rows(*results.histogram, frame) : QList<InfoRow>());
  const bool has_change = has_figures && frame.is_filtered;
  change_->setText(has_change ? change_text(*results.histogram, frame.result) : "");
  change_->setVisible(has_change);
}

}  // namespace blitlens::ui
