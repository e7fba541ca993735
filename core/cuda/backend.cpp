#include "core/cuda/backend.hpp"

#include "core/cuda/margins.hpp"
#include "core/cuda/user_module.hpp"
#include "core/filters/conversion.hpp"

namespace blitlens::cuda {
namespace {

/// Over once the stream has done all that it holds now.
class StreamRun final : public KernelRun {
 public:
  explicit StreamRun(const Stream& stream) { end_.set(stream); }

  bool is_over() const override { return end_.is_passed(); }

 private:
  StreamMilestone end_;
};

}  // namespace

template <class Table>
const Table* Backend::resident(const std::shared_ptr<const void>& owner,
                               std::span<const Table> tables) {
  if (!owner) {
    return nullptr;
  }
  const DeviceMemory& copy = tables_.of(owner, [&] {
    DeviceMemory uploaded(tables.size_bytes());
    check(cudaMemcpyAsync(uploaded.start().pointer, tables.data(), tables.size_bytes(),
                          cudaMemcpyHostToDevice, stream_.get()),
          "cudaMemcpyAsync");
    return uploaded;
  });
  return reinterpret_cast<const Table*>(copy.start().pointer);
}

DeviceSteps Backend::resident(const Recolouring<Rgba>& recolouring) {
  const std::span steps = recolouring.filters.steps();
  return {resident(recolouring.filters.shared_steps(), steps), static_cast<int>(steps.size()),
          recolouring.memory.plane, recolouring.remembers};
}

void Backend::convert(const CudaPicture& source, const Recolouring<Rgba>& recolouring,
                      const Target& target) {
  if (source.format.pixel.layout == Layout::rgba) {
    apply(recolouring, {source.planes[0], source.format.size}, target);
    return;
  }
  const SharedToneMap map = tone_map_for(source.format.colour);
  launch::convert(source, conversion_for(source.format),
                  resident(map, std::span(map.get(), map ? 1 : 0)), resident(recolouring), target,
                  stream_.get());
  check_launch("the convert kernel");
}

void Backend::apply(const Recolouring<Rgba>& recolouring, const DeviceRgba& source,
                    const Target& target) {
  launch::recolour(source, resident(recolouring), target, stream_.get());
  check_launch("the per-pixel kernel");
}

void Backend::apply(const ops::Gaussian& gaussian, const DeviceRgba& source, const Target& target) {
  launch::blur(source, gaussian.size, gaussian.taps, target, stream_.get());
  check_launch("the gaussian kernel");
}

void Backend::apply(const ops::Box& box, const DeviceRgba& source, const Target& target) {
  launch::box(source, box.size, target, stream_.get());
  check_launch("the box kernel");
}

void Backend::apply(const ops::Sharpen& sharpen, const DeviceRgba& source, const Target& target) {
  launch::edges(source, kernels::sharpened_edges, sharpen.amount, target, stream_.get());
  check_launch("the sharpen kernel");
}

void Backend::apply(const ops::Sobel& sobel, const DeviceRgba& source, const Target& target) {
  launch::edges(source, kernels::sobel_edges, sobel.gain, target, stream_.get());
  check_launch("the sobel kernel");
}

void Backend::apply(const ops::Median& median, const DeviceRgba& source, const Target& target) {
  launch::median(source, median.size, target, stream_.get());
  check_launch("the median kernel");
}

void Backend::apply(const ops::Bilateral& bilateral, const DeviceRgba& source,
                    const Target& target) {
  launch::bilateral(source, bilateral.constants(), target, stream_.get());
  check_launch("the bilateral kernel");
}

void Backend::apply(const ops::Morphology& morphology, const DeviceRgba& source,
                    const Target& target) {
  launch::morph(source, morphology.size, morphology.erodes, target, stream_.get());
  check_launch("the morphology kernel");
}

void Backend::apply(const ops::Formula& formula, const DeviceRgba& source, const Target& target) {
  launch::formula(source, formula.number, formula.values, target, stream_.get());
  check_launch("the formula kernel");
}

void Backend::resample(const Resampling& resampling, const DeviceRgba& source,
                       const DeviceRgba& target) {
  launch::resample(source, resampling.layout(),
                   resident(resampling.shared_taps(), resampling.taps()), target, stream_.get());
  check_launch("the resampling kernel");
}

void Backend::to_yuv(const DeviceRgba& source, const CudaPicture& target) {
  launch::to_yuv(source, yuv_conversion_for(source.size, target.format), target, stream_.get());
  check_launch("the YUV kernel");
}

std::unique_ptr<KernelRun> Backend::run(const ops::UserKernel& kernel, FrameNumber number,
                                        const KernelImages& images) {
  const auto& module = dynamic_cast<const UserModule&>(*kernel.build);
  const PaddedLayout layout(images.size);
  const CudaAddress source = padded_memory(images.source, layout);
  const CudaAddress target = padded_memory(images.target, layout);
  const auto guard = [&](kernels::MarginStep step) {
    launch::margins(step, layout.margins(), layout.margin_groups(), source, target,
                    module.outside_flag(), stream_.get());
    check_launch("the margins kernel");
  };
  guard(kernels::fill_margins);
  module.launch(layout.picture_in(source), layout.picture_in(target), number, kernel.arguments,
                stream_.get());
  guard(kernels::check_margins);
  return std::make_unique<StreamRun>(stream_);
}

CudaAddress Backend::padded_memory(std::size_t index, const PaddedLayout& layout) {
  return padded_.at(index).reserve(layout.bytes()).start();
}

DeviceRgba Backend::padded_scratch(std::size_t index, Size size) {
  const PaddedLayout layout(size);
  return layout.picture_in(padded_memory(index, layout));
}

DeviceRgba Backend::scratch(std::size_t index, Size size) {
  return scratch_.at(index).image(size);
}

void Backend::drain() const {
  for (const Stream* stream : {&upload_stream_, &stream_, &download_stream_}) {
    static_cast<void>(cudaStreamSynchronize(stream->get()));
  }
}

}  // namespace blitlens::cuda
