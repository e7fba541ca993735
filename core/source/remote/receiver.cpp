#include "core/source/remote/receiver.hpp"

#include <algorithm>
#include <csignal>
#include <span>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/eventfd.h>

namespace blitlens::remote {
namespace {

/// No screen shows pictures faster than this. Copying more of them would only take memory bandwidth
/// and GPU time from the sender.
constexpr Duration least_take_interval = std::chrono::milliseconds(2);

void release_standard_error() {
  if (const Descriptor null(open("/dev/null", O_WRONLY | O_CLOEXEC)); null) {
    dup2(null.get(), STDERR_FILENO);
  }
}

}  // namespace

Receiver::Receiver(Descriptor socket, Options options)
    : channel_(std::move(socket)),
      options_(std::move(options)),
      interruption_(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "create an eventfd")),
      copy_timeout_(options_.copy_timeout) {
  try {
    read_hello();
  } catch (const Error& error) {
    channel_.send({.kind = MessageKind::problem, .text = error.what()});
    throw;
  }
  status_.info = std::make_shared<MediaInfo>(
      MediaInfo{.input = Input(title_), .container = "imshow", .codec = "rawvideo"});
  status_.decoder.why_not_nvdec = "images from imshow need no decoding";
}

void Receiver::read_hello() {
  const std::optional<Message> hello = channel_.receive();
  if (!hello || hello->kind != MessageKind::hello || !hello->descriptor) {
    throw Error("the socket does not come from imshow");
  }
  control_ = std::make_unique<SharedMemory>(hello->descriptor, sizeof(ControlBlock));
  events_ = std::make_shared<EventWriter>(
      std::shared_ptr<EventBlock>(control_, &control_->as<ControlBlock>().events));
  title_ = hello->text.empty() ? "imshow" : hello->text;
}

void Receiver::configure(const ProducerSetup& setup) {
  if (!setup_) {
    channel_.send({.kind = MessageKind::started});
  }
  setup_ = setup;
  is_pending_ = has_current_;
}

std::optional<ProducedFrame> Receiver::next(const std::stop_token& stop) {
  eventfd_t earlier_stops = 0;
  eventfd_read(interruption_.get(), &earlier_stops);
  const std::stop_callback interrupt(stop, [this] { eventfd_write(interruption_.get(), 1); });

  while (!stop.stop_requested()) {
    read_messages();
    if (!is_pending_ && has_unread() && Clock::now() >= current_.taken + least_take_interval) {
      take_unread();
    }
    if (is_pending_) {
      try {
        if (std::optional<ProducedFrame> frame = deliver()) {
          return frame;
        }
      } catch (const Error& error) {
        stall(fmt::format("a CUDA image cannot be read: {}", error.what()));
        return std::nullopt;
      }
      const bool is_late = Clock::now() > current_.taken + copy_timeout_;
      if (is_late && has_unread()) {
        // Doubling lets a sender whose stream is always far behind still have pictures shown.
        copy_timeout_ *= 2;
        ++status_.live.received;
        ++status_.live.dropped;
        is_pending_ = false;
      } else if (is_late && !channel_.is_open()) {
        stall("the program ended before its last CUDA image was complete");
        return std::nullopt;
      }
    } else if (!channel_.is_open() && !has_unread()) {
      end();
      return std::nullopt;
    }
    channel_.wait_for_message(interruption_, next_check());
  }
  return std::nullopt;
}

void Receiver::read_messages() {
  while (std::optional<Message> message = channel_.receive()) {
    if (message->kind == MessageKind::buffer) {
      buffers_.add(std::move(*message));
      if (is_pending_) {
        buffers_.check(own_slot_, current_.header.buffer, current_.format);
      }
    } else if (message->kind == MessageKind::close) {
      if (options_.on_close) {
        options_.on_close();
      }
    } else if (message->kind != MessageKind::picture) {
      throw Error("the sender has sent a message out of place");
    }
  }
}

