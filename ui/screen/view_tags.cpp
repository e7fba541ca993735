#include "ui/screen/view_tags.hpp"

#include <QToolButton>

#include "core/image/region.hpp"
#include "core/image/value_range.hpp"
#include "ui/screen/screen.hpp"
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

}  // namespace

ViewTags::ViewTags(Screen& video)
    : QObject(&video),
      video_(&video),
      before_(new TagLabel("before tag", 0, video)),
      middle_(new TagLabel("view tag", 0.5, video)),
      after_(new TagLabel("after tag", 1, video)),
      crop_(new QToolButton(&video)) {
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
  const Comparison comparison = video_->view_settings().comparison;
  const bool has_sides =
      video_->shown() && (comparison == Comparison::wipe || comparison == Comparison::side_by_side);
  before_->show_text(has_sides ? "Before" : "");
  middle_->show_text(remarks(histogram).join("  ·  "));
  after_->show_text(has_sides ? "After" : "");
  show_crop();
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
  } else if (view_settings.comparison != Comparison::off && !frame->is_filtered) {
    remarks.append("No filter is on");
  } else if (view_settings.comparison == Comparison::difference && histogram != nullptr) {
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
