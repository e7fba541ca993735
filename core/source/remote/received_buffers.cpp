#include "core/source/remote/received_buffers.hpp"

#include <algorithm>

namespace blitlens::remote {

void ReceivedBuffers::add(Message message) {
  constexpr std::size_t most_buffers = std::size_t{slot_count} * 64;
  if (message.slot >= slot_count || !message.descriptor || buffers_.size() >= most_buffers) {
    throw Error("a message about a buffer is invalid");
  }
  std::unique_ptr<SharedMemory> on_host;
  if (message.text.empty()) {
    on_host = std::make_unique<SharedMemory>(message.descriptor, message.bytes);
    message.descriptor = {};
  }
  Buffer& buffer = buffers_[{message.slot, message.text}];
  buffer = {std::move(message), std::move(on_host)};
}

ReceivedBuffers::Buffer& ReceivedBuffers::find(std::uint32_t slot, std::uint64_t number) {
  const auto found = std::ranges::find_if(buffers_, [&](const auto& entry) {
    return entry.second.message.slot == slot && entry.second.message.buffer == number;
  });
  if (found == buffers_.end()) {
    throw Error("an image is in a buffer that was never sent");
  }
  return found->second;
}

void ReceivedBuffers::check(std::uint32_t slot, std::uint64_t number, const PictureFormat& format) {
  if (const std::size_t capacity = find(slot, number).message.bytes; format.bytes() > capacity) {
    throw Error("an image of {} bytes is in a buffer of {}", format.bytes(), capacity);
  }
}

std::optional<Frame> ReceivedBuffers::copy(std::uint32_t slot, const PictureHeader& header,
                                           const PictureFormat& format,
                                           const ProducerSetup& setup) {
  Buffer& buffer = find(slot, header.buffer);
  if (buffer.on_host) {
    return host_copier_.copy({HostPicture::packed(format, buffer.on_host->start())}, nullptr);
  }
  if (!setup.is_cuda_usable) {
    throw Error("CUDA is unavailable in the viewer, or has failed there; see blitlens doctor");
  }
  if (!buffer.on_device) {
    Message& message = buffer.message;
    buffer.on_device =
        cuda::import_shared_buffer(message.descriptor.get(), message.bytes, message.text);
    message.descriptor = {};
  }
  if (!buffer.on_device->has_stamp(header.stamp)) {
    return std::nullopt;
  }
  return buffer.on_device->read(format, setup.devices.cuda, device_blocks_);
}

}  // namespace blitlens::remote
