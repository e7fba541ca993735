#pragma once

#include "core/gl/program.hpp"
#include "core/gl/query_span.hpp"
#include "core/gl/texture.hpp"
#include "core/image/viewing.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::gl {

/// Draws frames into the bound framebuffer. It stays with the context that made it.
class Presenter {
 public:
  /// A frame and how to look at it.
  struct Scene {
    const Texture& filtered;
    const Texture& original;
    Presentation presentation;
    Size viewport;  ///< the framebuffer's size, in device pixels
    Viewing viewing;
    double type_scale = 1;  ///< device pixels to a logical one
  };

  /// Compiles every shader, so that painting never stalls or fails on one. Throws if the driver
  /// rejects any.
  Presenter();

  /// Fills the framebuffer with the colour that surrounds the picture.
  static void clear();

  /// Drawing happens apart from the rest of a frame, and so is a ledger of its own.
  void draw(const Scene& scene, Configuration configuration, Recorder& recorder);

 private:
  /// A shader for each job, since software GL would run every branch of one for all.
  struct Programs {
    explicit Programs(const char* subject);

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
  Program slightly_reduced_;  // only of the picture
  Name vertex_array_;
};

}  // namespace blitlens::gl
