#include "core/media/decode/frame_pool.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <tuple>
#include <utility>

#include "core/media/decode/tags.hpp"
#include "core/media/io/ffmpeg.hpp"

namespace blitlens {
namespace {

using Block = std::shared_ptr<std::uint8_t>;

/// A pinned frame's `opaque` field, which FFmpeg preserves, points to the element that names its
/// device.
std::array<Memory, 3>& device_tags() {
  static std::array tags{Memory::cuda, Memory::opencl, Memory::gl};
  return tags;
}

AVBufferRef* allocate_buffer(void* allocator, std::size_t bytes) noexcept {
  try {
    auto block = std::make_unique<Block>(static_cast<PinnedAllocator*>(allocator)->allocate(bytes));
    // Zeroed like FFmpeg's own buffers, so that a damaged stream decodes the same into either.
    std::fill_n(block->get(), bytes, 0);
    const auto free = [](void* owner, std::uint8_t*) { delete static_cast<Block*>(owner); };
    AVBufferRef* buffer =
        ffmpeg::allocated(av_buffer_create(block->get(), bytes, free, block.get(), 0));
    std::ignore = block.release();
    return buffer;
  } catch (const std::exception&) {
    return nullptr;
  }
}

/// The pool, and its copy of the allocator, live until the last of its buffers has been released.
std::shared_ptr<AVBufferPool> make_pool(const PinnedAllocator& allocator, std::size_t bytes) {
  auto copy = std::make_unique<PinnedAllocator>(allocator);
  const auto free = [](void* owned) { delete static_cast<PinnedAllocator*>(owned); };
  Owned<AVBufferPool, av_buffer_pool_uninit> pool(
      ffmpeg::allocated(av_buffer_pool_init2(bytes, copy.get(), allocate_buffer, free)));
  std::ignore = copy.release();
  return pool;
}

std::span<AVBufferRef* const> buffers_of(const AVFrame& frame) {
  return {std::begin(frame.buf), std::ranges::find(frame.buf, nullptr)};
}

std::size_t aligned_size(const AVBufferRef& buffer) {
  constexpr std::size_t alignment = 128;  // a GPU's cache line, and more than FFmpeg asks for
  return (buffer.size + alignment - 1) / alignment * alignment;
}

/// Replaces the frame's buffers with consecutive ranges of `block`. Copies no pixels.
void move_planes(AVFrame& frame, AVBufferRef* block) {
  std::array<std::uint8_t*, AV_NUM_DATA_POINTERS> planes{};
  std::uint8_t* start = block->data;
  for (const AVBufferRef* buffer : buffers_of(frame)) {
    for (std::size_t i = 0; i < planes.size(); ++i) {
      if (av_frame_get_plane_buffer(&frame, static_cast<int>(i)) == buffer) {
        planes.at(i) = start + (std::span(frame.data)[i] - buffer->data);
      }
    }
    start += aligned_size(*buffer);
  }
  for (AVBufferRef*& buffer : frame.buf) {
    av_buffer_unref(&buffer);
  }
  std::ranges::copy(planes, std::begin(frame.data));
  frame.buf[0] = block;
}

}  // namespace

void FramePool::use(std::optional<PinnedAllocator> allocator) {
  const std::scoped_lock lock(mutex_);
  allocator_ = std::move(allocator);
  buffers_.reset();
}

void FramePool::relocate(AVFrame& frame) {
  if (!ffmpeg::pixel_format_of(static_cast<AVPixelFormat>(frame.format))) {
    return;  // the frame will be repacked, so this buffer is never uploaded
  }
  std::size_t bytes = 0;
  for (const AVBufferRef* buffer : buffers_of(frame)) {
    bytes += aligned_size(*buffer);
  }

  const std::scoped_lock lock(mutex_);
  if (!allocator_) {
    return;
  }
  if (!buffers_ || bytes != buffer_bytes_) {
    buffers_ = make_pool(*allocator_, bytes);
    buffer_bytes_ = bytes;
  }
  if (AVBufferRef* block = av_buffer_pool_get(buffers_.get())) {
    move_planes(frame, block);
    frame.opaque = std::ranges::find(device_tags(), allocator_->device);
  }
}

std::optional<Memory> FramePool::device_of(const AVFrame& frame) {
  for (const Memory& tag : device_tags()) {
    if (frame.opaque == &tag) {
      return tag;
    }
  }
  return std::nullopt;
}

}  // namespace blitlens
