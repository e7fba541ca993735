#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/backends/cuda/shared_buffer.hpp"
#include "core/source/remote/channel.hpp"
#include "core/source/remote/opencl_buffer.hpp"
#include "core/source/remote/post.hpp"
#include "core/source/remote/shared_memory.hpp"

namespace blitlens::remote {

/// A stream of the current context.
struct CudaQueue {
  int device = 0;
  std::uint64_t context_id = 0;
  cudaStream_t stream = nullptr;
};

/// What writes the queued parts of a post.
using DeviceQueue = std::variant<std::monostate, CudaQueue, cl_command_queue>;

/// The sending side of the protocol in protocol.hpp. It has no thread, and never waits for the
/// receiver. Thread-safe.
class Sender : Immovable {
 public:
  /// `play`, if given, is a message of that kind.
  Sender(Descriptor socket, std::string_view title, const Message* play = nullptr);

  /// The post must be one that `checked_post` would accept. Does nothing once the connection is
  /// known to have ended.
  void send(Post post, const DeviceQueue& queue = {});
  /// Blocks until the queued parts of all posts are written, or until the deadline.
  void flush(Clock::time_point deadline);
  /// Tells the viewer why the function of `play` has failed.
  void send_failure(const std::string& why);

  /// Reads the receiver's messages, and frees the buffers if the connection has ended.
  bool is_connected();
  /// False if the receiver has neither sent a message nor hung up since `is_connected` was last
  /// true, although its process may have died. Makes no system call.
  bool has_news() const;
  // These report what `is_connected` has read.
  bool has_viewer_started() const;
  /// Why the viewer cannot show the pictures. It is returned once.
  std::optional<std::string> take_problem();

  /// Calls `take` with the keys and clicks that have come, until it returns true. Gives up at the
  /// deadline, or when the connection has ended.
  void wait_for_events(const std::function<bool(UnreadEvents&)>& take, Clock::time_point deadline);

  /// Blocks until the connection has ended (true), or until the deadline (false).
  bool wait_for_end(Clock::time_point deadline) const {
    return channel_.wait_for_hang_up(deadline);
  }
  /// Tells the viewer to quit, and ends the connection.
  void close();
  /// Ends the connection, and leaves the viewer's window open.
  void leave();
  /// Closes a forked child's copy of the socket, and leaves the parent's connection as it is. The
  /// Sender must then be neither used nor destroyed.
  void disown() noexcept { channel_ = Channel(Descriptor()); }

 private:
  template <class Memory>
  struct Buffer {
    std::uint64_t number = 0;
    std::size_t capacity = 0;
    std::shared_ptr<Memory> memory;
  };

  struct Slot {
    Buffer<SharedMemory> on_host;
    Buffer<OpenClBuffer> from_opencl;
    std::map<int, Buffer<cuda::SharedBufferWriter>> on_devices;
  };

  const Buffer<SharedMemory>& host_buffer(std::size_t bytes);
  const Buffer<OpenClBuffer>& opencl_buffer(std::size_t bytes);
  const Buffer<cuda::SharedBufferWriter>& device_buffer(int device, std::size_t bytes);
  template <class Memory>
  void replace(Buffer<Memory>& buffer, std::shared_ptr<Memory> memory, Message message);
  void queue_parts(Post& post, std::size_t bytes, const DeviceQueue& queue, SlotHeader& header);
  void publish(SlotHeader header);
  bool is_idle() const;
  void disconnect();

  mutable std::mutex mutex_;
  Channel channel_;
  std::shared_ptr<SharedMemory> control_;  // null once the connection has ended
  std::array<Slot, slot_count> slots_;
  /// Each keeps an outgrown buffer, and says whether the copies into it have run.
  std::vector<std::function<bool()>> retired_;
  std::vector<std::uint8_t> description_;
  std::uint32_t own_slot_ = senders_first_slot;
  std::uint32_t sequence_ = 0;
  std::uint64_t buffers_made_ = 0;
  std::uint32_t notices_read_ = 0;
  bool has_viewer_started_ = false;
  std::optional<std::string> problem_;
  UnreadEvents events_;
};

}  // namespace blitlens::remote
