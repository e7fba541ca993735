#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "core/source/live/frame_producer.hpp"
#include "core/source/remote/channel.hpp"
#include "core/source/remote/received_buffers.hpp"
#include "core/source/remote/shared_memory.hpp"

namespace blitlens::remote {

/// The receiving side of the protocol in protocol.hpp, as a live source's producer. A message or a
/// header that breaks the protocol throws. A picture that cannot be read only stalls the source.
class Receiver final : public FrameProducer {
 public:
  /// The functions are called from `next`, and may be empty.
  struct Options {
    std::function<void()> on_close;  ///< the sender has asked the viewer to quit
    std::function<void()> on_end;    ///< the sender has gone
    /// How long a CUDA copy that has not run is waited for, if there is a newer picture or the
    /// sender has gone.
    Duration copy_timeout = std::chrono::seconds(1);
  };

  /// Reads the sender's hello, which must have been sent already. Throws if there is none.
  Receiver(Descriptor socket, Options options);

  const std::string& title() const { return title_; }
  /// Takes keys and clicks to the sender. It may outlive this object.
  const std::shared_ptr<EventWriter>& events() const { return events_; }

  void configure(const ProducerSetup& setup) override;
  std::optional<ProducedFrame> next(const std::stop_token& stop) override;
  Frame keep(const Frame& frame) override { return frame; }
  ProducerStatus status() const override { return status_; }

 private:
  /// The picture in the receiver's own slot, checked and copied out of the control block.
  struct Current {
    PictureHeader header;
    PictureFormat format;
    Presentation presentation;
    Clock::time_point taken;
  };

  void read_hello();
  void read_messages();
  bool has_unread() const;
  void take_unread();
  std::optional<ProducedFrame> deliver();
  Duration next_time();
  void stall(const std::string& problem);
  void end();
  Clock::time_point next_check() const;

  Channel channel_;
  Options options_;
  Descriptor interruption_;  // an eventfd, written when a stop is requested
  std::string title_;
  std::shared_ptr<SharedMemory> control_;
  std::shared_ptr<EventWriter> events_;
  ReceivedBuffers buffers_;
  std::optional<ProducerSetup> setup_;
  ProducerStatus status_;

  std::uint32_t own_slot_ = receivers_first_slot;
  Current current_;
  bool has_current_ = false;
  bool is_pending_ = false;  // `current_` is still to be delivered
  Duration copy_timeout_;
  bool has_answered_ = false;  // a picture has been delivered, or the sender told why not
  std::int64_t first_sent_at_ = 0;
  Duration last_time_{-1};
};

/// For the viewer's process: takes over the socket that imshow has passed to it. When the sender
/// has gone, the process lets go of the standard error that they shared, so that a pipe from the
/// sender can end while the window stays open.
std::shared_ptr<Receiver> accept_sender(int socket, std::function<void()> on_close);

}  // namespace blitlens::remote
