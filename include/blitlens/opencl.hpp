#pragma once

#include "blitlens/handles.hpp"
#include "blitlens/planes.hpp"
#include "blitlens/view.hpp"

/// Queues are in-order, and of the same context as the memory that they are given.
namespace blitlens::opencl {

/// Rows in a buffer, which it retains.
class View : public Pitched {
 public:
  View(cl_mem buffer, cv::Size size, int type, std::size_t pitch, std::size_t offset = 0);
  /// Keeps a region's offset and pitch. It holds the UMat, since OpenCV would give a buffer that
  /// was merely retained to its next one.
  View(const cv::UMat& mat);  // NOLINT(google-explicit-constructor): it serves as a view

  /// The whole buffer: a kernel needs `offset` and `pitch` too. Ask for it at each use, which is
  /// how OpenCV learns that its copy of a UMat on the host is out of date.
  cl_mem buffer() const;
  using Pitched::offset;
  /// The buffer has to be of the context that OpenCV uses on this thread.
  cv::UMat umat() const;

  View operator()(cv::Rect region) const;
  /// The same rows, with so many samples to a pixel.
  View reshape(int channels) const;

 private:
  struct Storage;
  std::shared_ptr<const Storage> storage_;
};

using Planes = YuvPlanes<View>;

/// A 2D image object, which it retains. An image has no pointer or pitch, and so is no View.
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

/// The queue that OpenCV uses on this thread. Work on it is in order with that on UMats.
cl_command_queue opencv_queue();

/// Page-locked memory, which the queue's device copies at the speed of the bus. Slow to allocate,
/// so keep it.
cv::Mat pinned_mat(cv::Size size, int type, cl_command_queue queue);

/// Coarse-grained shared virtual memory, without padding. Kernels and the host take turns at it.
/// Copies share it. The last to go waits for the queue.
class Svm {
 public:
  Svm(cv::Size size, int type, cl_command_queue queue);

  /// For clSetKernelArgSVMPointer.
  void* data() const;
  std::size_t pitch() const;
  /// Waits for the queue. The memory is the host's until this Mat and all its copies are gone.
  cv::Mat map() const;

 private:
  struct Storage;
  std::shared_ptr<Storage> storage_;
};

// Both sides have the same size and type. An empty Mat is given them.
PendingCopy copy(const cv::Mat& source, const View& target, cl_command_queue queue);
PendingCopy copy(const View& source, cv::Mat& target, cl_command_queue queue);
/// Only queues it.
void copy(const View& source, const View& target, cl_command_queue queue);

// Both sides have the same size and as many bytes to a pixel, which are copied as they are. So the
// Mat is never empty.
PendingCopy copy(const cv::Mat& source, const ImageView& target, cl_command_queue queue);
PendingCopy copy(const ImageView& source, cv::Mat& target, cl_command_queue queue);

}  // namespace blitlens::opencl
