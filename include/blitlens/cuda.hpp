#pragma once

#include <opencv2/core/cuda.hpp>

#include "blitlens/handles.hpp"
#include "blitlens/planes.hpp"
#include "blitlens/view.hpp"

/// All of this works in the calling thread's current CUDA context, and leaves it current. Where the
/// library was built without CUDA or there is no driver, it throws and says so.
namespace blitlens::cuda {

/// A GpuMat that holds its memory's owner. OpenCV counts no references to a GpuMat unless it was
/// built with CUDA, so a plain GpuMat made from this one holds nothing.
class OwningGpuMat : public cv::cuda::GpuMat {
 public:
  OwningGpuMat(const cv::cuda::GpuMat& header, Owner owner)
      : GpuMat(header), owner_(std::move(owner)) {}

  const Owner& owner() const { return owner_; }

 private:
  Owner owner_;
};

/// Rows in CUDA's device or managed memory. Making one asks the driver what the pointer is, and
/// refuses host memory and rows that run past their allocation.
class View : public Pitched {
 public:
  View(CUdeviceptr start, cv::Size size, int type, std::size_t pitch, Owner owner = {});
  View(void* start, cv::Size size, int type, std::size_t pitch, Owner owner = {});
  // NOLINTBEGIN(google-explicit-constructor): a GpuMat serves wherever a view does
  View(const cv::cuda::GpuMat& mat);
  View(const OwningGpuMat& mat);
  // NOLINTEND(google-explicit-constructor)

  /// New memory, with rows aligned for the fastest access.
  static View allocate(cv::Size size, int type);

  /// Of the first pixel.
  CUdeviceptr address() const { return base_ + offset(); }
  void* data() const;
  /// Its ordinal.
  int device() const { return device_; }
  OwningGpuMat gpu_mat() const;

  View operator()(cv::Rect region) const;
  /// The same rows, with so many samples to a pixel.
  View reshape(int channels) const;

 private:
  CUdeviceptr base_;
  int device_ = 0;
  Owner owner_;
};

using Planes = YuvPlanes<View>;

/// Page-locked memory, which CUDA copies at the speed of the bus and without blocking. Slow to
/// allocate, so keep it.
cv::Mat pinned_mat(cv::Size size, int type);

// Both sides have the same size and type. An empty Mat is given them.
PendingCopy copy(const cv::Mat& source, const View& target, cudaStream_t stream);
PendingCopy copy(const View& source, cv::Mat& target, cudaStream_t stream);
/// Only queues it.
void copy(const View& source, const View& target, cudaStream_t stream);

}  // namespace blitlens::cuda
