#pragma once

#include <optional>

#include "core/backends/cuda/runtime/api.hpp"
#include "core/base/ownership.hpp"

namespace blitlens::cuda {

/// Owns a surface object, through which a kernel writes a CUDA array.
class SurfaceObject : Immovable {
 public:
  explicit SurfaceObject(cudaArray_t array) : array_(array) {
    const cudaResourceDesc resource{.resType = cudaResourceTypeArray, .res = {.array = {array}}};
    check(cudaCreateSurfaceObject(&object_, &resource), "cudaCreateSurfaceObject");
  }
  ~SurfaceObject() { static_cast<void>(cudaDestroySurfaceObject(object_)); }

  cudaArray_t array() const { return array_; }
  cudaSurfaceObject_t object() const { return object_; }

 private:
  cudaArray_t array_;
  cudaSurfaceObject_t object_ = 0;
};

/// Caches the surface object of a registered texture. Each mapping may return a different array,
/// though in practice the array stays the same.
class SurfaceCache {
 public:
  cudaSurfaceObject_t object_for(cudaArray_t array) {
    if (!surface_ || surface_->array() != array) {
      surface_.emplace(array);
    }
    return surface_->object();
  }

 private:
  std::optional<SurfaceObject> surface_;
};

}  // namespace blitlens::cuda
