#include "ui/widget/annotation_painter.hpp"

#include <algorithm>
#include <cmath>

#include <QFontInfo>

#include "core/base/error.hpp"
#include "core/image/annotation_colours.hpp"
#include "ui/widget/annotation_images.hpp"

namespace blitlens::ui {
namespace {

std::array<std::uint8_t, 4> opaque_sprite_colour(cv::Vec3b colour) {
  return {colour[0], colour[1], colour[2], 255};
}

Rect sprite_area(const QRect& area) {
  return {area.x(), area.y(), {area.width(), area.height()}};
}

/// A box that gives no clue to its colour still has to match its instance of the mask.
cv::Vec3b box_colour(const FrameAnnotations& annotations, std::size_t index) {
  const bool has_instance = annotations.mask_kind == MaskKind::instances;
  return colour_of(annotations.boxes[index].label, has_instance ? static_cast<int>(index) + 1 : 0);
}

}  // namespace

void AnnotationPainter::draw(const Swapchain::Shown& frame, const View& view) {
  const FrameMetadata& metadata = frame.metadata;
  if (!metadata.annotations) {
    return;
  }
  const FrameAnnotations& annotations = *metadata.annotations;
  const auto shows = [&](AnnotationKind kind) { return !view.hidden.contains(kind); };
  const Size size = frame.texture.size();
  const Orientation orientation = metadata.presentation.orientation;
  viewport_ = view.viewport;
  sprites_.clear();
  for (const Rect& pane : panes_for(view.settings.comparison, viewport_)) {
    const Placement placement(size, metadata.presentation, pane, view.settings.zoom,
                              view.settings.crop);
    if (frame.mask != nullptr && shows(AnnotationKind::mask)) {
      if (!mask_pass_) {
        mask_pass_ = std::make_unique<gl::MaskPass>();
      }
      mask_pass_->draw(
          {*frame.mask, metadata.mask_format.full_scale, annotations, size, orientation}, placement,
          viewport_);
    }
    if (annotations.boxes.empty() && annotations.points.empty()) {
      continue;
    }
    follow_style(view);
    AnnotationLayout layout(placement, pane, size, orientation, view.panels);
    if (shows(AnnotationKind::boxes)) {
      clip_ = placement.covered();
      add_boxes(annotations, layout);
      flush();
    }
    clip_ = pane;
    if (shows(AnnotationKind::labels)) {
      add_labels(annotations, layout);
    }
    if (shows(AnnotationKind::points)) {
      add_points(annotations, layout);
    }
    flush();
  }
}

void AnnotationPainter::follow_style(const View& view) {
  if (!sprite_pass_) {
    sprite_pass_ = std::make_unique<gl::SpritePass>();
  }
  QFont font = view.font;
  font.setPixelSize(std::max(qRound(QFontInfo(font).pixelSize() * view.device_pixel_ratio), 1));
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  if (font != font_ || view.device_pixel_ratio != ratio_) {
    font_ = font;
    ratio_ = view.device_pixel_ratio;
    dot_ = dot_image(ratio_);
    images_.clear();
    sprite_pass_->clear_atlas();
  }
}

/// The line lies just inside the box, so that a box around the whole picture is seen.
void AnnotationPainter::add_boxes(const FrameAnnotations& annotations,
                                  const AnnotationLayout& layout) {
  // A dark edge sets a line off from a picture of its own colour, but would blacken a crowd.
  const bool is_crowd = annotations.boxes.size() > 1000;
  const int thin = std::max(qRound(ratio_), 1);
  const int thick = std::max(qRound(2 * ratio_), 1);
  for (std::size_t index = 0; index < annotations.boxes.size(); ++index) {
    const std::optional<QRect> area = layout.area_of(annotations.boxes[index].area);
    if (!area) {
      continue;
    }
    if (!is_crowd) {
      add_outline(area->adjusted(-thin, -thin, thin, thin), thin, {0, 0, 0, 110});
    }
    const bool is_small = std::min(area->width(), area->height()) < 6 * thick;
    add_outline(*area, is_small || is_crowd ? thin : thick,
                opaque_sprite_colour(box_colour(annotations, index)));
  }
}

void AnnotationPainter::add_outline(const QRect& outer, int thickness,
                                    const std::array<std::uint8_t, 4>& colour) {
  const auto add = [&](const Rect& area) { sprites_.push_back({.area = area, .colour = colour}); };
  const auto [x, y, size] = sprite_area(outer);
  if (std::min(size.width, size.height) <= 2 * thickness) {
    add({x, y, size});
    return;
  }
  const Size across{size.width, thickness};
  const Size down{thickness, size.height - (2 * thickness)};
  add({x, y, across});
  add({x, y + size.height - thickness, across});
  add({x, y + thickness, down});
  add({x + size.width - thickness, y + thickness, down});
}

void AnnotationPainter::add_points(const FrameAnnotations& annotations,
                                   const AnnotationLayout& layout) {
  const Point source = stored_image({}, [this] { return dot_; });
  for (const LabelledPoint& point : annotations.points) {
    if (const std::optional<QPoint> centre = layout.position_of(point.position)) {
      sprites_.push_back(
          {sprite_area(dot_area(*centre)), source, opaque_sprite_colour(colour_of(point.label))});
    }
  }
}

void AnnotationPainter::add_labels(const FrameAnnotations& annotations, AnnotationLayout& layout) {
  const int most_width =
      std::min({clip_.size.width, 28 * font_.pixelSize(), gl::SpritePass::atlas_size.width});
  int tried = 0;
  const auto add = [&](const Label& label, cv::Vec3b colour, const auto& place) {
    ++tried;
    const QString line = label_line(label.text);
    const QSize size = label_size(line, font_, most_width);
    if (const std::optional<QRect> area = line.isEmpty() ? std::nullopt : place(size)) {
      const Point source = stored_image({line, qRgb(colour[0], colour[1], colour[2]), size.width()},
                                        [&] { return label_image(line, font_, size, colour); });
      sprites_.push_back({sprite_area(*area), source, {255, 255, 255, 255}});
    }
  };
  const auto is_wanted = [&](const Label& label) {
    return tried < most_labels && !label.text.empty();
  };
  for (std::size_t index = 0; index < annotations.boxes.size(); ++index) {
    const LabelledBox& box = annotations.boxes[index];
    if (const auto area = is_wanted(box.label) ? layout.area_of(box.area) : std::nullopt) {
      add(box.label, box_colour(annotations, index),
          [&](QSize size) { return layout.place_label_on_box(size, *area); });
    }
  }
  for (const LabelledPoint& point : annotations.points) {
    if (const auto at =
            is_wanted(point.label) ? layout.position_of(point.position) : std::nullopt) {
      add(point.label, colour_of(point.label),
          [&](QSize size) { return layout.place_label_beside(size, dot_area(*at)); });
    }
  }
}

QRect AnnotationPainter::dot_area(QPoint centre) const {
  return {centre - QPoint(dot_.width() / 2, dot_.height() / 2), dot_.size()};
}

Point AnnotationPainter::stored_image(const ImageKey& key, const std::function<QImage()>& make) {
  if (const auto found = images_.find(key); found != images_.end()) {
    return found->second;
  }
  const QImage image = make();
  const auto store = [&] {
    return sprite_pass_->store({image.width(), image.height()}, image.constBits());
  };
  std::optional<Point> corner = store();
  if (!corner) {
    flush();  // the waiting sprites refer to images that are about to be overwritten
    images_.clear();
    sprite_pass_->clear_atlas();
    corner = store();
  }
  if (!corner) {
    throw Error("the font is too large for a label, at {} pixels", font_.pixelSize());
  }
  return images_[key] = *corner;
}

void AnnotationPainter::flush() {
  sprite_pass_->draw(sprites_, clip_, viewport_);
  sprites_.clear();
}

}  // namespace blitlens::ui
