#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "blitlens/video.hpp"
#include "integrations/python/array.hpp"

namespace blitlens::python {

/// The form of the arrays that an ArrayReader returns.
struct FrameForm {
  std::optional<int> device;
  std::optional<ElementType> type;  ///< empty for the smallest that holds the source's values
  int channels = 3;
  bool has_channels_first = false;
};

/// Reads a video's upright frames into Arrays. One thread must create, use and destroy it, because
/// it keeps its device current on that thread. It does not need the GIL.
class ArrayReader {
 public:
  ArrayReader(const std::filesystem::path& file, const ReaderOptions& options,
              const FrameForm& form);

  /// Calls `use` with the VideoReader, whose type depends on the device.
  auto with_video(const auto& use) { return std::visit(use, video_); }

  /// Reads this frame, or else the next one. Empty past the end. Reading in order needs no index.
  std::optional<Array> read(std::optional<std::int64_t> number);
  /// Returns one array for all the frames, of which there must be at least one.
  Array read_batch(const std::vector<std::int64_t>& numbers);
  /// Returns an array for each frame, so their sizes may differ.
  std::vector<Array> read_list(const std::vector<std::int64_t>& numbers);

 private:
  using AnyVideo = std::variant<VideoReader<cv::Mat>, VideoReader<cuda::View>>;

  ElementType type_of(const FrameToPlace& frame) const;
  Array allocate(const FrameToPlace& frame, Extents leading_axes = {}) const;
  Tensor tensor_of(const Array& frame) const;
  bool read_into(std::int64_t number, const PlaceFrame& place);
  void read_all_into(const std::vector<std::int64_t>& numbers, const PlaceFrame& place);

  FrameForm form_;
  OnDevice on_device_;
  /// A stream of the reader's own, so that decoding never waits behind the caller's kernels.
  cudaStream_t stream_;
  AnyVideo video_;
  std::int64_t next_ = 0;                     ///< the frame that `video_` reads next
  std::optional<std::int64_t> after_latest_;  ///< the frame after the last one that was asked for
};

}  // namespace blitlens::python
