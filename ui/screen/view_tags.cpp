#include "ui/screen/view_tags.hpp"

#include <algorithm>

#include <QToolButton>

#include "core/image/region.hpp"
#include "core/image/value_range.hpp"
#include "ui/screen/screen.hpp"
#include "ui/screen/ssim_legend.hpp"
#include "ui/session/input_names.hpp"
#include "ui/widget/tag_label.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {
namespace {

QStringList display_remarks(const DisplaySettings& display, RangeFit fit) {
  QStringList remarks;
  if (display.range) {
    const auto [low, high] = *display.range;
    remarks.append(QString("%1 %2 to %3")
                       .arg(fit == RangeFit::off ? "Range" : "Fitted",
                            rounded_text(low, high - low), rounded_text(high, high - low)));
  }
  if (display.exposure != 0) {
    remarks.append(exposure_text(display.exposure));
  }
  if (display.colormap != Colormap::gray) {
    remarks.append(heading_text(name(display.colormap)));
  }
  return remarks;
}

QString frame_state(const Presentation& frame, bool is_filtered) {
  return QString("frame %1%2").arg(frame.number).arg(is_filtered ? ", filtered" : "");
}

}  // namespace

ViewTags::ViewTags(Screen& video)
    : QObject(&video),
      video_(&video),
      before_(new TagLabel("before tag", 0, video)),
      middle_(new TagLabel("view tag", 0.5, video)),
      after_(new TagLabel("after tag", 1, video)),
      legend_(new SsimLegend(video)),
      crop_(new QToolButton(&video)) {
  before_->setTextFormat(Qt::PlainText);
  after_->setTextFormat(Qt::PlainText);
  crop_->setObjectName("crop tag");
  crop_->setToolTip("Remove the crop");
  crop_->setIcon(theme::icon("close"));
  crop_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  crop_->setFocusPolicy(Qt::NoFocus);
  crop_->setCursor(Qt::PointingHandCursor);
  crop_->setAttribute(Qt::WA_NoMousePropagation);
  crop_->setStyleSheet(QString("QToolButton { color: %1; background: rgba(12, 14, 18, 220); "
                               "border: 1px solid %1; border-radius: 4px; padding: 2px 4px }")
                           .arg(theme::warning.name()));
  crop_->hide();
  connect(crop_, &QToolButton::clicked, this, &ViewTags::crop_clicked);
}

void ViewTags::refresh(const Histogram* histogram) {
  show_sides();
  middle_->show_text(remarks(histogram).join("  ·  "));
  // In a narrow window the remarks go above the sides' labels.
  for (const TagLabel* side : {before_, after_}) {
    if (!side->isHidden() && side->geometry().intersects(middle_->geometry())) {
      middle_->move(middle_->x(), side->y() - middle_->height() - 4);
    }
  }
  const bool has_legend = video_->shown() && video_->view_settings().comparison == Comparison::ssim;
  legend_->setVisible(has_legend);
  legend_->move(video_->width() - legend_->width() - 10, video_->height() - legend_->height() - 44);
  show_crop();
}

bool ViewTags::follow_pair(const PlaybackStatus& status) {
  const std::optional<std::array<Side, 2>> before = pair_;
  if (!status.second || !status.frame || !status.source.info) {
    pair_.reset();
    return before.has_value();
  }
  const Input& a = status.source.info->input;
  const Input& b = status.second->video.input;
  if (!pair_ || a != named_[0] || b != named_[1]) {
    named_ = {a, b};
    const std::array<QString, 2> names = distinct_titles(a, b);
    pair_ = std::array{Side{names[0]}, Side{names[1]}};
  }
  const FrameMetadata& frame = *status.frame;
  has_partner_ = frame.reference || !frame.is_paired;
  (*pair_)[0].state = frame_state(frame.presentation, frame.is_filtered);
  QString& state = (*pair_)[1].state;
  state = frame.is_paired ? "no partner" : "opening…";
  if (frame.is_paired && frame.reference) {
    state = frame_state(frame.reference->presentation, frame.reference->is_filtered);
  }
  return pair_ != before;
}

