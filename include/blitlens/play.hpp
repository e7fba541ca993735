#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "blitlens/imshow.hpp"

namespace blitlens {

/// A frame for the function of `play`: upright 8-bit RGB, with the values that VideoReader gives.
/// Its pixels are complete, and you may modify them. They last as long as `owner` does.
struct PlayInput {
  /// The same pixels, if they are on the host.
  cv::Mat mat() const;
  /// The same pixels, if they are on a CUDA device.
  cuda::View view() const;

  Tensor pixels;
  Owner owner;
  FrameInfo info;  ///< the frame's number and time
};

/// What the function of `play` returns: an image of any size and type, in RGB order unless `image`
/// says otherwise, with any annotations.
struct PlayResult {
  // NOLINTBEGIN(google-explicit-constructor)
  PlayResult(const cv::Mat& mat) : image{Tensor::of(mat)}, owner(std::make_shared<cv::Mat>(mat)) {}
  PlayResult(const cuda::View& view, cudaStream_t on = nullptr)
      : image{Tensor::of(view)}, owner(std::make_shared<cuda::View>(view)), stream(on) {}
  // NOLINTEND(google-explicit-constructor)
  PlayResult(TensorImage tensors, Owner of_tensors, cudaStream_t on = nullptr)
      : image(std::move(tensors)), owner(std::move(of_tensors)), stream(on) {}

  TensorImage image;
  Owner owner;                    ///< keeps the tensors alive until they have been copied
  cudaStream_t stream = nullptr;  ///< the stream on which the function has queued its work
};

struct PlayOptions {
  /// The CUDA device on which the function gets its frames. Its primary context is current during
  /// each call. By default the frames are on the host.
  std::optional<int> cuda_device = {};
  bool paused = false;
  /// A function that is too slow for real time normally gets only some of the frames. With this it
  /// gets every frame, and playback slows down.
  bool every_frame = false;
  /// Is asked between frames, and at least ten times a second while none comes. True closes the
  /// window.
  std::function<bool()> should_stop = {};
};

/// Returning nothing closes the window.
using PlayFunction = std::function<std::optional<PlayResult>(const PlayInput&)>;

/// Plays a file in the viewer through `process`, and blocks until the window is closed. `process`
/// runs on the calling thread, for the frames that the viewer is about to show. That is any order,
/// since the user can step, seek and reverse. The viewer compares each result with its input.
///
///     play("clip.mp4", [](const PlayInput& frame) { return PlayResult(~frame.mat()); });
///
/// An exception from `process` passes to the caller. The window then stays open, and shows its
/// message over the unprocessed frames. A file that cannot be read throws before a window opens,
/// and so do a pipe, a camera and a URL. A viewer that crashes throws std::runtime_error.
void play(const std::filesystem::path& file, const PlayFunction& process,
          const PlayOptions& options = {});

}  // namespace blitlens
