#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "core/base/time.hpp"
#include "core/source/remote/descriptor.hpp"
#include "core/source/remote/protocol.hpp"

namespace blitlens::remote {

/// MessageKind says which fields each message uses.
struct Message {
  MessageKind kind = MessageKind::hello;
  std::uint32_t slot = 0;
  std::uint64_t buffer = 0;  ///< the buffer's number
  std::uint64_t bytes = 0;   ///< the buffer's size
  std::uint64_t flags = 0;
  std::string text;
  Descriptor descriptor;
};

/// Two connected packet sockets. Both close on exec, and neither has a standard stream's number.
std::pair<Descriptor, Descriptor> make_socket_pair();

/// Blocks until a socket has a message or has been hung up (true), or until the deadline (false).
bool wait_until_readable(const Descriptor& socket, Clock::time_point deadline);

/// Sends and receives messages on one socket of a pair, without blocking and without SIGPIPE.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// Does nothing if the peer has gone. A text is cut off at `longest_text`.
  void send(const Message& message) const;
  /// Returns empty if no message is waiting. Throws for a packet that is not a message of this
  /// protocol version.
  std::optional<Message> receive();
  /// False once `receive` has read all the messages of a peer that has gone.
  bool is_open() const { return is_open_; }

  // Any thread may call the next two at any time.
  /// Ends the connection for both sides. Messages that were sent can still be received.
  void hang_up() const;
  /// Blocks until either side has hung up or gone (true), or until the deadline (false).
  bool wait_for_hang_up(Clock::time_point deadline) const;

  /// Blocks until there may be something to receive, `interruption` is readable, or the deadline.
  void wait_for_message(const Descriptor& interruption, Clock::time_point deadline) const;

 private:
  Descriptor socket_;
  bool is_open_ = true;
};

}  // namespace blitlens::remote
