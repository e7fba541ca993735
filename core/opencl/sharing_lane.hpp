#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/backend/growing_buffer.hpp"
#include "core/backend/lane.hpp"
#include "core/cuda/services.hpp"
#include "core/opencl/gl_interop.hpp"
#include "core/opencl/inlets.hpp"

namespace blitlens::opencl {

/// A lane whose kernels write a shared GL object. An NVDEC frame comes in through another one, and
/// as each acquisition costs a switch between APIs, the two are acquired together. That is why this
/// is not an inlet and a route.
class SharingLane : public Lane {
 public:
  bool takes_cuda_frames() const final { return cuda::drives_gl(*backends_); }
  const Milestone* start(const Frame& frame, const Work& work, Recorder& recorder) final;
  Histogram histogram() const final { return passes_.histogram(); }

 protected:
  explicit SharingLane(Backends& backends);

  const Device& device() const { return backend_->device(); }
  /// For the destructor of whoever owns the shared object.
  void drain() const { backend_->drain(); }

 private:
  /// A GL buffer that is registered with both APIs.
  struct Crossing {
    Crossing(Backends* backends, std::size_t bytes);

    gl::DeviceBuffer buffer;
    std::unique_ptr<cuda::Bridge> writer;
    cl::BufferGL reader;
  };

  virtual const cl::Memory& shared() const = 0;
  virtual Target target() const = 0;
  Address copy_of(const cl::BufferGL& buffer, std::size_t bytes, Recorder& recorder);

  Backends* backends_;
  Backend* backend_;
  PinnedInlet from_host_;
  Growing<Crossing> from_cuda_;
  Growing<DeviceMemory> own_copy_;
  Passes<Backend> passes_;
  QueueMilestone released_;
};

}  // namespace blitlens::opencl
