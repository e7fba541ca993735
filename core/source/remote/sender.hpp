#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/backends/cuda/shared_buffer.hpp"
#include "core/source/remote/channel.hpp"
#include "core/source/remote/shared_memory.hpp"

namespace blitlens::remote {

/// The sending side of the protocol in protocol.hpp. It has no thread, and never waits for the
/// receiver. Thread-safe.
class Sender : Immovable {
 public:
  /// Writes a picture's pixels into shared memory, and returns when they are complete.
  using HostWriter = std::function<void(const HostPicture& target)>;

  Sender(Descriptor socket, std::string_view title);

  // The format and the presentation must be such that `checked_format` and `checked_presentation`
  // accept their header. These do nothing once the connection is known to have ended.
  void send(const PictureFormat& format, const Presentation& presentation, const HostWriter& write);
  /// Queues the copy on the stream. `device` holds the picture, and is that of the current context.
  void send(const CudaPicture& picture, const Presentation& presentation, int device,
            cudaStream_t stream);

  /// Reads the receiver's messages, and frees the buffers if the connection has ended.
  bool is_connected();
  // These report what `is_connected` has read.
  bool has_viewer_started() const;
  /// Why the viewer cannot show the pictures. It is returned once.
  std::optional<std::string> take_problem();

  /// Blocks until the connection has ended (true), or until the deadline (false).
  bool wait_for_end(Clock::time_point deadline) const {
    return channel_.wait_for_hang_up(deadline);
  }
  /// Tells the viewer to quit, and ends the connection.
  void close();
  /// Closes a forked child's copy of the socket, and leaves the parent's connection as it is. The
  /// Sender must then be neither used nor destroyed.
  void disown() noexcept { channel_ = Channel(Descriptor()); }

 private:
  template <class Memory>
  struct Buffer {
    std::uint64_t number = 0;
    std::size_t capacity = 0;
    std::unique_ptr<Memory> memory;
  };

  struct Slot {
    Buffer<SharedMemory> on_host;
    std::map<int, Buffer<cuda::SharedBufferWriter>> on_devices;
  };

  const Buffer<SharedMemory>& host_buffer(std::size_t bytes);
  const Buffer<cuda::SharedBufferWriter>& device_buffer(int device, std::size_t bytes);
  void publish(const PictureFormat& format, const Presentation& presentation, std::uint64_t buffer,
               std::uint32_t stamp);
  void disconnect();

  mutable std::mutex mutex_;
  Channel channel_;
  std::unique_ptr<SharedMemory> control_;  // null once the connection has ended
  std::array<Slot, slot_count> slots_;
  /// Outgrown buffers, which are kept until the copies into them have run.
  std::vector<std::unique_ptr<cuda::SharedBufferWriter>> retired_;
  std::uint32_t own_slot_ = senders_first_slot;
  std::uint32_t sequence_ = 0;
  std::uint64_t buffers_made_ = 0;
  bool has_viewer_started_ = false;
  std::optional<std::string> problem_;
};

}  // namespace blitlens::remote
