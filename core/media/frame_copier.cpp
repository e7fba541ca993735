#include "core/media/frame_copier.hpp"

#include <array>
#include <mutex>

#include "core/media/ffmpeg.hpp"

namespace blitlens {

/// Blocks of one size and kind that no copy uses any more.
struct FrameCopier::Spares {
  std::size_t bytes = 0;
  bool on_device = false;

  std::mutex mutex;
  std::array<std::shared_ptr<std::uint8_t>, 4> blocks;
  std::size_t count = 0;
};

FrameCopier::FrameCopier(std::shared_ptr<const NvdecDevice> device) : device_(std::move(device)) {}

std::size_t FrameCopier::footprint(const Frame& frame) {
  constexpr std::size_t bookkeeping = 1024;
  constexpr std::size_t device_page = 2 << 20;  // CUDA gives whole ones to a large request
  const std::size_t bytes = frame.format().bytes();
  return frame.memory() == Memory::cuda && bytes > device_page / 2
             ? (bytes + device_page - 1) / device_page * device_page
             : bytes + bookkeeping;
}

Frame FrameCopier::copy(const Frame& frame) {
  const PictureFormat& format = frame.format();
  const auto* resident = std::get_if<CudaPicture>(&frame.picture);
  const std::shared_ptr<std::uint8_t> block = take_block(format.bytes(), resident != nullptr);
  Frame copy{.owner = block, .presentation = frame.presentation, .coding = frame.coding};
  copy.is_from_cache = true;
  if (resident != nullptr) {
    device_->copy(*resident,
                  copy.picture.emplace<CudaPicture>(CudaPicture::packed(format, {block.get()})));
  } else {
    copy_planes(std::get<HostPicture>(frame.picture),
                copy.picture.emplace<HostPicture>(HostPicture::packed(format, block.get())),
                Cores::one);
  }
  return copy;
}

std::shared_ptr<std::uint8_t> FrameCopier::take_block(std::size_t bytes, bool on_device) {
  if (!spares_ || spares_->bytes != bytes || spares_->on_device != on_device) {
    spares_ = std::make_shared<Spares>();
    spares_->bytes = bytes;
    spares_->on_device = on_device;
  }
  std::shared_ptr<std::uint8_t> block;
  if (const std::scoped_lock lock(spares_->mutex); spares_->count > 0) {
    block = std::move(spares_->blocks.at(--spares_->count));
  }
  if (!block && on_device) {
    block = device_->allocate(bytes);
  } else if (!block) {
    block.reset(static_cast<std::uint8_t*>(ffmpeg::allocated(av_malloc(bytes))), av_free);
  }

  const auto give_back = [block, home = std::weak_ptr(spares_)](std::uint8_t* /*start*/) {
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
