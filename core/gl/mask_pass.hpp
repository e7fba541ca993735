#pragma once

#include <optional>
#include <vector>

#include "core/gl/program.hpp"
#include "core/gl/texture.hpp"
#include "core/image/annotations.hpp"
#include "core/image/view_settings.hpp"

namespace blitlens::gl {

/// Blends a mask's colours over a picture in the bound framebuffer, with nearest sampling. Use it
/// only with the GL context that created it.
class MaskPass {
 public:
  struct Input {
    const Texture& mask;
    double full_scale = 255;  ///< of the mask's working format
    const FrameAnnotations& annotations;
    Size picture;  ///< as it is stored
    Orientation orientation;
  };

  MaskPass();

  /// Changes the viewport.
  void draw(const Input& input, const Placement& placement, Size viewport);

 private:
  const Texture& palette_for(const FrameAnnotations& annotations);

  Program program_;
  Name vertex_array_ = empty_vertex_array();
  std::vector<cv::Vec4b> colours_;  // what `palette_` holds
  std::optional<Texture> palette_;
};

}  // namespace blitlens::gl
