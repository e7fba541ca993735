#include "core/source/frame_copier.hpp"

#include <memory>

#include "core/image/frame_pictures.hpp"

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

std::size_t footprint_of_picture(const Frame& frame) {
  constexpr std::size_t bookkeeping = 1024;
  constexpr std::size_t device_page = 2 << 20;  // CUDA rounds large allocations up to pages
  const std::size_t bytes = frame.format().bytes();
  return frame.memory() == Memory::cuda && bytes > device_page / 2
             ? (bytes + device_page - 1) / device_page * device_page
             : bytes + bookkeeping;
}

}  // namespace

std::size_t FrameCopier::footprint(const Frame& frame) {
  std::size_t bytes = 0;
  for (const Frame* picture : pictures_of(frame)) {
    bytes += picture != nullptr ? footprint_of_picture(*picture) : 0;
  }
  return bytes;
}

Frame FrameCopier::copy(const Frame& frame, const NvdecDevice* device) {
  const PictureFormat& format = frame.format();
  const auto* resident = std::get_if<CudaPicture>(&frame.picture);
  const std::size_t bytes = format.bytes();
  const auto block = std::static_pointer_cast<std::uint8_t>(pool_.take(
      bytes, static_cast<std::uint64_t>(frame.memory() == Memory::cuda),
      [&] { return resident != nullptr ? device->allocate(bytes) : allocate_on_host(bytes); }));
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

}  // namespace blitlens
