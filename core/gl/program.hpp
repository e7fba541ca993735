#pragma once

#include <initializer_list>

#include "core/gl/name.hpp"

namespace blitlens::gl {

/// A vertex and a fragment shader, linked. Their texts come without a #version.
class Program {
 public:
  /// The fragment shader is its parts, one after the other.
  Program(const char* vertex, std::initializer_list<const char*> fragment);

  void use() const;

  // For uniforms, while it is in use. One that the shaders lack is passed over.
  void set(const char* name, int value) const;
  void set(const char* name, double x, double y) const;

 private:
  Name name_;
};

}  // namespace blitlens::gl
