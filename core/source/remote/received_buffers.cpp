#include "core/source/remote/received_buffers.hpp"

#include <algorithm>
#include <atomic>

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

/// The queued parts of a post in CUDA memory. One copy takes all the pictures, and one download all
/// the tables.
class PartsFromDevice {
 public:
  PartsFromDevice(const cuda::SharedBufferReader& buffer, std::vector<PostedImage>& images,
                  std::optional<int> device, BlockPool& blocks) {
    for (PostedImage& image : images) {
      pictures_.add(image.pictures());
      tables_.add(image.tables());
    }
    if (pictures_.bytes() > 0) {
      block_ = buffer.read(pictures_.start, pictures_.bytes(), device, blocks);
    }
    downloaded_.resize(tables_.bytes());
    if (!downloaded_.empty()) {
      buffer.download(tables_.start, downloaded_);
    }
  }

  Frame picture(const PictureFormat& format, const Part& part) const {
    return {CudaPicture::packed(format, {block_.get() + (part.offset - pictures_.start)}), block_};
  }
  HostAddress table(const Part& part) { return &downloaded_.at(part.offset - tables_.start); }

 private:
  QueuedStretch pictures_;
  QueuedStretch tables_;
  std::shared_ptr<std::uint8_t> block_;
  std::vector<std::uint8_t> downloaded_;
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
  std::optional<PartsFromDevice> from_device;
  if (queued != nullptr && queued->on_device) {
    // The blocks of batches are too large to keep several spare ones.
    device_blocks_.keep_at_most(post.is_batch ? 1 : most_nvdec_frames_held);
    from_device.emplace(*queued->on_device, images, target.device, device_blocks_);
  }

  HostAddress queued_start = queued != nullptr ? queued->on_host : nullptr;
  const auto host_address_of = [&](const Part& part) {
    if (part.is_queued && from_device) {
      return from_device->table(part);
    }
    return (part.is_queued ? queued_start : host.on_host) + part.offset;
  };
  const auto frame_of = [&](const PictureFormat& format, const Part& part) {
    if (part.is_queued && from_device) {
      return from_device->picture(format, part);
    }
    return host_copier_.copy({HostPicture::packed(format, host_address_of(part))}, nullptr);
  };

  const auto integers_of = [&](const PostedIntegers& posted,
                               Size size) -> std::optional<WideIntegers> {
    if (posted.elements.bytes == 0) {
      return std::nullopt;
    }
    return WideIntegers{posted.type,
                        frame_of(WideIntegers::format_for(posted.type, size), posted.elements)};
  };

  std::vector<Frame> frames;
  for (PostedImage& image : images) {
    Frame& frame = frames.emplace_back(frame_of(image.format, image.pixels));
    frame.presentation = image.presentation;
    apply_tables(image, host_address_of);
    if (image.mask.bytes > 0) {
      image.annotations.mask = frame_of(image.mask_format, image.mask);
    }
    image.annotations.picture_integers = integers_of(image.picture_integers, image.format.size);
    image.annotations.mask_integers = integers_of(image.mask_integers, image.mask_format.size);
    if (!image.annotations.is_empty()) {
      frame.annotations = std::make_shared<FrameAnnotations>(std::move(image.annotations));
    }
  }
  return frames;
}

}  // namespace blitlens::remote
