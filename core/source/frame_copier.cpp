#include "core/source/frame_copier.hpp"

#include <array>
#include <memory>
#include <mutex>

namespace blitlens {
namespace {

/// Aligns manually, because glibc cannot reuse a freed aligned block for another of the same size.
/// With aligned allocation, each file opened would add a whole cache to the process's memory.
std::shared_ptr<std::uint8_t> allocate_on_host(std::size_t bytes) {
  constexpr std::size_t alignment = 64;
  std::size_t space = bytes + alignment;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  const auto whole = std::make_shared_for_overwrite<std::uint8_t[]>(space);
  void* start = whole.get();
  return {whole, static_cast<std::uint8_t*>(std::align(alignment, bytes, start, space))};
}

}  // namespace

/// Free blocks of one size and memory type, ready for reuse.
struct FrameCopier::BlockPool {
  std::size_t bytes = 0;
  bool on_device = false;

  std::mutex mutex;
  std::array<std::shared_ptr<std::uint8_t>, 8> blocks;
  std::size_t count = 0;
};

std::size_t FrameCopier::footprint(const Frame& frame) {
  constexpr std::size_t bookkeeping = 1024;
  constexpr std::size_t device_page = 2 << 20;  // CUDA rounds large allocations up to pages
  const std::size_t bytes = frame.format().bytes();
  return frame.memory() == Memory::cuda && bytes > device_page / 2
             ? (bytes + device_page - 1) / device_page * device_page
             : bytes + bookkeeping;
}

Frame FrameCopier::copy(const Frame& frame, const NvdecDevice* device) {
  const PictureFormat& format = frame.format();
  const auto* resident = std::get_if<CudaPicture>(&frame.picture);
  const std::shared_ptr<std::uint8_t> block =
      take_block(format.bytes(), resident != nullptr ? device : nullptr);
  Frame copy = frame;
  copy.owner = block;
  copy.pinned_for.reset();
  if (resident != nullptr) {
    device->copy(*resident,
                 copy.picture.emplace<CudaPicture>(CudaPicture::packed(format, {block.get()})));
  } else {
    copy_planes(std::get<HostPicture>(frame.picture),
                copy.picture.emplace<HostPicture>(HostPicture::packed(format, block.get())),
                Cores::one);
  }
  return copy;
}

std::shared_ptr<FrameCopier::BlockPool> FrameCopier::pool_for(std::size_t bytes, bool on_device) {
  const std::scoped_lock lock(mutex_);
  if (!pool_ || pool_->bytes != bytes || pool_->on_device != on_device) {
    pool_ = std::make_shared<BlockPool>();
    pool_->bytes = bytes;
    pool_->on_device = on_device;
  }
  return pool_;
}

/// Reuses or allocates a block, in host memory if `device` is null.
std::shared_ptr<std::uint8_t> FrameCopier::take_block(std::size_t bytes,
                                                      const NvdecDevice* device) {
  const std::shared_ptr<BlockPool> pool = pool_for(bytes, device != nullptr);
  std::shared_ptr<std::uint8_t> block;
  if (const std::scoped_lock lock(pool->mutex); pool->count > 0) {
    block = std::move(pool->blocks.at(--pool->count));
  }
  if (!block) {
    block = device != nullptr ? device->allocate(bytes) : allocate_on_host(bytes);
  }

  const auto give_back = [block, weak_pool = std::weak_ptr(pool)](std::uint8_t* /*start*/) {
    if (const std::shared_ptr<BlockPool> live_pool = weak_pool.lock()) {
      const std::scoped_lock lock(live_pool->mutex);
      if (live_pool->count < live_pool->blocks.size()) {
        live_pool->blocks[live_pool->count++] = block;
      }
    }
  };
  return {block.get(), give_back};
}

}  // namespace blitlens
