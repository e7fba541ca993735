#include "ui/timeline/thumbnail.hpp"

#include <algorithm>
#include <cstring>

#include "core/image/mat.hpp"
#include "core/image/value_range.hpp"
#include "core/process/processor.hpp"
#include "ui/session/save.hpp"

namespace blitlens::ui {
namespace {

/// Every `step`th sample of every `step`th row. Converting all of a large frame would take the CPU
/// backend's threads from playback.
Frame decimated(const Frame& frame, int step) {
  const auto& source = std::get<HostPicture>(frame.picture);
  HostPicture small{source.format};
  const Size whole = source.format.size;
  small.format.size = {std::max(whole.width / step, 1), std::max(whole.height / step, 1)};
  const auto planes = std::make_shared<std::vector<cv::Mat>>();
  for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
    const cv::Mat from = as_mat(source, plane);
    cv::Mat& to = planes->emplace_back(cv_size(small.format.plane_size(plane)), from.type());
    const std::size_t bytes = from.elemSize();
    for (int y = 0; y < to.rows; ++y) {
      for (int x = 0; x < to.cols; ++x) {
        std::memcpy(to.ptr(y, x),
                    from.ptr(std::min(y * step, from.rows - 1), std::min(x * step, from.cols - 1)),
                    bytes);
      }
    }
    small.planes.at(plane) = {to.data, to.step};
  }
  return {.picture = small, .owner = planes};
}

/// The screen's range, unless that is a fitted one which would hide this frame. The screen too
/// would fit it again on reaching the frame.
std::optional<ValueRange> thumbnail_range(const Frame& frame, const ThumbnailStyle& style,
                                          Processor& processor) {
  const std::optional<ValueRange>& held = style.display.range;
  const WorkingFormat working = processor.result_format(frame.format());
  const bool is_data = frame.format().pixel.layout == Layout::grey &&
                       !working.colour.is_tone_mapped() && (held || holds_measurements(working));
  if (style.range_fit == RangeFit::off || (style.range_fit == RangeFit::if_needed && !is_data)) {
    return held;
  }
  const PictureFormat format = working.at(frame.format().size);
  const cv::Mat values(cv_size(format.size), cv_type(format));
  processor.render(frame, {.size = format.size, .target = as_picture(values, format)});
  if (held) {
    if (const Visibility seen = visibility(*held, values, working);
        !seen.is_faint && seen.clipped <= 0.5) {
      return held;
    }
  }
  return fitted_range(style.range_fit, values, working);
}

}  // namespace

QImage make_thumbnail(const Frame& frame, const ThumbnailStyle& style) {
  const Size stored = frame.format().size;
  const Orientation turn = frame.presentation.orientation;
  QSizeF shape(stored.width * frame.presentation.pixel_aspect.value(), stored.height);
  shape = turn.transpose ? shape.transposed() : shape;
  const QSize size = shape.scaled(style.largest, Qt::KeepAspectRatio).toSize().expandedTo({1, 1});

  // At least two samples to each pixel, so that scaling can smooth them.
  const Size upright = turn.upright(stored);
  const int step = std::min(upright.width / size.width(), upright.height / size.height()) / 2;
  Frame small = decimated(frame, std::max(step, 1));
  if (style.shown.pixel == small.format().pixel && style.shown.size == stored) {
    small.format().colour = style.shown.colour;
  }

  Processor processor;
  processor.configure(cpu_backend, FilterChain());
  DisplaySettings display = style.display;
  display.range = thumbnail_range(small, style, processor);
  Image shown(small.format().size);
  processor.render(small, {.size = shown.size(),
                           .target = HostPicture{{.size = shown.size()}, {shown.view().plane}},
                           .display = display});
  const FrameMetadata metadata{.presentation = frame.presentation, .source = frame.format()};
  return to_qimage(shown, metadata).scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

}  // namespace blitlens::ui
