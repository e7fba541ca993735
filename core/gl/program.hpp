#pragma once

#include <initializer_list>
#include <span>

#include "core/gl/name.hpp"

namespace blitlens::gl {

/// Binds a texture to a unit, which stays the active one. The name 0 unbinds.
void bind_texture(int unit, unsigned name);

/// A vertex array with no attributes, which GL needs bound in order to draw.
Name empty_vertex_array();

/// A linked vertex and fragment shader. The sources must omit #version, which is added here.
class Program {
 public:
  /// The parts of `fragment` are concatenated. Throws if compiling or linking fails.
  Program(const char* vertex, std::initializer_list<const char*> fragment);

  void use() const;

  // These set uniforms, and need the program to be in use. Unknown names are ignored.
  void set(const char* name, int value) const;
  void set(const char* name, double x, double y) const;
  void set(const char* name, std::span<const float> values) const;

 private:
  Name name_;
};

}  // namespace blitlens::gl
