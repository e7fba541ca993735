#include "core/source/remote/received_buffers.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/source/remote/opencl_buffer.hpp"

namespace blitlens::remote {
namespace {

void check_within_buffer(std::size_t offset, std::size_t bytes, std::size_t capacity) {
  if (offset > capacity || bytes > capacity - offset) {
    throw Error("{} bytes at {} are outside a buffer of {}", bytes, offset, capacity);
  }
  if (offset % part_alignment != 0) {
    throw Error("data at {} in a buffer is not aligned", offset);
  }
}

/// A stretch of a buffer that grows to hold the queued parts that are added to it.
struct QueuedStretch {
  void add(const auto& parts) {
    for (const Part* part : parts) {
      if (part->is_queued && part->bytes > 0) {
        start = std::min(start, part->offset);
        end = std::max(end, part->offset + part->bytes);
      }
    }
  }
  std::size_t bytes() const { return end > 0 ? end - start : 0; }

  std::size_t start = SIZE_MAX;
  std::size_t end = 0;
};

}  // namespace

void ReceivedBuffers::add(Message message) {
  constexpr std::size_t most_buffers = std::size_t{slot_count} * 64;
  constexpr std::size_t most_bytes = SIZE_MAX / 2;
  if (message.slot >= slot_count || !message.descriptor || message.bytes > most_bytes ||
      buffers_.size() >= most_buffers) {
    throw Error("a message about a buffer is invalid");
  }
  Buffer buffer{std::move(message)};
  const std::string place = buffer.message.text;
  if (place.empty() || place == filled_by_opencl) {
    const std::size_t skipped = place.empty() ? 0 : OpenClBuffer::stamp_bytes;
    buffer.mapping =
        std::make_unique<SharedMemory>(buffer.message.descriptor, skipped + buffer.message.bytes);
    buffer.on_host = buffer.mapping->start() + skipped;
    buffer.message.descriptor = {};
  }
  const std::pair key(buffer.message.slot, place);
  buffers_.insert_or_assign(key, std::move(buffer));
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

Post ReceivedBuffers::read_post(std::uint32_t slot, const SlotHeader& header) {
  const Buffer& host = find(slot, header.host_buffer);
  if (host.on_host == nullptr) {
    throw Error("an image's description is not in host memory");
  }
  check_within_buffer(header.description_offset, header.description_bytes, host.message.bytes);
  Post post = checked_post({host.on_host + header.description_offset, header.description_bytes});
  const std::size_t queued_capacity =
      header.queued_buffer != 0 ? find(slot, header.queued_buffer).message.bytes : 0;
  const auto check = [&](const Part* part) {
    check_within_buffer(part->offset, part->bytes,
                        part->is_queued ? queued_capacity : host.message.bytes);
  };
  for (PostedImage& image : post.images) {
    std::ranges::for_each(image.pictures(), check);
    std::ranges::for_each(image.tables(), check);
  }
  return post;
}

bool ReceivedBuffers::has_stamp(Buffer& buffer, std::uint32_t stamp, const CudaTarget& target) {
  if (buffer.mapping) {
    return buffer.mapping->as<std::atomic<std::uint32_t>>() == stamp;
  }
  if (!target.is_usable) {
    throw Error("CUDA is unavailable in the viewer, or has failed there; see blitlens doctor");
  }
  if (!buffer.on_device) {
    Message& message = buffer.message;
    buffer.on_device =
        cuda::import_shared_buffer(message.descriptor.get(), message.bytes, message.text);
    message.descriptor = {};
  }
  return buffer.on_device->has_stamp(stamp);
}

std::vector<Frame> ReceivedBuffers::copy(std::uint32_t slot, const SlotHeader& header,
                                         const Post& post, const CudaTarget& target) {
  const Buffer& host = find(slot, header.host_buffer);
  Buffer* queued = header.queued_buffer != 0 ? &find(slot, header.queued_buffer) : nullptr;
  if (queued != nullptr && !has_stamp(*queued, header.stamp, target)) {
    return {};
  }
  std::vector<PostedImage> images = post.images;

  // On the device, one copy takes all the pictures, and one download all the tables.
  const cuda::SharedBufferReader* device = queued != nullptr ? queued->on_device.get() : nullptr;
  QueuedStretch pictures;
  QueuedStretch tables;
  for (PostedImage& image : images) {
    pictures.add(image.pictures());
    tables.add(image.tables());
  }
  std::shared_ptr<std::uint8_t> block;
  if (device != nullptr && pictures.bytes() > 0) {
    // The blocks of batches are too large to keep several spare ones.
    device_blocks_.keep_at_most(post.is_batch ? 1 : most_nvdec_frames_held);
    block = device->read(pictures.start, pictures.bytes(), target.device, device_blocks_);
  }
  std::vector<std::uint8_t> downloaded(device != nullptr ? tables.bytes() : 0);
  if (device != nullptr && !downloaded.empty()) {
    device->download(tables.start, downloaded);
  }

  const auto host_address_of = [&](const Part& part) {
    if (part.is_queued && device != nullptr) {
      return &downloaded.at(part.offset - tables.start);
    }
    return (part.is_queued && queued != nullptr ? *queued : host).on_host + part.offset;
  };
  const auto frame_of = [&](const PictureFormat& format, const Part& part) -> Frame {
    if (part.is_queued && device != nullptr) {
      return {CudaPicture::packed(format, {block.get() + (part.offset - pictures.start)}), block};
    }
    return host_copier_.copy({HostPicture::packed(format, host_address_of(part))}, nullptr);
  };
  const auto values_of = [&](const Part& part) {
    std::vector<float> values(part.bytes / sizeof(float));
    if (!values.empty()) {
      std::memcpy(values.data(), host_address_of(part), values.size() * sizeof(float));
    }
    return values;
  };

  std::vector<Frame> frames;
  for (PostedImage& image : images) {
    Frame& frame = frames.emplace_back(frame_of(image.format, image.pixels));
    frame.presentation = image.presentation;
    apply_tables(image, values_of);
    if (image.mask.bytes > 0) {
      image.annotations.mask = frame_of(image.mask_format, image.mask);
    }
    if (!image.annotations.is_empty()) {
      frame.annotations = std::make_shared<FrameAnnotations>(std::move(image.annotations));
    }
  }
  return frames;
}

}  // namespace blitlens::remote
