#include "core/media/frame_copier.hpp"

#include <array>
#include <memory>
#include <mutex>

namespace blitlens {
namespace {

/// Aligned by hand: glibc cannot fit an aligned block into the hole that another of its size has
/// left, so the next file's cache would lie beside the last one's.
std::shared_ptr<std::uint8_t> allocate_on_host(std::size_t bytes) {
  constexpr std::size_t alignment = 64;
  std::size_t space = bytes + alignment;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  const auto whole = std::make_shared_for_overwrite<std::uint8_t[]>(space);
  void* start = whole.get();
  return {whole, static_cast<std::uint8_t*>(std::align(alignment, bytes, start, space))};
}

}  // namespace

/// Blocks of one size and kind that no copy uses any more.
struct FrameCopier::Spares {
  std::size_t bytes = 0;
  bool on_device = false;

  std::mutex mutex;
  std::array<std::shared_ptr<std::uint8_t>, 8> blocks;
  std::size_t count = 0;
};

std::size_t FrameCopier::footprint(const Frame& frame) {
  constexpr std::size_t bookkeeping = 1024;
  constexpr std::size_t device_page = 2 << 20;  // CUDA gives whole ones to a large request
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

std::shared_ptr<FrameCopier::Spares> FrameCopier::spares_for(std::size_t bytes, bool on_device) {
  const std::scoped_lock lock(mutex_);
  if (!spares_ || spares_->bytes != bytes || spares_->on_device != on_device) {
    spares_ = std::make_shared<Spares>();
    spares_->bytes = bytes;
    spares_->on_device = on_device;
  }
  return spares_;
}

/// On the host if `device` is null.
std::shared_ptr<std::uint8_t> FrameCopier::take_block(std::size_t bytes,
                                                      const NvdecDevice* device) {
  const std::shared_ptr<Spares> stock = spares_for(bytes, device != nullptr);
  std::shared_ptr<std::uint8_t> block;
  if (const std::scoped_lock lock(stock->mutex); stock->count > 0) {
    block = std::move(stock->blocks.at(--stock->count));
  }
  if (!block) {
    block = device != nullptr ? device->allocate(bytes) : allocate_on_host(bytes);
  }

  const auto give_back = [block, home = std::weak_ptr(stock)](std::uint8_t* /*start*/) {
    if (const std::shared_ptr<Spares> spares = home.lock()) {
      const std::scoped_lock lock(spares->mutex);
      if (spares->count < spares->blocks.size()) {
        spares->blocks[spares->count++] = block;
      }
    }
  };
  return {block.get(), give_back};
}

}  // namespace blitlens
