#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include "core/backends/gl/memory.hpp"
#include "core/filters/float_call.hpp"
#include "core/gl/compute.hpp"

namespace blitlens::gl_compute {

using Target = std::variant<BufferPixels, const gl::Texture*>;

/// What a shader in shaders/ does.
enum class Job : std::uint8_t {
  float_kernel,  ///< the FloatCall's own kernel
  fetch,         ///< copies bytes
  // These are for RGBA8.
  convert,
  point_op,
  count,
};

/// The memory that a shader works on. What it does not use stays empty.
struct ShaderOperands {
  Target target;
  Plane<BufferAddress> source;
  Plane<BufferAddress> other;
  Plane<BufferAddress> next;
  /// Y, U, V and alpha, which are all in the source's buffer.
  std::array<Plane<BufferAddress>, 4> components{};
  unsigned table = 0;
  unsigned results = 0;
};

/// Compiles each shader on first use, for the formats of its images, and runs it.
class Shaders {
 public:
  void run(Job job, const FloatCall& call, const ShaderOperands& operands);

 private:
  std::map<std::string, gl::ComputeProgram> programs_;  // by the source that only they have
};

}  // namespace blitlens::gl_compute