/// A view that shows only one side has only that side's label, in its usual corner.
void ViewTags::show_sides() {
  const ViewSettings& view = video_->view_settings();
  const Comparison comparison = view.comparison;
  const bool is_flip = comparison == Comparison::flip;
  if (!pair_) {
    const bool has_both = comparison == Comparison::wipe || comparison == Comparison::side_by_side;
    before_->show_text(video_->shown() && (has_both || (is_flip && view.shows_original)) ? "Before"
                                                                                         : "");
    after_->show_text(video_->shown() && (has_both || (is_flip && !view.shows_original)) ? "After"
                                                                                         : "");
    return;
  }
  const auto text_of = [this](const QString& letter, const Side& side) {
    const QFontMetrics font = before_->fontMetrics();
    const QString rest = "  ·  " + side.state;
    const int room = (video_->width() / 2) - 50 - font.horizontalAdvance(rest);
    return letter + font.elidedText(side.name, Qt::ElideMiddle, std::clamp(room, 0, 360)) + rest;
  };
  const bool hides_b = comparison == Comparison::off || (is_flip && !view.shows_original);
  before_->show_text(is_flip && view.shows_original ? "" : text_of("A: ", (*pair_)[0]));
  after_->show_text(hides_b ? "" : text_of("B: ", (*pair_)[1]));
}

void ViewTags::show_crop() {
  constexpr int gap = 10;
  const std::optional<Rect>& crop = video_->crop();
  if (crop) {
    crop_->setText("Cropped to " + to_qt(rect_text(*crop)));
    crop_->adjustSize();
    const int bottom = middle_->isHidden() ? video_->height() : middle_->y();
    crop_->move((video_->width() - crop_->width()) / 2, bottom - gap - crop_->height());
  }
  crop_->setVisible(crop.has_value());
}

QStringList ViewTags::remarks(const Histogram* histogram) const {
  const std::optional<FrameMetadata>& frame = video_->shown();
  const ViewSettings& view_settings = video_->view_settings();
  QStringList remarks;
  if (!frame) {
    return remarks;
  }
  if (const std::optional<Yuv> component = frame->source.colour.isolated) {
    remarks.append(to_qt(name(*component)) + " alone");
  } else if (view_settings.channel != Channel::all) {
    remarks.append(to_qt(name(view_settings.channel)) + " alone");
  }
  if (!video_->is_scale_visible()) {
    remarks += display_remarks(view_settings.display, video_->range_fit());
  }
  if (view_settings.comparison == Comparison::difference) {
    remarks.append(QString("Difference ×%1").arg(view_settings.gain));
  }
  if (video_->is_select_tool_on() && !video_->selection().rect()) {
    remarks.append("Drag to select");
  }
  if (is_bypassed_) {
    remarks.append("Filters bypassed");
  } else if (pair_) {
    const Comparison comparison = view_settings.comparison;
    const bool needs_b = comparison == Comparison::difference || comparison == Comparison::ssim ||
                         (comparison == Comparison::flip && view_settings.shows_original);
    if (needs_b && !has_partner_) {
      remarks.append("This frame has no partner");
    }
  } else if (view_settings.comparison != Comparison::off && !frame->is_filtered &&
             !frame->reference) {
    remarks.append("No filter is on");
  } else if (view_settings.comparison == Comparison::difference && histogram != nullptr &&
             !frame->reference) {
    remarks.append(change_text(*histogram, frame->result));
  }
  return remarks;
}

QString change_text(const Histogram& histogram, const WorkingFormat& format) {
  const std::optional<double> psnr = histogram.psnr();
  if (!psnr) {
    return "identical";
  }
  return to_qt(fmt::format("PSNR {:.2f} dB, largest change ", *psnr)) +
         rounded_text(value_at_fraction(histogram.all_figures().largest_change, format));
}

}  // namespace blitlens::ui
