#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include <opencv2/core.hpp>

/// Throughout the library, a bad argument throws std::invalid_argument, and the failure of a device
/// or a file throws std::runtime_error. Both name the cause. Pixel types are OpenCV's, such as
/// CV_8UC4. Pitches and offsets are in bytes. Views may be shared among threads; every other object
/// must be used by one thread at a time.
namespace blitlens {

/// A reference that keeps an image's memory alive. Null if the caller manages the lifetime.
using Owner = std::shared_ptr<const void>;

/// Wraps existing host memory in a Mat. The Mat, its copies and its regions all keep `owner` alive.
cv::Mat wrap(void* start, cv::Size size, int type, std::size_t pitch, Owner owner);

/// The base of cuda::View and opencl::View: the geometry of a pitched image in device memory. A
/// view is never empty, and copying a view does not copy pixels.
class Pitched {
 public:
  cv::Size size() const { return size_; }
  int type() const { return type_; }
  std::size_t pitch() const { return pitch_; }
  /// The bytes in a row, without padding.
  std::size_t row_bytes() const;

 protected:
  Pitched(cv::Size size, int type, std::size_t pitch, std::size_t offset);

  std::size_t offset() const { return offset_; }
  /// Throws unless the last row ends within an allocation of `bytes`.
  void check_within(std::size_t bytes) const;
  void crop(cv::Rect region);
  void regroup(int channels);

 private:
  cv::Size size_;
  int type_;
  std::size_t pitch_;
  std::size_t offset_;
};

/// An asynchronous copy in progress. It keeps the source and target alive until the copy is done,
/// so its destructor waits.
class [[nodiscard]] PendingCopy {
 public:
  explicit PendingCopy(std::function<void()> wait) : wait_(std::move(wait)) {}
  PendingCopy(PendingCopy&& other) noexcept;
  PendingCopy& operator=(PendingCopy&& other) noexcept;
  ~PendingCopy();

  /// Blocks until the copy and all work queued before it have finished. Throws if any of that
  /// failed.
  void wait();

 private:
  std::function<void()> wait_;
};

}  // namespace blitlens
