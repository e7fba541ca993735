#pragma once

#include "blitlens/gl_interop.hpp"
#include "core/base/ownership.hpp"

namespace blitlens {

/// A GL buffer or texture that is registered with CUDA or OpenCL.
class GlMapping::Resource : Immovable {
 public:
  virtual ~Resource() = default;

  virtual void map(void* queue) = 0;
  /// Unmaps the object, on the stream or queue that mapped it.
  virtual void unmap() = 0;

  bool is_mapped = false;
};

namespace api {

// These return `name`, or throw if the current GL context has no buffer or texture of that name.
unsigned checked_gl_buffer(unsigned name);
unsigned checked_gl_texture(unsigned name);

}  // namespace api
}  // namespace blitlens
