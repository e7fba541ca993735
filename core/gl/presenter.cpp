#include "core/gl/presenter.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/gl/api.hpp"
#include "embedded/present_fragment.hpp"
#include "embedded/present_vertex.hpp"

namespace blitlens::gl {
namespace {

void attach_shader(GLuint program, GLenum type, const char* source) {
  const Name shader(glCreateShader(type), [](GLuint name) { glDeleteShader(name); });
  glShaderSource(shader.get(), 1, &source, nullptr);
  glCompileShader(shader.get());
  glAttachShader(program, shader.get());
}

Name link_program() {
  Name program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
  attach_shader(program.get(), GL_VERTEX_SHADER, embedded::present_vertex);
  attach_shader(program.get(), GL_FRAGMENT_SHADER, embedded::present_fragment);
  glLinkProgram(program.get());
  GLint linked = GL_FALSE;
  glGetProgramiv(program.get(), GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 1024> log{};
    glGetProgramInfoLog(program.get(), log.size(), nullptr, log.data());
    throw Error("the GL driver rejected the display shader: {}", log.data());
  }
  return program;
}

/// A bilinear tap covers two texels, so this many cover all under one pixel of the screen.
int taps_to_cover(int texels, int pixels) {
  return std::clamp(divide_up(texels, 2 * pixels), 1, 8);
}

}  // namespace

Rect fit(Size stored, const Presentation& presentation, Size viewport) {
  const double stored_shape = presentation.pixel_aspect.value() * stored.width / stored.height;
  const double shape = presentation.orientation.transpose ? 1 / stored_shape : stored_shape;
  const auto length = [](double wanted, int room) {
    return static_cast<int>(std::max(1.0, std::min<double>(std::round(wanted), room)));
  };
  const Size size{length(viewport.height * shape, viewport.width),
                  length(viewport.width / shape, viewport.height)};
  return {(viewport.width - size.width) / 2, (viewport.height - size.height) / 2, size};
}

Presenter::Presenter()
    : program_(link_program()),
      vertex_array_(
          Name::generate(glGenVertexArrays, [](GLuint name) { glDeleteVertexArrays(1, &name); })),
      transpose_(glGetUniformLocation(program_.get(), "transposed")),
      flip_(glGetUniformLocation(program_.get(), "flipped")),
      taps_(glGetUniformLocation(program_.get(), "taps")),
      tap_step_(glGetUniformLocation(program_.get(), "tap_step")) {}

void Presenter::clear() {
  glClearColor(0.055F, 0.059F, 0.071F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Presenter::draw(const Texture& texture, const Presentation& presentation, Size viewport,
                     Configuration configuration, Recorder& recorder) {
  const Stage stage{"draw", StageKind::draw, Memory::gl, Memory::gl, rgba_bytes(texture.size())};
  recorder.begin_frame({.configuration = configuration, .frame = presentation.number}, nullptr);
  recorder.time(stage, spans_.take(), [&] { draw_quad(texture, presentation, viewport); });
  recorder.end_frame();
}

void Presenter::draw_quad(const Texture& texture, const Presentation& presentation,
                          Size viewport) const {
  const Rect area = fit(texture.size(), presentation, viewport);
  const Orientation orientation = presentation.orientation;
  const Size covered = orientation.upright(area.size);  // along the texture's axes
  const Size taps{taps_to_cover(texture.size().width, covered.width),
                  taps_to_cover(texture.size().height, covered.height)};

  glViewport(area.x, viewport.height - area.y - area.size.height, area.size.width,
             area.size.height);
  glUseProgram(program_.get());
  glUniform1i(transpose_, static_cast<int>(orientation.transpose));
  glUniform2i(flip_, static_cast<int>(orientation.flip_x), static_cast<int>(orientation.flip_y));
  glUniform2i(taps_, taps.width, taps.height);
  glUniform2f(tap_step_, 1.0F / static_cast<float>(covered.width * taps.width),
              1.0F / static_cast<float>(covered.height * taps.height));
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glBindVertexArray(vertex_array_.get());
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glBindVertexArray(0);
  glBindTexture(GL_TEXTURE_2D, 0);
  glUseProgram(0);
}

}  // namespace blitlens::gl
