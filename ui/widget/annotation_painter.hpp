#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <vector>

#include <QFont>
#include <QImage>

#include "core/gl/mask_pass.hpp"
#include "core/gl/sprite_pass.hpp"
#include "core/render/swapchain.hpp"
#include "ui/widget/annotation_layout.hpp"

namespace blitlens::ui {

/// Draws a frame's annotations over its picture, in every pane. Lines and text keep their size on
/// the screen at any zoom. Use it only with one GL context, in which it creates nothing until it
/// has something to draw.
class AnnotationPainter {
 public:
  /// Of the labels in sight, those after this many are left out. They could not be read, and would
  /// take long to draw.
  static constexpr int most_labels = 500;

  struct View {
    Size viewport;
    const ViewSettings& settings;
    double device_pixel_ratio = 1;
    QFont font;
    const std::set<AnnotationKind>& hidden;
    std::vector<QRect> panels;  ///< widgets over the picture, of which labels keep clear
  };

  void draw(const Swapchain::Shown& frame, const View& view);

 private:
  /// A label's text, plate colour and width. The dot's is empty.
  using ImageKey = std::tuple<QString, QRgb, int>;

  void follow_style(const View& view);
  void add_boxes(const FrameAnnotations& annotations, const AnnotationLayout& layout);
  void add_outline(const QRect& outer, int thickness, const std::array<std::uint8_t, 4>& colour);
  void add_points(const FrameAnnotations& annotations, const AnnotationLayout& layout);
  void add_labels(const FrameAnnotations& annotations, AnnotationLayout& layout);
  QRect dot_area(QPoint centre) const;
  Point stored_image(const ImageKey& key, const std::function<QImage()>& make);
  void flush();

  std::unique_ptr<gl::MaskPass> mask_pass_;
  std::unique_ptr<gl::SpritePass> sprite_pass_;

  double ratio_ = 0;
  QFont font_;  // sized in device pixels
  QImage dot_;
  std::map<ImageKey, Point> images_;  // their corners in the atlas

  // The sprites that have not been drawn yet, and where they may be drawn.
  std::vector<gl::Sprite> sprites_;
  Rect clip_;
  Size viewport_;
};

}  // namespace blitlens::ui
