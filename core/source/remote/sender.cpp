#include "core/source/remote/sender.hpp"

#include <algorithm>
#include <utility>

namespace blitlens::remote {
namespace {

/// The size of the buffer that replaces one of `capacity`, for a picture of `bytes`.
std::size_t grown_capacity(std::size_t capacity, std::size_t bytes) {
  constexpr std::size_t smallest = 1 << 20;
  return std::max({bytes, 2 * capacity, smallest});
}

}  // namespace

Sender::Sender(Descriptor socket, std::string_view title) : channel_(std::move(socket)) {
  const Message hello{.kind = MessageKind::hello,
                      .text = std::string(title),
                      .descriptor = create_shared_memory(sizeof(ControlBlock))};
  control_ = std::make_unique<SharedMemory>(hello.descriptor, sizeof(ControlBlock));
  channel_.send(hello);
}

void Sender::send(const PictureFormat& format, const Presentation& presentation,
                  const HostWriter& write) {
  const std::scoped_lock lock(mutex_);
  if (!control_) {
    return;
  }
  const auto& buffer = host_buffer(format.bytes());
  write(HostPicture::packed(format, buffer.memory->start()));
  publish(format, presentation, buffer.number, 0);
}

void Sender::send(const CudaPicture& picture, const Presentation& presentation, int device,
                  cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  if (!control_) {
    return;
  }
  std::erase_if(retired_, [](const auto& buffer) { return buffer->is_idle(); });
  const auto& buffer = device_buffer(device, picture.format.bytes());
  publish(picture.format, presentation, buffer.number, buffer.memory->write(picture, stream));
}

const Sender::Buffer<SharedMemory>& Sender::host_buffer(std::size_t bytes) {
  auto& buffer = slots_.at(own_slot_).on_host;
  if (buffer.capacity < bytes) {
    const std::size_t capacity = grown_capacity(buffer.capacity, bytes);
    const Message message{.kind = MessageKind::buffer,
                          .slot = own_slot_,
                          .buffer = ++buffers_made_,
                          .bytes = capacity,
                          .descriptor = create_shared_memory(capacity)};
    auto memory = std::make_unique<SharedMemory>(message.descriptor, capacity);
    channel_.send(message);
    buffer = {message.buffer, capacity, std::move(memory)};
  }
  return buffer;
}

const Sender::Buffer<cuda::SharedBufferWriter>& Sender::device_buffer(int device,
                                                                      std::size_t bytes) {
  auto& buffer = slots_.at(own_slot_).on_devices[device];
  if (buffer.capacity < bytes) {
    auto memory = cuda::create_shared_buffer(grown_capacity(buffer.capacity, bytes));
    const Message message{.kind = MessageKind::buffer,
                          .slot = own_slot_,
                          .buffer = ++buffers_made_,
                          .bytes = memory->capacity(),
                          .text = memory->pci_address(),
                          .descriptor = Descriptor(memory->export_descriptor())};
    channel_.send(message);
    if (buffer.memory) {
      retired_.push_back(std::move(buffer.memory));
    }
    buffer = {message.buffer, message.bytes, std::move(memory)};
  }
  return buffer;
}

void Sender::publish(const PictureFormat& format, const Presentation& presentation,
                     std::uint64_t buffer, std::uint32_t stamp) {
  auto& control = control_->as<ControlBlock>();
  PictureHeader header = header_of(format, presentation);
  header.buffer = buffer;
  header.sequence = ++sequence_;
  header.stamp = stamp;
  header.sent_at = Duration(Clock::now().time_since_epoch()).count();
  control.headers.at(own_slot_) = header;
  if (const IccProfile& profile = format.colour.icc_profile) {
    std::ranges::copy(*profile.bytes, control.icc_profiles.at(own_slot_).begin());
  }
  const std::uint32_t replaced = control.mailbox.exchange(own_slot_ | unread);
  // The remainder keeps a receiver that has corrupted the mailbox from harming this process.
  own_slot_ = (replaced & ~unread) % slot_count;
  if ((replaced & unread) == 0) {
    channel_.send({.kind = MessageKind::picture});
  }
}

bool Sender::is_connected() {
  const std::scoped_lock lock(mutex_);
  if (!control_) {
    return false;
  }
  try {
    while (const std::optional<Message> message = channel_.receive()) {
      if (message->kind == MessageKind::started) {
        has_viewer_started_ = true;
      } else if (message->kind == MessageKind::problem) {
        problem_ = message->text;
      } else {
        throw Error("the viewer has sent a message that only a sender may send");
      }
    }
    if (channel_.is_open()) {
      return true;
    }
  } catch (const Error& error) {
    problem_ = error.what();
  }
  disconnect();
  return false;
}

bool Sender::has_viewer_started() const {
  const std::scoped_lock lock(mutex_);
  return has_viewer_started_;
}

std::optional<std::string> Sender::take_problem() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(problem_, std::nullopt);
}

void Sender::close() {
  const std::scoped_lock lock(mutex_);
  channel_.send({.kind = MessageKind::close});
  disconnect();
}

void Sender::disconnect() {
  channel_.hang_up();
  control_.reset();
  slots_ = {};
  retired_.clear();
}

}  // namespace blitlens::remote
