#pragma once

#include <opencv2/core/cuda.hpp>

#include "blitlens/handles.hpp"
#include "blitlens/planes.hpp"
#include "blitlens/view.hpp"

/// Everything in this namespace works in the calling thread's current CUDA context, and leaves that
/// context current. If the library was built without CUDA or there is no driver, calls throw an
/// exception that says so.
namespace blitlens::cuda {

/// A GpuMat that keeps its memory alive through an Owner. OpenCV does not count references to a
/// GpuMat unless it was built with CUDA, so a plain GpuMat copied from this object does not keep
/// the memory alive.
class OwningGpuMat : public cv::cuda::GpuMat {
 public:
  OwningGpuMat(const cv::cuda::GpuMat& header, Owner owner)
      : GpuMat(header), owner_(std::move(owner)) {}

  const Owner& owner() const { return owner_; }

 private:
  Owner owner_;
};

/// A pitched image in CUDA device or managed memory. The constructors query the driver about the
/// pointer, and throw for host memory or for rows that run past the end of their allocation.
class View : public Pitched {
 public:
  View(CUdeviceptr start, cv::Size size, int type, std::size_t pitch, Owner owner = {});
  View(void* start, cv::Size size, int type, std::size_t pitch, Owner owner = {});
  // NOLINTBEGIN(google-explicit-constructor): a GpuMat can be passed wherever a View is expected
  View(const cv::cuda::GpuMat& mat);
  View(const OwningGpuMat& mat);
  // NOLINTEND(google-explicit-constructor)

  /// Allocates device memory, with rows aligned for the fastest access.
  static View allocate(cv::Size size, int type);

  /// The device address of the first pixel.
  CUdeviceptr address() const { return base_ + offset(); }
  void* data() const;
  /// The ordinal of the device that holds the memory.
  int device() const { return device_; }
  OwningGpuMat gpu_mat() const;

  View operator()(cv::Rect region) const;
  /// A view of the same memory with `channels` samples per pixel, like cv::Mat::reshape.
  View reshape(int channels) const;

 private:
  CUdeviceptr base_;
  int device_ = 0;
  Owner owner_;
};

using Planes = YuvPlanes<View>;

/// Allocates a Mat in page-locked memory, which CUDA copies at full bus speed and without blocking.
/// Allocation is slow, so reuse the Mat.
cv::Mat pinned_mat(cv::Size size, int type);

// The source and target must have the same size and type. An empty target Mat is allocated to
// match.
PendingCopy copy(const cv::Mat& source, const View& target, cudaStream_t stream);
PendingCopy copy(const View& source, cv::Mat& target, cudaStream_t stream);
/// Queues a device-to-device copy, and returns without waiting.
void copy(const View& source, const View& target, cudaStream_t stream);

}  // namespace blitlens::cuda
