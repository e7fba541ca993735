#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "core/api/cuda_calls.hpp"
#include "core/api/pictures.hpp"
#include "core/source/remote/receiver.hpp"
#include "core/source/remote/sender.hpp"

namespace blitlens::test {

/// Empty if `call` does not throw. Unlike ThrowsMessage, this does not call it again to explain a
/// mismatch, which matters for an error that is reported once.
std::string message_thrown_by(const auto& call) {
  return refusal_from(call).value_or(Refusal{}).reason;
}

/// The receiver's next frame. Empty if its status changes first, or `limit` passes.
inline std::optional<Frame> next_received(remote::Receiver& receiver,
                                          Duration limit = std::chrono::seconds(30)) {
  std::stop_source timeout;
  const std::jthread timer([&](const std::stop_token& cancelled) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, cancelled, limit, [] { return false; });
    timeout.request_stop();
  });
  const std::optional<ProducedFrame> produced = receiver.next(timeout.get_token());
  return produced ? std::optional(produced->frame) : std::nullopt;
}

/// Both sides of imshow's protocol in one process.
struct SenderAndReceiver {
  explicit SenderAndReceiver(remote::Receiver::Options options = {}) {
    auto [senders, receivers] = remote::make_socket_pair();
    sender = std::make_unique<remote::Sender>(std::move(senders), "a title");
    receiver = std::make_unique<remote::Receiver>(std::move(receivers), std::move(options));
    receiver->configure({});
  }

  void send(const HostPicture& picture, const Presentation& presentation = {}) const {
    sender->send(picture.format, presentation,
                 [&](const HostPicture& target) { copy_planes(picture, target, Cores::one); });
  }
  void send(const Surface<cv::Mat>& image) const {
    send(api::picture_of(image, ChannelOrder::bgr));
  }
  void send(const Surface<cuda::View>& image, cudaStream_t stream) const {
    sender->send(api::picture_of(image, ChannelOrder::bgr), {}, api::current_cuda_device(), stream);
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
