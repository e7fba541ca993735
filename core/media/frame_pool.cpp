#include "core/media/frame_pool.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/media/ffmpeg.hpp"
#include "core/media/tags.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

namespace blitlens {
namespace {

using Block = std::shared_ptr<std::uint8_t>;

/// AVX-512's. Rows start on it, and as much lies spare at the end, which SIMD code reads past.
constexpr int alignment = 64;

/// A frame's `opaque`, which FFmpeg carries along, points to one of these.
std::array<Memory, 2>& device_tags() {
  static std::array tags{Memory::cuda, Memory::opencl};
  return tags;
}

AVBufferRef* allocate_buffer(void* allocator, std::size_t bytes) noexcept {
  try {
    auto block = std::make_unique<Block>(static_cast<PinnedAllocator*>(allocator)->allocate(bytes));
    // Zeroed as FFmpeg's own are, so that a damaged stream decodes alike into either.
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

/// It lasts, with its copy of the allocator, until the last of its buffers has come back.
std::shared_ptr<AVBufferPool> make_pool(const PinnedAllocator& allocator, std::size_t bytes) {
  auto copy = std::make_unique<PinnedAllocator>(allocator);
  const auto free = [](void* owned) { delete static_cast<PinnedAllocator*>(owned); };
  Owned<AVBufferPool, av_buffer_pool_uninit> pool(
      ffmpeg::allocated(av_buffer_pool_init2(bytes, copy.get(), allocate_buffer, free)));
  std::ignore = copy.release();
  return pool;
}

/// The size to allocate for, such that every plane's pitch is aligned and in proportion, as some
/// decoders assume.
Size padded_size(const AVFrame& frame, const PixelFormat& pixel, AVCodecContext* decoder) {
  Size size{frame.width, frame.height};
  if (decoder != nullptr) {
    std::array<int, AV_NUM_DATA_POINTERS> pitch_alignments{};
    avcodec_align_dimensions2(decoder, &size.width, &size.height, pitch_alignments.data());
  }
  const int step = alignment * pixel.subsampling.width;
  return {divide_up(size.width, step) * step, size.height};
}

}  // namespace

void FramePool::use(std::optional<PinnedAllocator> allocator) {
  const std::scoped_lock lock(mutex_);
  allocator_ = std::move(allocator);
  buffers_.reset();
}

bool FramePool::allocate(AVFrame& frame, AVCodecContext* decoder) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  const std::optional<PixelFormat> pixel = ffmpeg::pixel_format_of(format);
  if (!pixel) {
    return false;  // it will be repacked, and never uploaded
  }
  const Size size = padded_size(frame, *pixel, decoder);
  const int needed = av_image_get_buffer_size(format, size.width, size.height, alignment);

  const std::scoped_lock lock(mutex_);
  if (!allocator_ || needed < 0) {
    return false;
  }
  const std::size_t bytes = static_cast<std::size_t>(needed) + alignment;
  if (!buffers_ || bytes != buffer_bytes_) {
    buffers_ = make_pool(*allocator_, bytes);
    buffer_bytes_ = bytes;
  }
  frame.buf[0] = av_buffer_pool_get(buffers_.get());
  if (frame.buf[0] == nullptr) {
    return false;
  }
  av_image_fill_arrays(std::data(frame.data), std::data(frame.linesize), frame.buf[0]->data, format,
                       size.width, size.height, alignment);
  frame.extended_data = std::data(frame.data);
  frame.opaque = std::ranges::find(device_tags(), allocator_->device);
  return true;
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
