#include "core/cuda/backend.hpp"

#include "core/filters/conversion.hpp"

namespace blitlens::cuda {

void Backend::convert(const CudaPicture& source, const Target& target) {
  if (source.format.pixel.layout == Layout::rgba) {
    check(launch::copy({source.planes[0], source.format.size}, target, stream_.get()),
          "the copy kernel");
    return;
  }
  check(launch::convert(source, conversion_for(source.format),
                        resident(tone_map_for(source.format.colour)), target, stream_.get()),
        "the convert kernel");
}

void Backend::apply(const ops::Gaussian& gaussian, const DeviceRgba& source, const Target& target) {
  const DeviceRgba half = half_blurred_.image(source.size.transposed());
  check(launch::blur_and_transpose(source, gaussian.weights, half, stream_.get()),
        "the gaussian kernel");
  check(launch::blur_and_transpose(half, gaussian.weights, target, stream_.get()),
        "the gaussian kernel");
}

void Backend::apply(const ops::Sobel& sobel, const DeviceRgba& source, const Target& target) {
  check(launch::sobel(source, sobel.gain, target, stream_.get()), "the sobel kernel");
}

void Backend::apply(const ops::Grayscale& /*grayscale*/, const DeviceRgba& source,
                    const Target& target) {
  check(launch::grayscale(source, target, stream_.get()), "the grayscale kernel");
}

void Backend::apply(const ops::Invert& /*invert*/, const DeviceRgba& source, const Target& target) {
  check(launch::invert(source, target, stream_.get()), "the invert kernel");
}

DeviceRgba Backend::scratch(std::size_t index, Size size) {
  return scratch_.at(index).image(size);
}

const kernels::ToneMap* Backend::resident(const SharedToneMap& map) {
  if (!map) {
    return nullptr;
  }
  void* start = resident_tone_map_.reserve(sizeof *map).start().pointer;
  if (map != tone_map_) {
    check(cudaMemcpyAsync(start, map.get(), sizeof *map, cudaMemcpyHostToDevice, stream_.get()),
          "cudaMemcpyAsync");
    tone_map_ = map;
  }
  return static_cast<const kernels::ToneMap*>(start);
}

void Backend::drain() const {
  for (const Stream* stream : {&upload_stream_, &stream_, &download_stream_}) {
    static_cast<void>(cudaStreamSynchronize(stream->get()));
  }
}

}  // namespace blitlens::cuda
