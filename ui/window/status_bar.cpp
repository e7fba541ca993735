#include "ui/window/status_bar.hpp"

#include <QLabel>

#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {

StatusBar::StatusBar(QWidget* parent)
    : QStatusBar(parent), video_(new QLabel), pixel_(new QLabel), pipeline_(new QLabel) {
  setSizeGripEnabled(false);
  for (QLabel* label : {video_, pipeline_}) {
    label->setContentsMargins(8, 0, 8, 0);
    theme::use_secondary_colour(*label);
  }
  video_->setObjectName("video status");
  video_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  addWidget(video_, 1);
  pixel_->setObjectName("pixel status");
  pixel_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  pixel_->setFont(theme::monospace(12));
  pixel_->hide();
  addPermanentWidget(pixel_, 1);
  addPermanentWidget(pipeline_);
}

void StatusBar::update_from(const PlaybackStatus& status) {
  pixel_->setText(status.reading ? probe_text(*status.reading) : "");
  pixel_->setVisible(status.reading.has_value());
  if (!status.frame) {
    video_->setText(status.is_opening ? "Opening…" : "No video");
    return;
  }
  const FrameMetadata& frame = *status.frame;
  const MediaInfo& info = *status.source.info;
  const Colour& colour = frame.source.colour;
  const Size size = frame.presentation.orientation.upright(frame.source.size);
  const std::string_view interlacing = interlacing_text(frame);
  video_->setText(to_qt(fmt::format(
      "{}×{} · {} · {} · {:.5g} fps{}{}", size.width, size.height, info.codec,
      describe(frame.source.pixel), info.frame_rate.value(),
      colour.is_tone_mapped() ? fmt::format(" · {} tone-mapped", name(colour.transfer)) : "",
      interlacing.empty() ? "" : fmt::format(" · {}", interlacing))));
  pipeline_->setText(to_qt(fmt::format(
      "{} → {} · {} dropped", status.source.decoder.is_nvdec ? "NVDEC" : "software decoder",
      frame.strategy->id, status.dropped)));
  pipeline_->setToolTip(to_qt(status.source.decoder.why_not_nvdec));
}

}  // namespace blitlens::ui
