#pragma once

#include "core/gl/program.hpp"
#include "core/gl/query_span.hpp"
#include "core/gl/texture.hpp"
#include "core/image/view_settings.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::gl {

/// Draws frames into the bound framebuffer. Use it only with the GL context that created it.
class Presenter {
 public:
  /// A frame and its display settings.
  struct Scene {
    const Texture& filtered;
    const Texture& original;
    Presentation presentation;
    Size viewport;  ///< the framebuffer's size, in device pixels
    ViewSettings view_settings;
    double device_pixel_ratio = 1;  ///< device pixels per logical pixel
  };

  /// Compiles every shader, so that painting never stalls or fails on one. Throws if the driver
  /// rejects any.
  Presenter();

  /// Fills the framebuffer with the background colour.
  static void clear();

  /// Draws the scene. Drawing is separate from the frame's processing, so it is recorded as a
  /// FrameTimings of its own.
  void draw(const Scene& scene, Generation generation, Recorder& recorder);

 private:
  /// One program per case, because software GL would run every branch of a combined shader.
  struct Programs {
    explicit Programs(const char* defines);

    Program unscaled;
    Program magnified;
    Program reduced;
    Program values;
  };

  const Programs& programs_for(Comparison comparison) const;
  const Program& program_for(Vector pixel_size, Comparison comparison) const;
  void draw_panes(const Scene& scene) const;
  void draw_pane(const Scene& scene, const Texture& texture, const Rect& pane) const;

  SpanPool<QuerySpan> spans_;
  Programs of_picture_;
  Programs of_difference_;
  Program slightly_reduced_;  // has no variant for the difference view
  Name vertex_array_;
};

}  // namespace blitlens::gl
