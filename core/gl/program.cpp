#include "core/gl/program.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/gl/api.hpp"

namespace blitlens::gl {
namespace {

[[noreturn]] void reject_shader(const auto& get_log, GLuint object) {
  std::array<char, 1024> log{};
  get_log(object, log.size(), nullptr, log.data());
  throw Error("the GL driver rejected a shader: {}", log.data());
}

void attach_shader(GLuint program, GLenum type, std::initializer_list<const char*> parts) {
  std::vector<const char*> text{type == GL_COMPUTE_SHADER ? "" : "#version 330 core\n"};
  std::ranges::copy(parts, std::back_inserter(text));
  const Name shader(glCreateShader(type), [](GLuint name) { glDeleteShader(name); });
  glShaderSource(shader.get(), static_cast<GLsizei>(text.size()), text.data(), nullptr);
  glCompileShader(shader.get());
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader.get(), GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_FALSE) {
    reject_shader(glGetShaderInfoLog, shader.get());
  }
  glAttachShader(program, shader.get());
}

Name new_program() {
  return {glCreateProgram(), [](GLuint name) { glDeleteProgram(name); }};
}

void link_program(GLuint program) {
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    reject_shader(glGetProgramInfoLog, program);
  }
}

}  // namespace

void bind_texture(int unit, unsigned name) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, name);
}

Name empty_vertex_array() {
  return Name::generate(glGenVertexArrays, [](GLuint name) { glDeleteVertexArrays(1, &name); });
}

Program::Program(const char* vertex, std::initializer_list<const char*> fragment)
    : name_(new_program()) {
  attach_shader(name_.get(), GL_VERTEX_SHADER, {vertex});
  attach_shader(name_.get(), GL_FRAGMENT_SHADER, fragment);
  link_program(name_.get());
}

Program::Program(const char* compute) : name_(new_program()) {
  attach_shader(name_.get(), GL_COMPUTE_SHADER, {compute});
  link_program(name_.get());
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

void Program::set(const char* name, std::span<const float> values) const {
  glUniform1fv(glGetUniformLocation(name_.get(), name), static_cast<GLsizei>(values.size()),
               values.data());
}

}  // namespace blitlens::gl
