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

/// Whether the target gets the picture as it is shown, in sRGB, and not the source's own values.
/// 16-bit and float images always get the values.
bool gets_shown_picture(const PictureFormat& source, const PictureFormat& target) {
  const Colour& from = source.colour;
  const Colour& to = target.colour;
  const bool is_deep_image = !target.pixel.has_chroma() && target.pixel.depth > 8;
  return !is_deep_image && to.transfer == Transfer::sdr &&
         (from.transfer != to.transfer || from.primaries != to.primaries ||
          from.icc_profile != to.icc_profile);
}

/// Throws for YUV that is tagged as HDR or linear, unless the source's values are of that kind. An
/// image that is tagged as SDR, which is the default, is taken to hold the target's kind.
void check_transfer(const PictureFormat& source, const PictureFormat& target) {
  const Transfer from = source.colour.transfer;
  const Transfer to = target.colour.transfer;
  if (target.pixel.has_chroma() && to != Transfer::sdr && to != from &&
      (source.pixel.has_chroma() || from != Transfer::sdr)) {
    reject("the source's transfer function is {}, and cannot be converted to the target's {}",
           name(from), name(to));
  }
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
  check_same_size(from.size, to.size);
  check_transfer(from, to);
  const bool overlaps_source = std::visit(
      [&]<class Kind>(const Kind& picture) { return overlaps(picture, std::get<Kind>(target)); },
      source);
  OutputSpec output{{}, to.size, target, overlaps_source};
  output.keeps_yuv = to.pixel.has_chroma() && to == from && !overlaps_source;
  if (gets_shown_picture(from, to)) {
    output.display.emplace();
  } else if (processor.result_format(from).colour.transfer != from.colour.transfer &&
             from.colour.matrix != Matrix::ictcp) {
    from.colour.transfer = Transfer::sdr;  // keeps an RGBA8 kernel's input from being tone-mapped
  }
  processor.enqueue(source, output, stream);
}

}  // namespace blitlens::api
