#include "core/backends/gl/memory.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "core/base/error.hpp"
#include "core/gl/compute.hpp"
#include "core/gl/context.hpp"

namespace blitlens::gl_compute {
namespace {

std::size_t buffer_size_for(std::size_t bytes) {
  if (const std::size_t largest = largest_buffer(); bytes > largest) {
    throw Error(
        "the picture needs a buffer of {} MiB, and this GL driver's compute shaders reach only {} "
        "MiB",
        (bytes >> 20) + 1, largest >> 20);
  }
  return bytes + line_bytes;
}

PictureFormat row_of_bytes(std::size_t bytes) {
  return {{Layout::grey}, {static_cast<int>(bytes), 1}};
}

}  // namespace

std::size_t largest_buffer() {
  return gl::largest_storage_buffer() - line_bytes;
}

DeviceMemory::DeviceMemory(std::size_t bytes) : buffer_(buffer_size_for(bytes)) {}

// Decoders read their reference frames back, so the mapping must not be write-combined.
MappedMemory::MappedMemory(std::size_t bytes)
    : buffer_(row_of_bytes(buffer_size_for(bytes)), gl::HostAccess::read_write) {}

struct FrameMemory::Buffers {
  /// Any thread may call this, but only the owner's can delete the buffer.
  void release(HostAddress start) {
    const std::scoped_lock lock(mutex);
    const auto found = by_start.find(start);
    if (std::this_thread::get_id() != owner) {
      found->second.abandon();
    }
    by_start.erase(found);
    if (by_start.empty()) {
      share_group.reset();
    }
  }

  std::mutex mutex;                                    // guards the fields below
  std::thread::id owner = std::this_thread::get_id();  // no thread, once the FrameMemory has ended
  std::map<HostAddress, MappedMemory, std::greater<>> by_start;
  std::shared_ptr<void> share_group;
};

FrameMemory::FrameMemory() : buffers_(std::make_shared<Buffers>()) {
  const auto allocate = [buffers = buffers_](std::size_t bytes) {
    MappedMemory memory(bytes);
    HostAddress start = memory.on_host();
    {
      const std::scoped_lock lock(buffers->mutex);
      buffers->by_start.emplace(start, std::move(memory));
    }
    return std::shared_ptr<std::uint8_t>(start,
                                         [buffers](HostAddress own) { buffers->release(own); });
  };
  pool_ = std::make_unique<ThreadBoundAllocator>(PinnedAllocator{Memory::gl, allocate});
}

FrameMemory::~FrameMemory() {
  pool_.reset();  // frees the buffers that no frame holds
  const std::scoped_lock lock(buffers_->mutex);
  buffers_->owner = {};
  if (!buffers_->by_start.empty()) {
    buffers_->share_group = gl::keep_share_group_alive();
  }
}

std::optional<BufferPicture> FrameMemory::find(const HostPicture& picture) const {
  const std::scoped_lock lock(buffers_->mutex);
  const auto found = buffers_->by_start.lower_bound(picture.planes[0].start);
  if (found == buffers_->by_start.end()) {
    return std::nullopt;
  }
  const MappedMemory& memory = found->second;
  BufferPicture result{picture.format};
  for (int plane = 0; plane < picture.format.pixel.plane_count(); ++plane) {
    const auto [start, pitch] = picture.planes.at(plane);
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(start) -
                               reinterpret_cast<std::uintptr_t>(memory.on_host());
    if (offset >= memory.bytes() || pitch >= memory.bytes()) {
      return std::nullopt;
    }
    result.planes.at(plane) = {memory.start() + offset, pitch};
  }
  return result;
}

}  // namespace blitlens::gl_compute
