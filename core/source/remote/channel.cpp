#include "core/source/remote/channel.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

namespace blitlens::remote {
namespace {

struct Packet {
  MessageHeader header;
  std::array<char, longest_text> text{};
};

/// Room for the control message that carries one descriptor.
struct alignas(cmsghdr) Attachment {
  std::array<char, CMSG_SPACE(sizeof(int))> bytes{};
};

/// Takes ownership of every descriptor that came with a packet, and returns the last.
Descriptor attached_descriptor(msghdr& envelope) {
  Descriptor descriptor;
  cmsghdr* part = CMSG_FIRSTHDR(&envelope);
  if (part != nullptr && part->cmsg_level == SOL_SOCKET && part->cmsg_type == SCM_RIGHTS) {
    for (std::size_t at = 0; CMSG_LEN(at + sizeof(int)) <= part->cmsg_len; at += sizeof(int)) {
      int number = -1;
      std::memcpy(&number, CMSG_DATA(part) + at, sizeof number);
      descriptor = Descriptor(number);
    }
  }
  return descriptor;
}

Message checked_message(const Packet& packet, std::size_t bytes, int flags) {
  const MessageHeader& header = packet.header;
  if (bytes < offsetof(MessageHeader, kind) || header.magic != MessageHeader().magic) {
    throw Error("a message is not in imshow's protocol");
  }
  if (header.version != protocol_version) {
    throw Error(
        "the viewer and the library are of different releases, with versions {} and {} of "
        "imshow's protocol",
        std::min(header.version, protocol_version), std::max(header.version, protocol_version));
  }
  if (bytes < sizeof header || (flags & MSG_TRUNC) != 0) {
    throw Error("a message has the wrong length");
  }
  if ((flags & MSG_CTRUNC) != 0) {
    throw Error("a message's descriptors were lost; too many files may be open");
  }
  if (header.kind > static_cast<std::uint32_t>(MessageKind::problem)) {
    throw Error("a message is of the unknown kind {}", header.kind);
  }
  return {static_cast<MessageKind>(header.kind),
          header.slot,
          header.buffer,
          header.bytes,
          header.flags,
          std::string(packet.text.data(), bytes - sizeof header)};
}

/// Returns false at the deadline.
bool poll_until(std::span<pollfd> watched, Clock::time_point deadline) {
  while (true) {
    const Duration left = std::max<Duration>(deadline - Clock::now(), Duration::zero());
    const timespec timeout{left / std::chrono::seconds(1),
                           (left % std::chrono::seconds(1)).count()};
    const int ready =
        ppoll(watched.data(), watched.size(), deadline == never ? nullptr : &timeout, nullptr);
    if (ready >= 0 || errno != EINTR) {
      return checked(ready, "wait on imshow's socket") > 0;
    }
  }
}

}  // namespace

std::pair<Descriptor, Descriptor> make_socket_pair() {
  constexpr auto action = "create a socket pair";
  std::array<int, 2> numbers{};
  checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, numbers.data()), action);
  const Descriptor first(numbers[0]);
  const Descriptor second(numbers[1]);
  // A program that has closed a standard stream would otherwise print into the socket.
  const auto renumbered = [&](const Descriptor& end) {
    return Descriptor(checked(fcntl(end.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1), action));
  };
  return {renumbered(first), renumbered(second)};
}

bool wait_until_readable(const Descriptor& socket, Clock::time_point deadline) {
  std::array watched{pollfd{socket.get(), POLLIN}};
  return poll_until(watched, deadline);
}

void Channel::send(const Message& message) const {
  Packet packet{{.kind = static_cast<std::uint32_t>(message.kind),
                 .slot = message.slot,
                 .buffer = message.buffer,
                 .bytes = message.bytes,
                 .flags = message.flags}};
  iovec data{&packet, sizeof packet.header + message.text.copy(packet.text.data(), longest_text)};
  msghdr envelope{.msg_iov = &data, .msg_iovlen = 1};
  Attachment attachment;
  if (message.descriptor) {
    const int number = message.descriptor.get();
    const cmsghdr part{CMSG_LEN(sizeof number), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(attachment.bytes.data(), &part, sizeof part);
    std::memcpy(&attachment.bytes.at(CMSG_LEN(0)), &number, sizeof number);
    envelope.msg_control = &attachment;
    envelope.msg_controllen = sizeof attachment;
  }
  if (sendmsg(socket_.get(), &envelope, MSG_DONTWAIT | MSG_NOSIGNAL) < 0 && errno != EPIPE &&
      errno != ECONNRESET) {
    throw_system_error("send on imshow's socket");
  }
}

std::optional<Message> Channel::receive() {
  Packet packet;
  Attachment attachment;
  iovec data{&packet, sizeof packet};
  msghdr envelope{.msg_iov = &data,
                  .msg_iovlen = 1,
                  .msg_control = &attachment,
                  .msg_controllen = sizeof attachment};
  const auto read_packet = [&] {
    return recvmsg(socket_.get(), &envelope, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  };
  ssize_t bytes = read_packet();
  if (bytes < 0 && errno == ECONNRESET) {
    // The peer left messages unread. Linux reports that once, ahead of the peer's last messages.
    bytes = read_packet();
  }
  if (bytes < 0 && errno == EAGAIN) {
    return std::nullopt;
  }
  if (bytes < 0 && errno != ECONNRESET) {
    throw_system_error("receive on imshow's socket");
  }
  if (bytes <= 0) {
    is_open_ = false;
    return std::nullopt;
  }
  Descriptor descriptor = attached_descriptor(envelope);
  Message message = checked_message(packet, static_cast<std::size_t>(bytes), envelope.msg_flags);
  message.descriptor = std::move(descriptor);
  return message;
}

void Channel::hang_up() const {
  shutdown(socket_.get(), SHUT_RDWR);
}

bool Channel::wait_for_hang_up(Clock::time_point deadline) const {
  std::array watched{pollfd{socket_.get(), POLLRDHUP}};
  return poll_until(watched, deadline);
}

void Channel::wait_for_message(const Descriptor& interruption, Clock::time_point deadline) const {
  // A closed socket is always readable, and poll ignores a negative descriptor.
  std::array watched{pollfd{is_open_ ? socket_.get() : -1, POLLIN},
                     pollfd{interruption.get(), POLLIN}};
  poll_until(watched, deadline);
}

}  // namespace blitlens::remote
