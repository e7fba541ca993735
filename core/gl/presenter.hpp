#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/gl/comparison_pass.hpp"
#include "core/gl/display_pass.hpp"
#include "core/gl/program.hpp"
#include "core/gl/query_span.hpp"
#include "core/gl/texture.hpp"
#include "core/image/view_settings.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::gl {

/// Draws frames into the bound framebuffer. Use it only with the GL context that created it.
///
/// A picture that needs the display transform first goes through a DisplayPass, and the result is
/// scaled. Scaling first would blend labels into other labels, and spread NaN.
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
    WorkingFormat filtered_format;  ///< the display range is in its values
    WorkingFormat original_format;
    bool is_grey = false;  ///< whether the source has one channel, whatever the textures have

    struct Reference {
      Presentation presentation;
      bool is_grey = false;
    };
    /// Set if `original` is another picture, of any size and orientation. It is then drawn onto the
    /// upright geometry of `filtered`.
    std::optional<Reference> reference;
    /// Whether these are two videos, with A in `filtered`. A then goes on the left, and B's side is
    /// empty if there is no `reference`.
    bool is_paired = false;
  };

  /// The kind of shader that reduces a picture. Both give the same pixels. A compute shader is
  /// several times faster on GPUs with few raster units. It needs a framebuffer whose colour buffer
  /// is an RGBA8 texture, and any other is drawn by the fragment shader.
  enum class Reduction : std::uint8_t { fragment, compute };
  /// `compute` if the current context has compute shaders and is not software GL.
  static Reduction fastest_reduction();

  /// Compiles every shader but those of the two passes, so that painting an ordinary picture never
  /// stalls or fails on one. Throws if the driver rejects any.
  explicit Presenter(Reduction reduction = fastest_reduction());

  /// Fills the framebuffer with the background colour.
  static void clear();

  /// Draws the scene. Drawing is separate from the frame's processing, so it is recorded as a
  /// FrameTimings of its own. Throws if the shader or the texture of a pass cannot be made.
  void draw(const Scene& scene, Generation generation, Recorder& recorder);

 private:
  /// A way to scale a picture to the window.
  struct Scaler {
    Scaler(const char* defines, const char* source, bool has_compute);

    Program fragment;
    std::optional<Program> compute;  ///< the same source as a compute shader
  };

  /// One program per case, because software GL would run every branch of a combined shader.
  struct Programs {
    Programs(bool subtracts, Reduction reduction);

    Scaler unscaled;
    Scaler magnified;
    std::optional<Scaler> slightly_reduced;  ///< has no variant for the difference view
    Scaler reduced;
    Program values;

    const Scaler& scaler_for(Vector pixel_size) const;
  };

  /// The columns of the framebuffer from `left` up to but not including `right`.
  struct Columns {
    int left = 0;
    int right = 0;
  };

  /// What one pane shows. Its textures have one size and orientation, and are stretched over the
  /// place of the scene's filtered picture.
  struct Layer {
    const Texture* shown = nullptr;        ///< null for an empty pane
    const Texture* shown_minus = nullptr;  ///< if set, scaling subtracts it and applies the gain
    Channel channel = Channel::all;        ///< the channel of `shown` that scaling isolates
    Orientation orientation;
    // The numbers in magnified pixels come from these. There are none if `values` is null.
    const Texture* values = nullptr;
    const Texture* values_minus = nullptr;
    WorkingFormat format;
    bool is_grey = false;
  };
  /// The two pictures with the same geometry, and with values that mean the same.
  struct Comparable {
    const Texture* filtered = nullptr;
    const Texture* original = nullptr;
    WorkingFormat format;  ///< of `filtered`
    ValueRange range;      ///< shown as black and white
  };
  /// The textures that passes write. Only the part that the window shows is valid.
  enum class Scratch : std::uint8_t { filtered, original, aligned, compared };
  struct ScratchTexture {
    std::optional<Texture> texture;
    bool is_used = false;  ///< by the scene that is being drawn
  };

  // These are in presenter_layers.cpp.
  Layer filtered_layer(const Scene& scene, const Rect& pane);
  Layer original_layer(const Scene& scene, const Rect& pane);
  Layer displayed(Layer layer, const DisplaySettings& settings, Scratch target, const Scene& scene,
                  const Rect& pane);
  Comparable comparable(const Scene& scene, const Rect& pane);
  Layer difference_layer(const Scene& scene, const Rect& pane);
  Layer ssim_layer(const Scene& scene, const Rect& pane);
  const Texture& transformed(const DisplayPass::Input& input, Scratch target, const Rect& area);
  const Texture& scratch(Scratch which, Size size, const PixelFormat& pixel = rgba8);

  void draw_panes(const Scene& scene);
  void draw_pane(const Scene& scene, const Layer& layer, const Rect& pane, Columns scissor) const;

  SpanPool<QuerySpan> spans_;
  Programs of_picture_;
  Programs of_difference_;
  Name vertex_array_ = empty_vertex_array();
  DisplayPass display_pass_;
  ComparisonPass comparison_pass_;
  std::array<ScratchTexture, 4> scratch_;  // for each Scratch
};

}  // namespace blitlens::gl
