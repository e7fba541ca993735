#pragma once

#include "core/backends/opencl/runtime/memory.hpp"

// Copies of pitched rows between host memory and OpenCL buffers (SVM is not supported). Each
// function queues its commands and returns, so host memory must stay valid until they have run.
namespace blitlens::opencl {

/// If `blocking` is set, the call returns only after the host memory has been read.
void copy_plane(const Plane<HostAddress>& source, const Plane<Address>& target, PlaneExtent extent,
                Queue& queue, cl_bool blocking = CL_FALSE);
void copy_plane(const Plane<Address>& source, const Plane<HostAddress>& target, PlaneExtent extent,
                Queue& queue);
void copy_plane(const Plane<Address>& source, const Plane<Address>& target, PlaneExtent extent,
                Queue& queue);

/// Copies every plane. Source and target have the same format.
void copy_picture(const auto& source, const auto& target, Queue& queue, auto... blocking) {
  for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
    copy_plane(source.planes.at(plane), target.planes.at(plane), source.format.extent(plane), queue,
               blocking...);
  }
}

}  // namespace blitlens::opencl
