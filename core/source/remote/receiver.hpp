#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "core/source/live/frame_producer.hpp"
#include "core/source/remote/channel.hpp"
#include "core/source/remote/received_buffers.hpp"
#include "core/source/remote/shared_memory.hpp"

namespace blitlens::remote {

/// A Post, copied out of the sender's buffers.
struct Delivery {
  std::vector<Frame> frames;  ///< never empty
  std::uint64_t request = 0;
  Duration function_time{};
  Clock::time_point arrival;
};

/// The receiving side of the protocol in protocol.hpp, as a live source's producer. A message or a
/// header that breaks the protocol throws. A picture that cannot be read only stalls the source.
class Receiver final : public FrameProducer {
 public:
  /// The functions are called from `next`, and may be empty.
  struct Options {
    std::function<void()> on_close;  ///< the sender has asked the viewer to quit
    std::function<void()> on_end;    ///< the sender has gone
    /// How long a queued copy that has not run is waited for, if there is a newer picture or the
    /// sender has gone.
    Duration copy_timeout = std::chrono::seconds(1);
  };

  /// Reads the sender's hello, which must have been sent already. Throws if there is none.
  Receiver(Descriptor socket, Options options);
  ~Receiver() override;

  const std::string& title() const { return title_; }
  /// Takes keys and clicks to the sender. It may outlive this object.
  const std::shared_ptr<EventWriter>& events() const { return events_; }
  /// The message of kind `play` that came with the hello, if any. It is returned once.
  std::optional<Message> take_play_request() { return std::exchange(play_, std::nullopt); }

  void configure(const ProducerSetup& setup) override;
  std::optional<ProducedFrame> next(const std::stop_token& stop) override;
  Frame keep(const Frame& frame) override { return frame; }
  ProducerStatus status() const override { return status_; }

  // `play` uses these in place of `next`.
  /// Like `next`, but also returns empty at the deadline, and when there is a failure to take.
  std::optional<Delivery> next_delivery(const std::stop_token& stop, Clock::time_point deadline);
  /// What the sender has said of its function's failure. It is returned once.
  std::optional<std::string> take_failure() { return std::exchange(failure_, std::nullopt); }
  /// Chooses the device for later pictures in CUDA memory. Thread-safe.
  void use_device(int ordinal) { device_ = ordinal; }

 private:
  /// The post in the receiver's own slot, checked and copied out of the shared memory.
  struct Current {
    SlotHeader header;
    Post post;
    Clock::time_point taken;
  };

  ControlBlock& control() const { return control_->as<ControlBlock>(); }
  void read_hello();
  void read_messages();
  void notify_sender(const Message& message);
  bool has_unread() const;
  void take_unread();
  std::optional<Delivery> deliver();
  Duration next_time();
  void stall(const std::string& problem);
  void end();
  void wait_for_work(Clock::time_point deadline);

  Channel channel_;
  Options options_;
  Descriptor interruption_;  // an eventfd, written when a stop is requested
  std::string title_;
  std::optional<Message> play_;
  std::shared_ptr<SharedMemory> control_;
  std::shared_ptr<EventWriter> events_;
  ReceivedBuffers buffers_;
  bool has_started_ = false;
  bool is_cuda_usable_ = true;
  std::atomic<int> device_ = -1;  // negative for the device of the sender's buffer
  ProducerStatus status_;
  std::optional<std::string> failure_;

  std::uint32_t own_slot_ = receivers_first_slot;
  Current current_;
  bool has_current_ = false;
  bool is_pending_ = false;  // `current_` is still to be delivered
  Duration copy_timeout_;
  Clock::time_point polls_until_;
  bool has_answered_ = false;  // a picture has been delivered, or the sender told why not
  std::uint64_t batches_ = 0;
  std::int64_t first_sent_at_ = 0;
  Duration last_time_{-1};
};

/// For the viewer's process: takes over the socket that imshow has passed to it. When the sender
/// has gone, the process lets go of the standard error that they shared, so that a pipe from the
/// sender can end while the window stays open.
std::shared_ptr<Receiver> accept_sender(int socket, std::function<void()> on_close);

}  // namespace blitlens::remote
