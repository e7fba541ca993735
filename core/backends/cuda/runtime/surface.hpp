#pragma once

#include <optional>

#include "core/backends/cuda/runtime/api.hpp"
#include "core/base/ownership.hpp"

namespace blitlens::cuda {

/// What a kernel writes an array through.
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

/// For a registered texture. Each mapping is free to give another array, though in practice it
/// gives the same.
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
