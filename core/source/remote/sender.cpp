#include "core/source/remote/sender.hpp"

#include <algorithm>
#include <thread>
#include <type_traits>
#include <utility>

namespace blitlens::remote {
namespace {

/// The size of the buffer that replaces one of `capacity`, for a post of `bytes`.
std::size_t grown_capacity(std::size_t capacity, std::size_t bytes) {
  constexpr std::size_t smallest = 1 << 20;
  constexpr std::size_t room_for_annotations = 64 << 10;
  return std::max({bytes + room_for_annotations, 2 * capacity, smallest});
}

/// Visits all pictures before any table, so that each kind lies together in a buffer.
void for_each_part(Post& post, bool is_queued, const auto& visit) {
  const auto visit_all = [&](const auto& parts) {
    for (Part* part : parts) {
      if (part->bytes > 0 && part->is_queued == is_queued) {
        visit(*part);
      }
    }
  };
  for (PostedImage& image : post.images) {
    visit_all(image.pictures());
  }
  for (PostedImage& image : post.images) {
    visit_all(image.tables());
  }
}

/// Gives the parts their offsets, and returns the bytes that they take.
std::size_t lay_out_parts(Post& post, bool are_queued) {
  std::size_t end = 0;
  for_each_part(post, are_queued, [&](Part& part) {
    part.offset = end;
    end += (part.bytes + part_alignment - 1) / part_alignment * part_alignment;
  });
  return end;
}

void write_parts(Post& post, bool are_queued, std::uint8_t* start) {
  for_each_part(post, are_queued, [&](const Part& part) { part.write(start + part.offset); });
}

}  // namespace

Sender::Sender(Descriptor socket, std::string_view title, const Message* play)
    : channel_(std::move(socket)) {
  const Message hello{.kind = MessageKind::hello,
                      .flags = play != nullptr ? hello_precedes_play : 0,
                      .text = std::string(title),
                      .descriptor = create_shared_memory(sizeof(ControlBlock))};
  control_ = std::make_shared<SharedMemory>(hello.descriptor, sizeof(ControlBlock));
  channel_.send(hello);
  if (play != nullptr) {
    channel_.send(*play);
  }
}

void Sender::send(Post post, const DeviceQueue& queue) {
  const std::scoped_lock lock(mutex_);
  if (!control_) {
    return;
  }
  std::erase_if(retired_, [](const auto& is_done) { return is_done(); });
  SlotHeader header;
  if (const std::size_t bytes = lay_out_parts(post, true); bytes > 0) {
    queue_parts(post, bytes, queue, header);
  }
  header.description_offset = lay_out_parts(post, false);
  write_description(post, description_);
  header.description_bytes = description_.size();
  const auto& buffer = host_buffer(header.description_offset + description_.size());
  header.host_buffer = buffer.number;
  write_parts(post, false, buffer.memory->start());
  std::ranges::copy(description_, buffer.memory->start() + header.description_offset);
  publish(header);
}

void Sender::queue_parts(Post& post, std::size_t bytes, const DeviceQueue& queue,
                         SlotHeader& header) {
  if (const auto* on_cuda = std::get_if<CudaQueue>(&queue)) {
    const auto& buffer = device_buffer(on_cuda->device, bytes);
    header.queued_buffer = buffer.number;
    header.stamp =
        buffer.memory->write(on_cuda->context_id, on_cuda->stream,
                             [&](CudaAddress start) { write_parts(post, true, start.pointer); });
  } else {
    const auto& buffer = opencl_buffer(bytes);
    header.queued_buffer = buffer.number;
    header.stamp = buffer.memory->write(std::get<cl_command_queue>(queue),
                                        [&](HostAddress start) { write_parts(post, true, start); });
  }
}

const Sender::Buffer<SharedMemory>& Sender::host_buffer(std::size_t bytes) {
  auto& buffer = slots_.at(own_slot_).on_host;
  if (buffer.capacity < bytes) {
    const std::size_t capacity = grown_capacity(buffer.capacity, bytes);
    Descriptor descriptor = create_shared_memory(capacity);
    auto memory = std::make_shared<SharedMemory>(descriptor, capacity);
    replace(buffer, std::move(memory), {.bytes = capacity, .descriptor = std::move(descriptor)});
  }
  return buffer;
}

const Sender::Buffer<OpenClBuffer>& Sender::opencl_buffer(std::size_t bytes) {
  auto& buffer = slots_.at(own_slot_).from_opencl;
  if (buffer.capacity < bytes) {
    const std::size_t capacity = grown_capacity(buffer.capacity, bytes);
    Descriptor descriptor = create_shared_memory(OpenClBuffer::stamp_bytes + capacity);
    auto memory = std::make_shared<OpenClBuffer>(descriptor, capacity);
    replace(buffer, std::move(memory),
            {.bytes = capacity, .text = filled_by_opencl, .descriptor = std::move(descriptor)});
  }
  return buffer;
}

const Sender::Buffer<cuda::SharedBufferWriter>& Sender::device_buffer(int device,
                                                                      std::size_t bytes) {
  auto& buffer = slots_.at(own_slot_).on_devices[device];
  if (buffer.capacity < bytes) {
    const std::shared_ptr<cuda::SharedBufferWriter> memory =
        cuda::create_shared_buffer(grown_capacity(buffer.capacity, bytes));
    replace(buffer, memory,
            {.bytes = memory->capacity(),
             .text = memory->pci_address(),
             .descriptor = Descriptor(memory->export_descriptor())});
  }
  return buffer;
}

/// Gives the buffer new memory, and tells the viewer. `message` describes that memory.
template <class Memory>
void Sender::replace(Buffer<Memory>& buffer, std::shared_ptr<Memory> memory, Message message) {
  message.kind = MessageKind::buffer;
  message.slot = own_slot_;
  message.buffer = ++buffers_made_;
  channel_.send(message);
  if constexpr (!std::is_same_v<Memory, SharedMemory>) {
    if (buffer.memory) {
      retired_.emplace_back([outgrown = buffer.memory] { return outgrown->is_idle(); });
    }
  }
  buffer = {message.buffer, message.bytes, std::move(memory)};
}

void Sender::publish(SlotHeader header) {
  auto& control = control_->as<ControlBlock>();
  header.sequence = ++sequence_;
  header.sent_at = Duration(Clock::now().time_since_epoch()).count();
  control.headers.at(own_slot_) = header;
  const std::uint32_t replaced = control.mailbox.exchange(own_slot_ | unread);
  // The remainder keeps a receiver that has corrupted the mailbox from harming this process.
  own_slot_ = (replaced & ~unread) % slot_count;
  if ((replaced & unread) == 0 && control.is_receiver_polling == 0) {
    channel_.send({.kind = MessageKind::picture});
  }
}

void Sender::flush(Clock::time_point deadline) {
  constexpr std::chrono::microseconds pause(200);
  // A signal handler may call `exit` while its own thread holds the lock.
  const Clock::time_point lock_deadline =
      std::min(deadline, Clock::now() + std::chrono::seconds(1));
  std::unique_lock lock(mutex_, std::try_to_lock);
  while (!lock.owns_lock() && Clock::now() < lock_deadline) {
    std::this_thread::sleep_for(pause);
    static_cast<void>(lock.try_lock());
  }
  while (lock.owns_lock() && !is_idle() && Clock::now() < deadline) {
    std::this_thread::sleep_for(pause);
  }
}

bool Sender::is_idle() const {
  const auto is_written = [](const auto& buffer) {
    return !buffer.memory || buffer.memory->is_idle();
  };
  return std::ranges::all_of(slots_, [&](const Slot& slot) {
    return is_written(slot.from_opencl) &&
           std::ranges::all_of(slot.on_devices,
                               [&](const auto& entry) { return is_written(entry.second); });
  });
}

void Sender::send_failure(const std::string& why) {
  const std::scoped_lock lock(mutex_);
  channel_.send({.kind = MessageKind::failure, .text = why});
}

bool Sender::is_connected() {
  const std::scoped_lock lock(mutex_);
  if (!control_) {
    return false;
  }
  notices_read_ = control_->as<ControlBlock>().notices;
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

bool Sender::has_news() const {
  const std::scoped_lock lock(mutex_);
  return !control_ || problem_ || control_->as<ControlBlock>().notices != notices_read_;
}

bool Sender::has_viewer_started() const {
  const std::scoped_lock lock(mutex_);
  return has_viewer_started_;
}

std::optional<std::string> Sender::take_problem() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(problem_, std::nullopt);
}

void Sender::wait_for_events(const std::function<bool(UnreadEvents&)>& take,
                             Clock::time_point deadline) {
  // A killed viewer cannot wake this thread, so the wait checks on it at intervals.
  constexpr std::chrono::milliseconds check_interval(100);
  while (true) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<SharedMemory> control = control_;
    if (!control) {
      take(events_);
      return;
    }
    EventBlock& block = control->as<ControlBlock>().events;
    const std::uint32_t seen = block.changes;
    events_.collect(block);
    const bool is_taken = take(events_);
    block.are_keys_read = events_.are_keys_read ? 1 : 0;
    if (is_taken || Clock::now() >= deadline) {
      return;
    }
    lock.unlock();
    if (is_connected()) {
      block.wait_for_change(seen, std::min(deadline, Clock::now() + check_interval));
    }
  }
}

void Sender::close() {
  const std::scoped_lock lock(mutex_);
  channel_.send({.kind = MessageKind::close});
  disconnect();
}

void Sender::leave() {
  const std::scoped_lock lock(mutex_);
  disconnect();
}

void Sender::disconnect() {
  channel_.hang_up();
  if (control_) {
    EventBlock& block = control_->as<ControlBlock>().events;
    events_.collect(block);
    block.announce_change();
  }
  control_.reset();
  slots_ = {};
  retired_.clear();
  description_ = std::vector<std::uint8_t>();
}

}  // namespace blitlens::remote
