#include "core/backends/opencl/runtime/plane_copy.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <vector>

namespace blitlens::opencl {
namespace {

using Triple = std::array<std::size_t, 3>;

/// The rows that one command copies.
struct Band {
  std::size_t first = 0;
  PlaneExtent extent;

  Triple region() const { return {extent.row_bytes, extent.rows, 1}; }
};

cl::Buffer buffer_of(const Plane<Address>& plane) {
  return cl::Buffer(std::get<cl_mem>(plane.start.base), true);
}

/// A band of a plane, as the clEnqueue*Rect calls take it.
struct BufferRows {
  BufferRows(const Plane<Address>& plane, const Band& band)
      : buffer(buffer_of(plane)),
        pitch(band.extent.rows > 1 ? plane.pitch : band.extent.row_bytes) {
    const std::size_t start = plane.row(band.first).offset;
    origin = {start % pitch, start / pitch, 0};
  }

  cl::Buffer buffer;
  std::size_t pitch;
  Triple origin{};
};

/// Splits a copy into bands of rows. NVIDIA's driver requires the buffer to have room for the last
/// row's padding. If there is no room, the last row gets its own band.
std::vector<Band> bands_of(std::initializer_list<Plane<Address>> planes, PlaneExtent extent) {
  const auto lacks_room = [&](const Plane<Address>& plane) {
    const std::size_t padded_end = ((plane.start.offset / plane.pitch) + extent.rows) * plane.pitch;
    return padded_end > buffer_of(plane).getInfo<CL_MEM_SIZE>();
  };
  if (extent.rows > 1 && std::ranges::any_of(planes, lacks_room)) {
    return {{0, {extent.row_bytes, extent.rows - 1}}, {extent.rows - 1, {extent.row_bytes, 1}}};
  }
  return {{0, extent}};
}

}  // namespace

void copy_plane(const Plane<HostAddress>& source, const Plane<Address>& target, PlaneExtent extent,
                Queue& queue, cl_bool blocking) {
  for (const Band& band : bands_of({target}, extent)) {
    const BufferRows to(target, band);
    queue.enqueue("clEnqueueWriteBufferRect", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueWriteBufferRect(to.buffer, blocking, to.origin, Triple{},
                                             band.region(), to.pitch, 0, source.pitch, 0,
                                             source.row(band.first), nullptr, event);
    });
  }
}

void copy_plane(const Plane<Address>& source, const Plane<HostAddress>& target, PlaneExtent extent,
                Queue& queue) {
  for (const Band& band : bands_of({source}, extent)) {
    const BufferRows from(source, band);
    queue.enqueue("clEnqueueReadBufferRect", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueReadBufferRect(from.buffer, CL_FALSE, from.origin, Triple{},
                                            band.region(), from.pitch, 0, target.pitch, 0,
                                            target.row(band.first), nullptr, event);
    });
  }
}

void copy_plane(const Plane<Address>& source, const Plane<Address>& target, PlaneExtent extent,
                Queue& queue) {
  for (const Band& band : bands_of({source, target}, extent)) {
    const BufferRows from(source, band);
    const BufferRows to(target, band);
    queue.enqueue("clEnqueueCopyBufferRect", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueCopyBufferRect(from.buffer, to.buffer, from.origin, to.origin,
                                            band.region(), from.pitch, 0, to.pitch, 0, nullptr,
                                            event);
    });
  }
}

}  // namespace blitlens::opencl
