#include "core/gl/mask_pass.hpp"

#include <cmath>
#include <utility>

#include "core/gl/api.hpp"
#include "core/image/annotation_colours.hpp"
#include "embedded/common_fragment.hpp"
#include "embedded/mask_fragment.hpp"
#include "embedded/present_vertex.hpp"

namespace blitlens::gl {

MaskPass::MaskPass()
    : program_(embedded::present_vertex, {embedded::common_fragment, embedded::mask_fragment}) {}

void MaskPass::draw(const Input& input, const Placement& placement, Size viewport) {
  const Texture& palette = palette_for(input.annotations);

  // The mask is placed as a picture of its own, whose pixels have another size.
  const Size size = input.orientation.upright(input.mask.size());
  const Size picture = input.orientation.upright(input.picture);
  const Vector density{static_cast<double>(size.width) / picture.width,
                       static_cast<double>(size.height) / picture.height};
  const Rect area = placement.covered();
  const Vector corner =
      placement.to_picture({static_cast<double>(area.x), static_cast<double>(area.y)});
  const Vector hidden{corner.x * density.x, corner.y * density.y};
  const Vector first{std::floor(hidden.x), std::floor(hidden.y)};

  program_.use();
  program_.set("area", area.size.width, area.size.height);
  program_.set("size", size.width, size.height);
  program_.set("pixel_size", placement.pixel_size().x / density.x,
               placement.pixel_size().y / density.y);
  program_.set("first", first.x, first.y);
  program_.set("start", hidden.x - first.x, hidden.y - first.y);
  program_.set("transposed", input.orientation.transpose ? 1 : 0);
  program_.set("flipped", input.orientation.flip_x ? 1 : 0, input.orientation.flip_y ? 1 : 0);
  program_.set("values", 0);
  program_.set("palette", 1);
  program_.set("named_count", count_mask_labels(input.annotations));
  program_.set("cycle_length", class_colour_count);
  program_.set("full_scale", static_cast<int>(input.full_scale));
  program_.set("is_soft", input.annotations.mask_kind == MaskKind::soft ? 1 : 0);

  bind_texture(1, palette.name());
  bind_texture(0, input.mask.name());
  glViewport(area.x, viewport.height - area.y - area.size.height, area.size.width,
             area.size.height);
  glBindVertexArray(vertex_array_.get());
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glDisable(GL_BLEND);
  for (const int unit : {1, 0}) {
    bind_texture(unit, 0);
  }
  glBindVertexArray(0);
  glUseProgram(0);
}

const Texture& MaskPass::palette_for(const FrameAnnotations& annotations) {
  constexpr int row_length = 1024;
  const int named = count_mask_labels(annotations);
  const Size size{row_length, divide_up(named + class_colour_count, row_length)};
  std::vector<cv::Vec4b> colours(size.area());
  for (int entry = 0; entry < named + class_colour_count; ++entry) {
    const cv::Vec3b colour =
        entry < named ? mask_colour(annotations, entry) : class_colour(entry - named);
    colours[entry] = {colour[0], colour[1], colour[2], 255};
  }
  if (!palette_ || palette_->size() != size) {
    colours_.clear();
    palette_.emplace(size);
  }
  if (colours != colours_) {
    palette_->write(colours.data());
    colours_ = std::move(colours);
  }
  return *palette_;
}

}  // namespace blitlens::gl
