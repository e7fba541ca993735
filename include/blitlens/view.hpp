#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include <opencv2/core.hpp>

/// Throughout, a mistake in the arguments throws std::invalid_argument, and the failure of a
/// device or a file std::runtime_error. Both name the cause. Types are OpenCV's, such as CV_8UC4.
/// Pitches and offsets are in bytes. Views may be shared among threads, and every other object is
/// for one thread at a time.
namespace blitlens {

/// Whatever keeps some memory alive. Null if the caller sees to that.
using Owner = std::shared_ptr<const void>;

/// A Mat over host memory. It holds `owner`, and so do its copies and regions.
cv::Mat wrap(void* start, cv::Size size, int type, std::size_t pitch, Owner owner);

/// What cuda::View and opencl::View have in common: rows in a device's memory. Neither is ever
/// empty, and copying one copies no pixel.
class Pitched {
 public:
  cv::Size size() const { return size_; }
  int type() const { return type_; }
  std::size_t pitch() const { return pitch_; }
  /// Without the padding.
  std::size_t row_bytes() const;

 protected:
  Pitched(cv::Size size, int type, std::size_t pitch, std::size_t offset);

  std::size_t offset() const { return offset_; }
  /// Throws unless the last row ends within so many bytes.
  void check_within(std::size_t bytes) const;
  void crop(cv::Rect region);
  void regroup(int channels);

 private:
  cv::Size size_;
  int type_;
  std::size_t pitch_;
  std::size_t offset_;
};

/// A copy that is on its way. This holds both sides until it is done, and so waits when destroyed.
class [[nodiscard]] PendingCopy {
 public:
  explicit PendingCopy(std::function<void()> wait) : wait_(std::move(wait)) {}
  PendingCopy(PendingCopy&& other) noexcept;
  PendingCopy& operator=(PendingCopy&& other) noexcept;
  ~PendingCopy();

  /// Also waits for what was queued before it, and throws if any of that failed.
  void wait();

 private:
  std::function<void()> wait_;
};

}  // namespace blitlens
