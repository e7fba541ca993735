#pragma once

#include "core/gl/name.hpp"
#include "core/gl/query_span.hpp"
#include "core/gl/texture.hpp"
#include "core/image/frame.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::gl {

struct Rect {
  int x = 0;
  int y = 0;
  Size size;

  bool operator==(const Rect&) const = default;
};

/// The largest centred part of `viewport` that shows the picture upright and in its true shape.
Rect fit(Size stored, const Presentation& presentation, Size viewport);

/// Draws frames into the bound framebuffer. It stays with the context that made it.
class Presenter {
 public:
  Presenter();

  /// Fills the framebuffer with the colour that surrounds the picture.
  static void clear();
  /// `viewport` is the framebuffer's size in device pixels. Drawing happens apart from the rest of
  /// a frame, and so is a ledger of its own.
  void draw(const Texture& texture, const Presentation& presentation, Size viewport,
            Configuration configuration, Recorder& recorder);

 private:
  void draw_quad(const Texture& texture, const Presentation& presentation, Size viewport) const;

  SpanPool<QuerySpan> spans_;
  Name program_;
  Name vertex_array_;
  int transpose_;
  int flip_;
  int taps_;
  int tap_step_;
};

}  // namespace blitlens::gl
