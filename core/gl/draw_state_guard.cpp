#include "core/gl/draw_state_guard.hpp"

#include "core/gl/api.hpp"

namespace blitlens::gl {

DrawStateGuard::DrawStateGuard() : was_blending_(glIsEnabledi(GL_BLEND, 0) == GL_TRUE) {
  glGetIntegerv(GL_CURRENT_PROGRAM, &program_);
  glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &vertex_array_);
  glGetIntegerv(GL_ACTIVE_TEXTURE, &active_unit_);
  glGetIntegerv(GL_VIEWPORT, viewport_.data());
  glGetIntegerv(GL_POLYGON_MODE, polygon_modes_.data());
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  glDisablei(GL_BLEND, 0);
  for (GLuint index = 0; TextureUnit & unit : units_) {
    glActiveTexture(GL_TEXTURE0 + index);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &unit.texture);
    glGetIntegerv(GL_SAMPLER_BINDING, &unit.sampler);
    glBindSampler(index++, 0);
  }
  // The depth and stencil tests, multisampling and sRGB encoding do not act on the pass's target.
  std::vector<GLenum> capabilities{GL_CULL_FACE, GL_COLOR_LOGIC_OP, GL_DITHER};
  for (GLenum plane = 0; plane < 8; ++plane) {
    capabilities.push_back(GL_CLIP_DISTANCE0 + plane);
  }
  for (const GLenum capability : capabilities) {
    if (glIsEnabled(capability) == GL_TRUE) {
      disabled_.push_back(capability);
      glDisable(capability);
    }
  }
}

DrawStateGuard::~DrawStateGuard() {
  for (const GLenum capability : disabled_) {
    glEnable(capability);
  }
  for (GLuint index = 0; const auto [texture, sampler] : units_) {
    // The caller may have had one of our textures bound, which has been deleted since.
    glActiveTexture(GL_TEXTURE0 + index);
    glBindTexture(GL_TEXTURE_2D, glIsTexture(texture) == GL_TRUE ? texture : 0);
    glBindSampler(index++, sampler);
  }
  if (was_blending_) {
    glEnablei(GL_BLEND, 0);
  }
  glPolygonMode(GL_FRONT_AND_BACK, polygon_modes_[0]);
  const auto [x, y, width, height] = viewport_;
  glViewport(x, y, width, height);
  glActiveTexture(active_unit_);
  glBindVertexArray(vertex_array_);
  // A program that was deleted while in use ended when the pass replaced it.
  glUseProgram(glIsProgram(program_) == GL_TRUE ? program_ : 0);
}

}  // namespace blitlens::gl
