#include "core/gl/comparison_pass.hpp"

#include <string>
#include <utility>
#include <vector>

#include "core/gl/api.hpp"
#include "core/gl/framebuffer.hpp"
#include "core/image/ssim_scale.hpp"
#include "embedded/aligned_fragment.hpp"
#include "embedded/present_vertex.hpp"
#include "embedded/ssim_fragment.hpp"

namespace blitlens::gl {

void ComparisonPass::align(const Oriented& source, const Oriented& target, const Rect& area) {
  if (!aligning_) {
    aligning_.emplace(Program(embedded::present_vertex, {embedded::aligned_fragment}));
  }
  const Orientation& from = source.orientation;
  const Orientation& to = target.orientation;
  Vector flipped{from.flip_x != to.flip_x ? 1.0 : 0.0, from.flip_y != to.flip_y ? 1.0 : 0.0};
  if (from.transpose) {
    std::swap(flipped.x, flipped.y);
  }
  bind_texture(0, source.texture.name());
  aligning_->use();
  aligning_->set("source", 0);
  aligning_->set("target_size", target.texture.size().width, target.texture.size().height);
  aligning_->set("transposed", from.transpose != to.transpose ? 1 : 0);
  aligning_->set("flipped", flipped.x, flipped.y);
  draw(target.texture, area);
}

Size ComparisonPass::map_size(Size picture) {
  return {divide_up(picture.width, 4), divide_up(picture.height, 4)};
}

void ComparisonPass::map_ssim(const Texture& one, const Texture& other, Channel channel,
                              const ValueRange& range, const Texture& target, const Rect& area) {
  if (!mapping_) {
    const std::string defines = fmt::format("#define STOPS {}\n", ssim_scale.size());
    mapping_.emplace(Program(embedded::present_vertex, {defines.c_str(), embedded::ssim_fragment}));
  }
  std::vector<float> stops;
  std::vector<float> colours;
  for (const SsimStop& stop : ssim_scale) {
    stops.push_back(static_cast<float>(stop.ssim));
    for (const std::uint8_t level : stop.rgb) {
      colours.push_back(static_cast<float>(level) / 255);
    }
  }
  bind_texture(1, other.name());
  bind_texture(0, one.name());
  mapping_->use();
  mapping_->set("one", 0);
  mapping_->set("other", 1);
  mapping_->set("map_size", target.size().width, target.size().height);
  mapping_->set("channel", static_cast<int>(channel) - 1);
  mapping_->set("range", range.low, range.high);
  mapping_->set("stops", stops);
  mapping_->set("colours", colours);
  draw(target, area);
}

/// Runs the program that is in use, and unbinds it and its textures.
void ComparisonPass::draw(const Texture& target, const Rect& area) const {
  const Framebuffer framebuffer(target);
  glViewport(area.x, area.y, area.size.width, area.size.height);
  glBindVertexArray(vertex_array_.get());
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  for (const int unit : {1, 0}) {
    bind_texture(unit, 0);
  }
  glBindVertexArray(0);
  glUseProgram(0);
}

}  // namespace blitlens::gl
