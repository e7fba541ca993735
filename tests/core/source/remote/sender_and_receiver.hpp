#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/api/pictures.hpp"
#include "core/api/post_builder.hpp"
#include "core/source/remote/receiver.hpp"
#include "core/source/remote/sender.hpp"

namespace blitlens::test {

/// Empty if `call` does not throw. Unlike ThrowsMessage, this does not call it again to explain a
/// mismatch, which matters for an error that is reported once.
std::string message_thrown_by(const auto& call) {
  return refusal_from(call).value_or(Refusal{}).reason;
}

/// The receiver's next frame. Empty if its status changes first, or `limit` passes.
inline std::optional<ProducedFrame> next_produced(remote::Receiver& receiver,
                                                  Duration limit = std::chrono::seconds(30)) {
  std::stop_source timeout;
  const std::jthread timer([&](const std::stop_token& cancelled) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, cancelled, limit, [] { return false; });
    timeout.request_stop();
  });
  return receiver.next(timeout.get_token());
}

inline std::optional<Frame> next_received(remote::Receiver& receiver,
                                          Duration limit = std::chrono::seconds(30)) {
  const std::optional<ProducedFrame> produced = next_produced(receiver, limit);
  return produced ? std::optional(produced->frame) : std::nullopt;
}

/// Downloads a plane. Throws unless the frame is in CUDA memory.
inline cv::Mat received_on_cuda(const Frame& frame, int plane = 0) {
  const auto [start, pitch] = std::get<CudaPicture>(frame.picture).planes.at(plane);
  const cuda::View view(start.pointer, cv_size(frame.format().plane_size(plane)),
                        cv_type(frame.format(), plane), pitch);
  cv::Mat pixels;
  cuda::copy(view, pixels, nullptr).wait();
  return pixels;
}

/// Both sides of imshow's protocol in one process.
struct SenderAndReceiver {
  explicit SenderAndReceiver(remote::Receiver::Options options = {}) {
    auto [senders, receivers] = remote::make_socket_pair();
    sender = std::make_unique<remote::Sender>(std::move(senders), "a title");
    receiver = std::make_unique<remote::Receiver>(std::move(receivers), std::move(options));
    receiver->configure({});
  }

  void send(api::PostBuilder& builder) const {
    sender->send(std::move(builder.post()), builder.queue());
  }
  void send(const HostPicture& picture, const ShowOptions& options = {}) const {
    api::PostBuilder builder(nullptr);
    builder.add(picture, options);
    send(builder);
  }
  void send(const Surface<cv::Mat>& image, const ShowOptions& options = {}) const {
    send(api::picture_of(image, ChannelOrder::bgr), options);
  }
  void send(const Surface<cuda::View>& image, cudaStream_t stream) const {
    api::PostBuilder builder(stream);
    builder.add(api::picture_of(image, ChannelOrder::bgr), {});
    send(builder);
  }
  void send(const Surface<opencl::View>& image, cl_command_queue queue) const {
    api::PostBuilder builder(nullptr, queue);
    builder.add(api::picture_of(image, ChannelOrder::bgr, queue), {});
    send(builder);
  }
  void send(const TensorImage& image, cudaStream_t stream = nullptr) const {
    api::PostBuilder builder(stream);
    builder.add(image);
    send(builder);
  }
  void send_batch(const std::vector<TensorImage>& images, cudaStream_t stream = nullptr) const {
    api::PostBuilder builder(stream);
    builder.post().is_batch = true;
    for (const TensorImage& image : images) {
      builder.add(image);
    }
    send(builder);
  }

  /// The next frame. Throws, with the receiver's problem, if none comes.
  Frame receive() const {
    if (std::optional<Frame> frame = next_received(*receiver)) {
      return std::move(*frame);
    }
    throw Error("no frame has come; the problem is '{}'", receiver->status().live.problem);
  }

  std::unique_ptr<remote::Sender> sender;
  std::unique_ptr<remote::Receiver> receiver;
};

}  // namespace blitlens::test
