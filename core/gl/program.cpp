#include "core/gl/program.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/gl/api.hpp"

namespace blitlens::gl {
namespace {

void attach_shader(GLuint program, GLenum type, std::initializer_list<const char*> parts) {
  std::vector<const char*> text{"#version 330 core\n"};
  std::ranges::copy(parts, std::back_inserter(text));
  const Name shader(glCreateShader(type), [](GLuint name) { glDeleteShader(name); });
  glShaderSource(shader.get(), static_cast<GLsizei>(text.size()), text.data(), nullptr);
  glCompileShader(shader.get());
  glAttachShader(program, shader.get());
}

}  // namespace

Program::Program(const char* vertex, std::initializer_list<const char*> fragment)
    : name_(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); }) {
  attach_shader(name_.get(), GL_VERTEX_SHADER, {vertex});
  attach_shader(name_.get(), GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(name_.get());
  GLint linked = GL_FALSE;
  glGetProgramiv(name_.get(), GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 1024> log{};
    glGetProgramInfoLog(name_.get(), log.size(), nullptr, log.data());
    throw Error("the GL driver rejected a display shader: {}", log.data());
  }
}

void Program::use() const {
  glUseProgram(name_.get());
}

void Program::set(const char* name, int value) const {
  glUniform1i(glGetUniformLocation(name_.get(), name), value);
}

void Program::set(const char* name, double x, double y) const {
  glUniform2f(glGetUniformLocation(name_.get(), name), static_cast<float>(x),
              static_cast<float>(y));
}

}  // namespace blitlens::gl
