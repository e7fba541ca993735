// The program's side of `play`. function_source.hpp is the viewer's.

#include "blitlens/play.hpp"

#include "blitlens/cuda_streams.hpp"
#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/api/post_builder.hpp"
#include "core/media/io/input_kind.hpp"
#include "core/source/remote/receiver.hpp"
#include "core/source/remote/windows.hpp"

namespace blitlens {
namespace {

constexpr std::chrono::milliseconds stop_check_interval(50);

/// Makes the device's primary context current, if there is a device.
std::optional<cuda::DeviceScope> scope_of_device(std::optional<int> device) {
  return device ? std::optional<cuda::DeviceScope>(std::in_place, *device) : std::nullopt;
}

void check_playable(const std::filesystem::path& file) {
  if (is_pipe_camera_or_url(file)) {
    api::reject("play needs a file, and {} is a pipe, a camera or a URL",
                Input(file).path.string());
  }
  const VideoReader<cv::Mat> reader(file);
}

/// A viewer that plays a file, and the connection on which it sends the function's inputs.
class PlaySession {
 public:
  PlaySession(const std::filesystem::path& file, const PlayOptions& options)
      : device_(options.cuda_device) {
    auto [ours, viewers] = remote::make_socket_pair();
    input_socket_ = std::move(ours);
    window_ = remote::Windows::of_this_process().open_for_play(
        {.kind = remote::MessageKind::play,
         .flags = (options.paused ? remote::play_starts_paused : 0) |
                  (options.cuda_device ? remote::play_takes_cuda_frames : 0) |
                  (options.every_frame ? remote::play_skips_no_frame : 0),
         .text = absolute(file).string(),
         .descriptor = std::move(viewers)});
  }

  /// Throws if the viewer has failed.
  bool is_open() const {
    const bool is_connected = window_->sender().is_connected();
    std::optional<std::string> failure = window_->sender().take_problem();
    if (!failure && !is_connected) {
      failure = window_->viewer().failure();
    }
    if (failure) {
      throw Error("playback has failed: {}", *failure);
    }
    return is_connected;
  }

  /// Waits briefly for an input, and sends its result. Returns false if the function says to stop.
  bool serve(const PlayFunction& process) {
    const std::optional<remote::Delivery> delivery = next_input();
    if (!delivery) {
      return true;
    }
    const auto on_device = scope_of_device(device_);
    const PlayInput input = input_of(delivery->frames.front());
    const Clock::time_point start = Clock::now();
    const std::optional<PlayResult> result = process(input);
    if (result) {
      send(*result, delivery->request, start);
    }
    return result.has_value();
  }

  void close() const { window_->close(); }
  void leave_with_failure(const std::string& why) const {
    window_->sender().send_failure(why);
    window_->sender().leave();
  }

 private:
  std::optional<remote::Delivery> next_input() {
    const Clock::time_point deadline = Clock::now() + stop_check_interval;
    if (input_socket_ && remote::wait_until_readable(input_socket_, deadline)) {
      // A viewer that fails before its hello only hangs up, and `is_open` reports that.
      const auto greet = [&] {
        inputs_.emplace(std::move(input_socket_), remote::Receiver::Options{});
      };
      if (const std::optional<Refusal> refusal = refusal_from(greet);
          refusal && !window_->sender().wait_for_end(Clock::now() + std::chrono::seconds(5))) {
        throw Unavailable(*refusal);
      }
      if (inputs_) {
        inputs_->configure({.devices = {.cuda = device_}});
      }
    }
    if (!inputs_ || inputs_->status().live.connection == Connection::ended) {
      window_->sender().wait_for_end(deadline);
      return std::nullopt;
    }
    const auto restores_device = scope_of_device(device_);  // reading makes the viewer's current
    std::optional<remote::Delivery> delivery = inputs_->next_delivery({}, deadline);
    if (const LiveStatus status = inputs_->status().live;
        status.connection == Connection::stalled && is_open()) {
      throw Error("{}", status.problem);
    }
    return delivery;
  }

  PlayInput input_of(const Frame& frame) const {
    const cv::Size size = cv_size(frame.format().size);
    const FrameInfo info = api::info_of(frame.presentation);
    if (const auto* picture = std::get_if<CudaPicture>(&frame.picture)) {
      const auto& [start, pitch] = picture->planes.front();
      return {Tensor::of(cuda::View(start.pointer, size, CV_8UC3, pitch)),
              std::make_shared<Frame>(frame), info};
    }
    const cv::Mat on_host = as_mat(std::get<HostPicture>(frame.picture), 0);
    if (!device_) {
      return {Tensor::of(on_host), std::make_shared<Frame>(frame), info};
    }
    // The viewer has decoded this frame in software.
    cudaStream_t stream = cuda::pooled_stream();
    const std::size_t pitch = on_host.step;
    const cuda::View view =
        cuda::PooledMemory(pitch * on_host.rows, stream).view(size, CV_8UC3, pitch);
    cuda::copy(on_host, view, stream).wait();
    return {Tensor::of(view), std::make_shared<cuda::View>(view), info};
  }

  /// Returns once the function's queued work and the copy of its result have run.
  void send(const PlayResult& result, std::uint64_t request, Clock::time_point start) const {
    const TensorImage& image = result.image;
    const std::optional<int> device = image.pixels.cuda_device ? image.pixels.cuda_device : device_;
    const auto on_device = scope_of_device(device);
    api::PostBuilder builder(result.stream);
    builder.add(image);
    const bool uses_stream = device || std::holds_alternative<remote::CudaQueue>(builder.queue());
    const auto wait_for_stream = [&] {
      if (uses_stream) {
        cuda::Fence(result.stream).wait();
      }
    };
    wait_for_stream();  // the function's time includes its kernels
    builder.post().request = request;
    builder.post().function_time = Clock::now() - start;
    window_->sender().send(std::move(builder.post()), builder.queue());
    wait_for_stream();
  }

  std::optional<int> device_;
  remote::Descriptor input_socket_;  // until the viewer's hello has come
  std::shared_ptr<remote::Window> window_;
  std::optional<remote::Receiver> inputs_;
};

}  // namespace

cv::Mat PlayInput::mat() const {
  if (pixels.cuda_device) {
    api::reject("the frame is on cuda:{}, so it has a view and no Mat", *pixels.cuda_device);
  }
  return wrap(pixels.data, pixels.size(), pixels.image_type(),
              static_cast<std::size_t>(pixels.row_stride), owner);
}

cuda::View PlayInput::view() const {
  if (!pixels.cuda_device) {
    api::reject("the frame is on the host; set PlayOptions::cuda_device");
  }
  return {pixels.data, pixels.size(), pixels.image_type(),
          static_cast<std::size_t>(pixels.row_stride), owner};
}

void play(const std::filesystem::path& file, const PlayFunction& process,
          const PlayOptions& options) {
  if (!process) {
    api::reject("play needs a function");
  }
  check_playable(file);
  scope_of_device(options.cuda_device);  // throws if the device cannot be used
  PlaySession session(file, options);
  try {
    while (session.is_open()) {
      if ((options.should_stop && options.should_stop()) || !session.serve(process)) {
        session.close();
        return;
      }
    }
  } catch (const std::exception& error) {
    session.leave_with_failure(error.what());
    throw;
  }
}

}  // namespace blitlens
