#include "core/gl/draw_state_guard.hpp"

#include <GL/gl.h>

#include "core/gl/display_pass.hpp"
#include "core/gl/state_guard.hpp"
#include "tests/support/gl_test.hpp"

namespace blitlens::test {
namespace {

TEST(DrawStateGuard, KeepsTheDisplayPassAndTheCallersStateApart) {
  const gl::Texture depth({2, 2}, grey16);
  constexpr std::array<std::uint16_t, 4> codes{60, 60, 60, 60};
  depth.write(codes.data());
  constexpr std::array<GLenum, 4> capabilities{GL_BLEND, GL_CULL_FACE, GL_COLOR_LOGIC_OP,
                                               GL_SCISSOR_TEST};
  std::ranges::for_each(capabilities, glEnable);
  glBlendFunc(GL_ZERO, GL_ZERO);
  glCullFace(GL_FRONT_AND_BACK);
  glLogicOp(GL_CLEAR);
  glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
  glViewport(1, 2, 3, 4);
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, depth.name());
  const auto state = [] {
    std::array<GLint, 8> values{};
    glGetIntegerv(GL_VIEWPORT, values.data());
    glGetIntegerv(GL_ACTIVE_TEXTURE, &values[4]);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &values[5]);
    glGetIntegerv(GL_POLYGON_MODE, &values[6]);
    return values;
  };
  const auto before = state();
  {
    const gl::StateGuard transfers;
    const gl::DrawStateGuard drawing;
    EXPECT_EQ(gl::displayed_image(depth, {grey16, {}, 65535}, {ValueRange{0, 100}}).pixel({1, 1}),
              (Rgba{153, 153, 153, 255}));
  }
  EXPECT_EQ(state(), before);
  EXPECT_TRUE(std::ranges::all_of(capabilities, glIsEnabled));

  std::ranges::for_each(capabilities, glDisable);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  glBindTexture(GL_TEXTURE_2D, 0);
  glActiveTexture(GL_TEXTURE0);
}

}  // namespace
}  // namespace blitlens::test
