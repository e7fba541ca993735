#include "core/backends/gl/services.hpp"

#include "core/backends/common/backends.hpp"
#include "core/backends/gl/backend.hpp"

namespace blitlens::gl_compute {

PinnedAllocator pinned_allocator(Backends& backends) {
  return backends.get<Backend>().frame_memory().allocator();
}

void replenish_pinned_memory(Backends& backends) {
  if (backends.is_open<Backend>()) {
    backends.get<Backend>().frame_memory().replenish();
  }
}

std::size_t largest_image_bytes(Backends& backends) {
  backends.get<Backend>();
  return largest_buffer();
}

}  // namespace blitlens::gl_compute
