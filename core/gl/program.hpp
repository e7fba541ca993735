#pragma once

#include <initializer_list>
#include <span>

#include "core/gl/name.hpp"

namespace blitlens::gl {

/// Binds a texture to a unit, which stays the active one. The name 0 unbinds.
void bind_texture(int unit, unsigned name);

/// A vertex array with no attributes, which GL needs bound in order to draw.
Name empty_vertex_array();

/// Linked shaders.
class Program {
 public:
  /// The parts of `fragment` are concatenated. The sources must omit #version, which is added here.
  /// Throws if compiling or linking fails.
  Program(const char* vertex, std::initializer_list<const char*> fragment);
  /// A compute shader, whose source includes its #version.
  explicit Program(const char* compute);

  unsigned name() const { return name_.get(); }
  void use() const;

  // These set uniforms, and need the program to be in use. Unknown names are ignored.
  void set(const char* name, int value) const;
  void set(const char* name, double x, double y) const;
  void set(const char* name, std::span<const float> values) const;

 private:
  Name name_;
};

}  // namespace blitlens::gl
