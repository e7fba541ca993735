#pragma once

#include "blitlens/handles.hpp"
#include "blitlens/planes.hpp"
#include "blitlens/view.hpp"

/// Every queue passed to this namespace must be in-order, and belong to the same context as the
/// memory that it is used with.
namespace blitlens::opencl {

/// A pitched image in an OpenCL buffer. The view retains the buffer.
class View : public Pitched {
 public:
  View(cl_mem buffer, cv::Size size, int type, std::size_t pitch, std::size_t offset = 0);
  /// Views a UMat, or a region of one with its offset and pitch. The view holds the UMat itself,
  /// because OpenCV would recycle a buffer that was merely retained for its next UMat.
  View(const cv::UMat& mat);  // NOLINT(google-explicit-constructor): a UMat converts to a View

  /// Allocates a buffer in the queue's context, without row padding.
  static View allocate(cv::Size size, int type, cl_command_queue queue);

  /// The whole buffer, so a kernel also needs `offset` and `pitch`. Call this for each use rather
  /// than keep the handle: the call tells OpenCV that its host copy of a UMat is out of date.
  cl_mem buffer() const;
  using Pitched::offset;
  /// A UMat over the same memory. The buffer must belong to the context that OpenCV uses on this
  /// thread.
  cv::UMat umat() const;

  View operator()(cv::Rect region) const;
  /// A view of the same memory with `channels` samples per pixel, like cv::Mat::reshape.
  View reshape(int channels) const;

 private:
  struct Storage;
  std::shared_ptr<const Storage> storage_;
};

using Planes = YuvPlanes<View>;

/// Retains an OpenCL 2D image object. An image has no pointer or pitch, so it cannot be a View.
class ImageView {
 public:
  explicit ImageView(cl_mem image);

  cl_mem image() const { return image_.get(); }
  cv::Size size() const { return size_; }
  std::size_t pixel_bytes() const { return pixel_bytes_; }

 private:
  std::shared_ptr<_cl_mem> image_;
  cv::Size size_;
  std::size_t pixel_bytes_ = 0;
};

/// The queue that OpenCV uses on this thread. Work queued on it runs in order with UMat operations.
cl_command_queue opencv_queue();

/// Creates a context and a queue, for a program that has no OpenCL code of its own. Devices have
/// the numbers that `blitlens doctor` prints, with GPUs first.
std::shared_ptr<_cl_command_queue> create_queue(int device = 0);

/// Allocates a Mat in page-locked memory, which the queue's device copies at full bus speed.
/// Allocation is slow, so reuse the Mat.
cv::Mat pinned_mat(cv::Size size, int type, cl_command_queue queue);

/// An image in coarse-grained shared virtual memory, without row padding. Kernels and the host must
/// not access it at the same time. Copies of this object share the memory, and destroying the last
/// copy waits for the queue.
class Svm {
 public:
  Svm(cv::Size size, int type, cl_command_queue queue);

  /// The pointer to pass to clSetKernelArgSVMPointer.
  void* data() const;
  std::size_t pitch() const;
  /// Waits for the queue, and maps the memory for the host. Kernels must not use the memory until
  /// the returned Mat and all its copies are destroyed.
  cv::Mat map() const;

 private:
  struct Storage;
  std::shared_ptr<Storage> storage_;
};

// The source and target must have the same size and type. An empty target Mat is allocated to
// match.
PendingCopy copy(const cv::Mat& source, const View& target, cl_command_queue queue);
PendingCopy copy(const View& source, cv::Mat& target, cl_command_queue queue);
/// Queues a device-to-device copy, and returns without waiting.
void copy(const View& source, const View& target, cl_command_queue queue);

// The Mat and the image must have the same size and bytes per pixel, so an empty Mat is not
// accepted. The bytes are copied without conversion.
PendingCopy copy(const cv::Mat& source, const ImageView& target, cl_command_queue queue);
PendingCopy copy(const ImageView& source, cv::Mat& target, cl_command_queue queue);

}  // namespace blitlens::opencl
