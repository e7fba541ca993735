#pragma once

#include "blitlens/gl_interop.hpp"
#include "core/base/ownership.hpp"

namespace blitlens {

/// A GL object as one API has it registered.
class GlMapping::Resource : Immovable {
 public:
  virtual ~Resource() = default;

  virtual void map(void* queue) = 0;
  /// On the queue that mapped it.
  virtual void unmap() = 0;

  bool is_mapped = false;
};

namespace api {

// These throw unless the current context has such an object.
unsigned checked_gl_buffer(unsigned name);
unsigned checked_gl_texture(unsigned name);

}  // namespace api
}  // namespace blitlens
