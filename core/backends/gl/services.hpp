#pragma once

#include <cstddef>

#include "core/backends/common/transfer_path.hpp"

// What the code above the backends needs of the GL backend. All of it needs a current GL context.
namespace blitlens::gl_compute {

PathOpener open_texture_path;
PinnedAllocatorFactory pinned_allocator;
void replenish_pinned_memory(Backends& backends);

/// The size of the largest image that the shaders can address. Throws Unavailable if there are no
/// compute shaders.
std::size_t largest_image_bytes(Backends& backends);

}  // namespace blitlens::gl_compute
