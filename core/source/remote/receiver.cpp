#include "core/source/remote/receiver.hpp"

#include <algorithm>
#include <csignal>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/eventfd.h>

namespace blitlens::remote {
namespace {

/// No screen shows pictures faster than this. Copying more of them would only take memory bandwidth
/// and GPU time from the sender.
constexpr Duration least_take_interval = std::chrono::milliseconds(2);

/// After a picture, the receiver looks for the next one by itself for a while. Waking it would cost
/// the sender more than the rest of a call does.
constexpr Duration mailbox_polling_time = std::chrono::milliseconds(250);
constexpr Duration mailbox_polling_interval = std::chrono::milliseconds(1);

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

Receiver::~Receiver() {
  channel_.hang_up();
  ++control().notices;
  control().events.announce_change();
}

void Receiver::read_hello() {
  const std::optional<Message> hello = channel_.receive();
  if (!hello || hello->kind != MessageKind::hello || !hello->descriptor) {
    throw Error("the socket does not come from imshow");
  }
  control_ = std::make_unique<SharedMemory>(hello->descriptor, sizeof(ControlBlock));
  events_ = std::make_shared<EventWriter>(std::shared_ptr<EventBlock>(control_, &control().events));
  title_ = hello->text.empty() ? "imshow" : hello->text;
  if ((hello->flags & hello_precedes_play) != 0) {
    play_ = channel_.receive();
    if (!play_ || play_->kind != MessageKind::play || !play_->descriptor) {
      throw Error("the program has not said which file to play");
    }
  }
}

void Receiver::configure(const ProducerSetup& setup) {
  if (!has_started_) {
    notify_sender({.kind = MessageKind::started});
    has_started_ = true;
  }
  is_cuda_usable_ = setup.is_cuda_usable;
  device_ = setup.devices.cuda.value_or(-1);
  is_pending_ = has_current_;
}

std::optional<ProducedFrame> Receiver::next(const std::stop_token& stop) {
  std::optional<Delivery> delivery = next_delivery(stop, never);
  if (failure_) {
    throw Error("the sender has sent a message out of place");
  }
  if (!delivery) {
    return std::nullopt;
  }
  polls_until_ = Clock::now() + mailbox_polling_time;
  ProducedFrame produced{delivery->frames.front(), delivery->arrival};
  produced.frame.presentation.time = next_time();
  produced.frame.presentation.duration = {};
  const bool is_batch = current_.post.is_batch;
  status_.live.is_real_time = !is_batch;
  status_.live.batch_serial = is_batch ? ++batches_ : 0;
  if (is_batch) {
    produced.batch = std::move(delivery->frames);
  }
  return produced;
}

std::optional<Delivery> Receiver::next_delivery(const std::stop_token& stop,
                                                Clock::time_point deadline) {
  eventfd_t earlier_stops = 0;
  eventfd_read(interruption_.get(), &earlier_stops);
  const std::stop_callback interrupt(stop, [this] { eventfd_write(interruption_.get(), 1); });

  while (!stop.stop_requested()) {
    read_messages();
    if (failure_) {
      break;
    }
    if (!is_pending_ && has_unread() && Clock::now() >= current_.taken + least_take_interval) {
      take_unread();
    }
    if (is_pending_) {
      try {
        if (std::optional<Delivery> delivery = deliver()) {
          return delivery;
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
        stall("the program ended before its last image was complete");
        return std::nullopt;
      }
    } else if (!channel_.is_open() && !has_unread()) {
      end();
      return std::nullopt;
    }
    if (Clock::now() >= deadline) {
      break;
    }
    wait_for_work(deadline);
  }
  return std::nullopt;
}

void Receiver::read_messages() {
  while (std::optional<Message> message = channel_.receive()) {
    if (message->kind == MessageKind::buffer) {
      buffers_.add(std::move(*message));
      if (is_pending_) {
        current_.post = buffers_.read_post(own_slot_, current_.header);
      }
    } else if (message->kind == MessageKind::close) {
      if (options_.on_close) {
        options_.on_close();
      }
    } else if (message->kind == MessageKind::failure) {
      failure_ = message->text;
    } else if (message->kind != MessageKind::picture) {
      throw Error("the sender has sent a message out of place");
    }
  }
}

void Receiver::notify_sender(const Message& message) {
  channel_.send(message);
  ++control().notices;
}

bool Receiver::has_unread() const {
  return (control().mailbox.load() & unread) != 0;
}

void Receiver::take_unread() {
  const std::uint32_t slot = control().mailbox.exchange(own_slot_) & ~unread;
  if (slot >= slot_count || slot == own_slot_) {
    throw Error("the sender has posted the invalid slot {}", slot);
  }
  own_slot_ = slot;
  read_messages();  // the slot's buffer may have been sent since the last look

  const SlotHeader header = control().headers.at(slot);
  Post post = buffers_.read_post(slot, header);
  const std::uint32_t skipped = header.sequence - current_.header.sequence - 1;
  status_.live.received += skipped;
  status_.live.dropped += skipped;
  current_ = {header, std::move(post), Clock::now()};
  has_current_ = true;
  is_pending_ = true;
}

std::optional<Delivery> Receiver::deliver() {
  const Clock::time_point arrival = Clock::now();
  CudaTarget target{.is_usable = is_cuda_usable_};
  if (const int device = device_; device >= 0) {
    target.device = device;
  }
  std::vector<Frame> frames = buffers_.copy(own_slot_, current_.header, current_.post, target);
  if (frames.empty()) {
    return std::nullopt;
  }
  frames.front().decode_start = arrival;
  is_pending_ = false;
  has_answered_ = true;
  status_.live.connection = Connection::receiving;
  status_.live.problem.clear();
  return Delivery{std::move(frames), current_.post.request, current_.post.function_time, arrival};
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
    notify_sender({.kind = MessageKind::problem, .text = problem});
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

/// Blocks until a message comes, or until there is something to do without one.
void Receiver::wait_for_work(Clock::time_point deadline) {
  const Clock::time_point now = Clock::now();
  // The flag is stored before the mailbox is read, so a sender that saw it set cannot be missed.
  const bool is_polling = now < polls_until_;
  control().is_receiver_polling = is_polling ? 1 : 0;
  Clock::time_point next_check = is_polling ? now + mailbox_polling_interval : never;
  if (is_pending_) {
    // Nothing signals the end of another process's queued copy. Most take under a millisecond, and
    // one that waits behind a long kernel is looked for less and less often.
    next_check =
        now + std::clamp<Duration>((now - current_.taken) / 4, std::chrono::microseconds(100),
                                   std::chrono::milliseconds(10));
  } else if (has_unread()) {
    next_check = current_.taken + least_take_interval;
  }
  channel_.wait_for_message(interruption_, std::min(next_check, deadline));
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