bool Receiver::has_unread() const {
  return (control_->as<ControlBlock>().mailbox.load() & unread) != 0;
}

void Receiver::take_unread() {
  auto& control = control_->as<ControlBlock>();
  const std::uint32_t slot = control.mailbox.exchange(own_slot_) & ~unread;
  if (slot >= slot_count || slot == own_slot_) {
    throw Error("the sender has posted the invalid slot {}", slot);
  }
  own_slot_ = slot;
  read_messages();  // the slot's buffer may have been sent since the last look

  const PictureHeader header = control.headers.at(slot);
  PictureFormat format = checked_format(header);
  buffers_.check(slot, header.buffer, format);
  if (header.icc_bytes > 0) {
    const auto profile = std::span(control.icc_profiles.at(slot)).first(header.icc_bytes);
    format.colour.icc_profile.bytes =
        std::make_shared<std::vector<std::uint8_t>>(profile.begin(), profile.end());
  }
  const std::uint32_t skipped = header.sequence - current_.header.sequence - 1;
  status_.live.received += skipped;
  status_.live.dropped += skipped;
  current_ = {header, std::move(format), checked_presentation(header), Clock::now()};
  has_current_ = true;
  is_pending_ = true;
}

std::optional<ProducedFrame> Receiver::deliver() {
  const Clock::time_point arrival = Clock::now();
  std::optional<Frame> frame =
      buffers_.copy(own_slot_, current_.header, current_.format, setup_.value_or(ProducerSetup{}));
  if (!frame) {
    return std::nullopt;
  }
  frame->presentation = current_.presentation;
  frame->presentation.time = next_time();
  frame->decode_start = arrival;
  is_pending_ = false;
  has_answered_ = true;
  status_.live.connection = Connection::receiving;
  status_.live.problem.clear();
  return ProducedFrame{std::move(*frame), arrival};
}

/// When the sender sent the current picture, counted from the first one delivered. It increases
/// even if a picture is delivered twice.
Duration Receiver::next_time() {
  const std::int64_t sent_at =
      std::clamp<std::int64_t>(current_.header.sent_at, 0, Duration::max().count() / 2);
  if (last_time_ < Duration::zero()) {
    first_sent_at_ = sent_at;
  }
  last_time_ = std::max(Duration(sent_at - first_sent_at_), last_time_ + Duration(1));
  return last_time_;
}

void Receiver::stall(const std::string& problem) {
  is_pending_ = false;
  status_.live.connection = Connection::stalled;
  status_.live.problem = problem;
  if (!has_answered_) {
    channel_.send({.kind = MessageKind::problem, .text = problem});
    has_answered_ = true;
  }
}

void Receiver::end() {
  status_.live.connection = Connection::ended;
  has_current_ = false;
  buffers_.clear();
  if (options_.on_end) {
    options_.on_end();
  }
}

/// When there will be something to do even if no message comes.
Clock::time_point Receiver::next_check() const {
  if (is_pending_) {
    // Nothing signals the end of another process's CUDA copy. Most take under a millisecond, and
    // one that waits behind a long kernel is looked for less and less often.
    const Clock::time_point now = Clock::now();
    return now + std::clamp<Duration>((now - current_.taken) / 4, std::chrono::microseconds(100),
                                      std::chrono::milliseconds(10));
  }
  return has_unread() ? current_.taken + least_take_interval : never;
}

std::shared_ptr<Receiver> accept_sender(int socket, std::function<void()> on_close) {
  checked(fcntl(socket, F_SETFD, FD_CLOEXEC), "use imshow's socket");
  // The sender's standard error may be a pipe whose reader ends before this process does.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  return std::make_shared<Receiver>(
      Descriptor(socket),
      Receiver::Options{.on_close = std::move(on_close), .on_end = release_standard_error});
}

}  // namespace blitlens::remote
