#include "ui/window/status_bar.hpp"

#include <QLabel>
#include <QToolButton>

#include "ui/controls/plain_text.hpp"
#include "ui/filters/chain_model.hpp"
#include "ui/screen/screen.hpp"
#include "ui/widget/sender.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {
namespace {

/// Such as "12, 40   A: Y 90 U 100 V 170   B: Y 92 U 101 V 170".
QString paired_probe_text(const PixelReading& reading) {
  const auto values_of = [](const PixelReading& side) {
    const QStringList after = channels_after(side);
    return source_channels(side).join(' ') +
           (after != channels_before(side) ? " → " + after.join(' ') : "");
  };
  return QString("%1, %2   A: %3   B: %4")
      .arg(reading.upright.x)
      .arg(reading.upright.y)
      .arg(values_of(reading), reading.reference ? values_of(*reading.reference) : "no partner");
}

}  // namespace

std::optional<bool> is_still_image(const PlaybackStatus& status) {
  if (status.source.live) {
    return false;
  }
  if (status.source.index) {
    return status.source.index->count() == 1;
  }
  if (status.source.info && status.source.info->estimated_frames > 0) {
    return status.source.info->estimated_frames == 1;
  }
  return std::nullopt;
}

StatusBar::StatusBar(const Screen& screen, const ChainModel& chain)
    : video_(new ElidedLabel),
      pixel_(new ElidedLabel),
      zoom_(new QLabel),
      filters_(new QToolButton),
      pipeline_(new QLabel) {
  setSizeGripEnabled(false);
  for (QLabel* label : {video_, pixel_, zoom_, pipeline_}) {
    label->setContentsMargins(8, 0, 8, 0);
  }
  theme::use_secondary_colour(*pipeline_);
  video_->setObjectName("video status");
  pixel_->setObjectName("pixel status");
  pixel_->setFont(theme::monospace(12));
  zoom_->setObjectName("zoom status");
  zoom_->setToolTip("Zoom. Z shows the actual size, and X fits the picture to the window.");
  zoom_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  zoom_->setMinimumWidth(fontMetrics().horizontalAdvance("Fit 1000%") + 16);
  filters_->setObjectName("filters status");
  filters_->setToolTip("Show the Filters panel (E). H bypasses the filters.");
  filters_->setAutoRaise(true);
  filters_->setFocusPolicy(Qt::NoFocus);
  // Messages are shown in a label too, since QStatusBar leaves them no room beside one that
  // stretches.
  addPermanentWidget(video_, 1);
  addPermanentWidget(pixel_, 1);
  addPermanentWidget(zoom_);
  addPermanentWidget(filters_);
  addPermanentWidget(pipeline_);

  connect(this, &QStatusBar::messageChanged, this, [this] {
    show_format_or_message();
    show_pixel(is_hovering_);
  });
  connect(filters_, &QToolButton::clicked, this, &StatusBar::filters_clicked);
  connect(&screen, &Screen::pixel_hovered, this, [this] { show_pixel(true); });
  connect(&screen, &Screen::pointer_left, this, [this] { show_pixel(false); });
  // The zoom of a fitted picture changes with the size of the window and of the frame.
  connect(&screen, &Screen::frameSwapped, this, [this, &screen] { show_zoom(screen); });
  connect(&chain, &ChainModel::changed, this, [this, &chain] { show_filters(chain); });
  show_filters(chain);
}

void StatusBar::update_from(const PlaybackStatus& status) {
  const bool is_paired = status.frame && status.frame->is_paired;
  is_reading_long_ = is_paired || (status.reading && status.reading->mask);
  reading_.clear();
  if (status.reading) {
    reading_ = is_paired ? paired_probe_text(*status.reading) : probe_text(*status.reading);
  }
  show_pixel(is_hovering_);
  if (!status.frame) {
    format_ = status.is_opening ? "Opening…" : "No video";
    show_format_or_message();
    return;
  }
  const FrameMetadata& frame = *status.frame;
  const MediaInfo& info = *status.source.info;
  const Colour& colour = frame.source.colour;
  const Size size = frame.presentation.orientation.upright(frame.source.size);
  const std::string_view interlacing = interlacing_text(frame);
  const bool is_still = is_still_image(status).value_or(false);
  const bool has_rate = !is_still && !(status.source.live && info.frame_rate == Ratio{});
  format_ = to_qt(fmt::format(
      "{}×{} · {}{}{}{}{}", size.width, size.height,
      is_from_a_sender(status.source) ? "" : info.codec + " · ", describe(frame.source.pixel),
      has_rate ? fmt::format(" · {:.5g} fps", info.frame_rate.value()) : "",
      colour.is_tone_mapped() ? fmt::format(" · {} tone-mapped", name(colour.transfer)) : "",
      interlacing.empty() ? "" : fmt::format(" · {}", interlacing)));
  show_format_or_message();
  const char* decoder = status.source.decoder.is_nvdec ? "NVDEC" : "software decoder";
  pipeline_->setText(to_qt(fmt::format(
      "{} → {}{}", is_from_a_sender(status.source) ? "sender" : decoder, frame.strategy->id,
      is_still ? "" : fmt::format(" · {} dropped", status.dropped))));
  pipeline_->setToolTip(to_qt(status.source.decoder.why_not_nvdec));
}

void StatusBar::show_message(const QString& message) {
  showMessage(message, 4000);
}

void StatusBar::resizeEvent(QResizeEvent* event) {
  constexpr int width_for_everything_px = 1200;
  pipeline_->setVisible(width() >= width_for_everything_px);
  QStatusBar::resizeEvent(event);
}

void StatusBar::show_format_or_message() {
  const bool has_message = !currentMessage().isEmpty();
  video_->setText(has_message ? currentMessage() : format_);
  // Setting even the same role would repaint the window, and hold up the next frame.
  if (const auto role = has_message ? QPalette::WindowText : QPalette::PlaceholderText;
      role != video_->foregroundRole()) {
    video_->setForegroundRole(role);
  }
}

void StatusBar::show_pixel(bool is_hovering) {
  is_hovering_ = is_hovering;
  pixel_->setText(is_hovering ? reading_ : "");
  // The values of two videos, or of a picture and its mask, need the room of the format's label.
  video_->setHidden(is_hovering && is_reading_long_ && currentMessage().isEmpty());
}

void StatusBar::show_zoom(const Screen& screen) {
  const std::optional<Placement> placement = screen.placement_at({});
  zoom_->setText(placement ? to_qt(fmt::format("{}{:.0f}%", screen.zoom() ? "" : "Fit ",
                                               placement->scale() * 100))
                           : "");
}

void StatusBar::show_filters(const ChainModel& chain) {
  const auto count = chain.active_count();
  const QString filters = count == 1 ? "1 filter" : QString("%1 filters").arg(count);
  QColor colour = theme::accent;
  if (count == 0) {
    colour = theme::secondary_text;
    filters_->setText("No filters on");
  } else if (chain.is_bypassed()) {
    colour = theme::warning;
    filters_->setText(filters + " bypassed");
  } else {
    filters_->setText(filters + " on");
  }
  QPalette colours = filters_->palette();
  colours.setColor(QPalette::ButtonText, colour);
  filters_->setPalette(colours);
}

}  // namespace blitlens::ui
