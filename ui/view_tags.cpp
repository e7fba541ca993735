#include "ui/view_tags.hpp"

#include <QLabel>

#include "ui/zoomable_video.hpp"
#include "widgets/text.hpp"

namespace blitlens::ui {
namespace {

constexpr int tag_margin = 10;

QLabel* make_tag(const char* name, QWidget& parent) {
  auto* tag = new QLabel(&parent);
  tag->setObjectName(name);
  tag->setAttribute(Qt::WA_TransparentForMouseEvents);
  tag->setStyleSheet(
      "color: white; background: rgba(12, 14, 18, 220); border-radius: 4px; padding: 3px 8px");
  tag->hide();
  return tag;
}

/// `across` is from 0 for the left to 1 for the right.
void show_tag(QLabel& tag, const QString& text, double across) {
  tag.setText(text);
  tag.adjustSize();
  const QSize room = tag.parentWidget()->size() - tag.size();
  tag.move(tag_margin + qRound(across * (room.width() - (2 * tag_margin))),
           room.height() - tag_margin);
  tag.setVisible(!text.isEmpty());
}

}  // namespace

ViewTags::ViewTags(ZoomableVideo& video)
    : QObject(&video),
      video_(&video),
      before_(make_tag("before tag", video)),
      middle_(make_tag("view tag", video)),
      after_(make_tag("after tag", video)) {}

void ViewTags::refresh(const Histogram* histogram) {
  const Comparison comparison = video_->viewing().comparison;
  const bool has_sides =
      video_->shown() && (comparison == Comparison::wipe || comparison == Comparison::side_by_side);
  show_tag(*before_, has_sides ? "Before" : "", 0);
  show_tag(*middle_, remarks(histogram).join("  ·  "), 0.5);
  show_tag(*after_, has_sides ? "After" : "", 1);
}

QStringList ViewTags::remarks(const Histogram* histogram) const {
  const std::optional<Caption>& frame = video_->shown();
  const Viewing& viewing = video_->viewing();
  QStringList remarks;
  if (!frame) {
    return remarks;
  }
  if (const std::optional<double> scale = viewing.zoom.scale) {
    remarks.append(*scale == 1 ? "1:1" : QString("%1%").arg(*scale * 100, 0, 'f', 0));
  }
  if (const std::optional<Yuv> component = frame->source.colour.isolated) {
    remarks.append(to_qt(name(*component)) + " alone");
  } else if (viewing.channel != Channel::all) {
    remarks.append(to_qt(name(viewing.channel)) + " alone");
  }
  if (viewing.comparison == Comparison::difference) {
    remarks.append(QString("Difference ×%1").arg(viewing.gain));
  }
  if (viewing.comparison != Comparison::off && !frame->is_filtered) {
    remarks.append("No filter is on");
  } else if (viewing.comparison == Comparison::difference && histogram != nullptr) {
    remarks.append(change_text(*histogram));
  }
  return remarks;
}

QString change_text(const Histogram& histogram) {
  const std::optional<double> psnr = histogram.psnr();
  return psnr ? to_qt(fmt::format("PSNR {:.2f} dB, largest change {}", *psnr,
                                  histogram.largest_change()))
              : "identical";
}

}  // namespace blitlens::ui
