#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>

#include "core/gl/program.hpp"
#include "core/gl/texture.hpp"

// Compute shaders, which need OpenGL 4.3.
namespace blitlens::gl {

/// Throws Unavailable if the current context has no compute shaders.
void require_compute();

/// The size of the largest buffer that a shader can address.
std::size_t largest_storage_buffer();

/// A linked compute shader.
class ComputeProgram {
 public:
  struct Bindings {
    /// The storage buffers' names, by binding point. 0 for a point that the shader does not use.
    std::array<unsigned, 6> buffers{};
    const Texture* image = nullptr;  ///< written through image unit 0
    std::span<const int> words;      ///< the uniform, which is an array of ivec4
  };

  /// `source` includes its #version. Throws if compiling or linking fails.
  ComputeProgram(const std::string& source, const char* uniform);

  /// Queues the shader, and a barrier after which shaders may read its buffers, and any command its
  /// image. It restores the bindings and the program that it finds, so it can run in a caller's
  /// context.
  void dispatch(Size groups, const Bindings& bindings) const;

 private:
  Program program_;
  int location_;
};

/// Queues the compute shader that is in use, which writes an RGBA8 texture through image unit 0.
/// The writes are ordered with the commands before and after, as those of a draw would be.
void dispatch_into(unsigned texture, Size groups);

// These queue their work, and leave no pixel buffer bound.
void clear_buffer(unsigned buffer, std::size_t bytes);
void copy_buffer(unsigned source, unsigned target, std::size_t bytes);

}  // namespace blitlens::gl
