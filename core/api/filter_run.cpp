#include "core/api/filter_run.hpp"

#include <functional>
#include <utility>

#include "core/api/misuse.hpp"

namespace blitlens::api {
namespace {

bool is_before(HostAddress a, HostAddress b) {
  return std::less()(a, b);
}

bool is_before(CudaAddress a, CudaAddress b) {
  return is_before(a.pointer, b.pointer);
}

/// Addresses in different buffers are unordered: the result is false in both directions.
bool is_before(const OpenClAddress& a, const OpenClAddress& b) {
  return a.base == b.base && a.offset < b.offset;
}

/// Whether the target's first plane may overlap the source. An exact in-place run, where each pixel
/// maps to itself, does not count.
template <class Address>
bool overlaps(const Picture<Address>& source, const Picture<Address>& target) {
  const Plane<Address>& written = target.planes[0];
  if (source.format.pixel == target.format.pixel && source.planes[0].start == written.start &&
      source.planes[0].pitch == written.pitch) {
    return false;
  }
  for (int index = 0; index < source.format.pixel.plane_count(); ++index) {
    const Plane<Address>& read = source.planes.at(index);
    if (is_before(read.start, written.row(target.format.extent(0).rows)) &&
        is_before(written.start, read.row(source.format.extent(index).rows))) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::unique_ptr<Processor> make_callers_processor(std::shared_ptr<const opencl::Device> opencl) {
  auto processor = std::make_unique<Processor>(
      DeviceChoice{.keeps_cuda_context = true, .callers_opencl = std::move(opencl)});
  processor->backends().kernel_monitor().remove_time_limit();
  return processor;
}

void enqueue(Processor& processor, AnyPicture source, const AnyPicture& target, void* stream) {
  PictureFormat& from = format_of(source);
  const PictureFormat& to = format_of(target);
  if (from.size != to.size) {
    reject("the source is {}x{}, and the target {}x{}", from.size.width, from.size.height,
           to.size.width, to.size.height);
  }
  const bool has_same_format = to == from;
  if (to.pixel.has_chroma() && to.colour.transfer == from.colour.transfer &&
      from.colour.matrix != Matrix::ictcp) {
    from.colour.transfer = Transfer::sdr;  // HDR stays HDR, even through an RGBA8 kernel
  }
  const bool overlaps_source = std::visit(
      [&]<class Kind>(const Kind& picture) { return overlaps(picture, std::get<Kind>(target)); },
      source);
  OutputSpec output{{}, to.size, target, overlaps_source};
  output.keeps_yuv = to.pixel.has_chroma() && has_same_format && !overlaps_source;
  if (!to.pixel.has_chroma() && to.pixel.depth == 8) {
    output.display.emplace();
  }
  processor.enqueue(source, output, stream);
}

}  // namespace blitlens::api
