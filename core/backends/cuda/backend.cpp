#include "core/backends/cuda/backend.hpp"

#include "core/backends/cuda/user_kernels/margins.hpp"
#include "core/backends/cuda/user_kernels/user_module.hpp"
#include "core/filters/conversion.hpp"

namespace blitlens::cuda {
namespace {

/// A kernel run that ends when the stream has finished the work queued before construction.
class StreamRun final : public KernelRun {
 public:
  explicit StreamRun(const Stream& stream) { end_.set(stream); }

  bool is_over() const override { return end_.is_signalled(); }

 private:
  StreamFence end_;
};

}  // namespace

template <class Table>
const Table* Backend::on_device(const std::shared_ptr<const void>& owner,
                                std::span<const Table> tables, Stream& stream) {
  if (!owner) {
    return nullptr;
  }
  const DeviceMemory& copy = tables_.of(owner, [&] {
    DeviceMemory uploaded(tables.size_bytes());
    check(cudaMemcpyAsync(uploaded.start().pointer, tables.data(), tables.size_bytes(),
                          cudaMemcpyHostToDevice, stream.get()),
          "cudaMemcpyAsync");
    return uploaded;
  });
  return reinterpret_cast<const Table*>(copy.start().pointer);
}

DeviceSteps Backend::on_device(const PointOpArgs<Pixels>& point_args, Stream& stream) {
  const std::span steps = point_args.filters.steps();
  return {on_device(point_args.filters.shared_steps(), steps, stream),
          static_cast<int>(steps.size()), point_args.history.plane, point_args.history_valid};
}

void Backend::launch(const FloatCall& call, const Operands& operands, const Target& target,
                     Stream& stream, unsigned* results) {
  const CudaPicture* planes = operands.planes;
  launch::float_kernel(
      {call.kernel, call.arguments, call.items, call.groups, operands.source.plane,
       operands.other.plane, operands.next.plane,
       planes != nullptr ? planes->components() : CudaPicture{}.planes,
       reinterpret_cast<const float*>(on_device(call.table_owner, call.table, stream)), results},
      target, stream.get());
  check_launch("a float kernel");
}

void Backend::convert(const CudaPicture& source, const PointOpArgs<Pixels>& point_args,
                      const Target& target, Stream& stream) {
  if (source.format.pixel.layout == Layout::rgba) {
    apply(point_args, {source.planes[0], source.format.size}, target, stream);
    return;
  }
  if (source.format.pixel.is_packed()) {
    launch::from_packed(source, packing_of(source.format.pixel), on_device(point_args, stream),
                        target, stream.get());
    check_launch("the unpacking kernel");
    return;
  }
  launch::convert(source, conversion_for(source.format), on_device(point_args, stream), target,
                  stream.get());
  check_launch("the convert kernel");
}

void Backend::apply(const PointOpArgs<Pixels>& point_args, const DevicePixels& source,
                    const Target& target, Stream& stream) {
  launch::point_op(source, on_device(point_args, stream), target, stream.get());
  check_launch("the per-pixel kernel");
}

void Backend::apply(const ops::Gaussian& gaussian, const DevicePixels& source, const Target& target,
                    Stream& stream) {
  launch::blur(source, gaussian.size, gaussian.taps, target, stream.get());
  check_launch("the gaussian kernel");
}

void Backend::apply(const ops::Box& box, const DevicePixels& source, const Target& target,
                    Stream& stream) {
  launch::box(source, box.size, target, stream.get());
  check_launch("the box kernel");
}

void Backend::apply(const ops::Sharpen& sharpen, const DevicePixels& source, const Target& target,
                    Stream& stream) {
  launch::edges(source, kernels::sharpened_edges, sharpen.amount, target, stream.get());
  check_launch("the sharpen kernel");
}

void Backend::apply(const ops::Sobel& sobel, const DevicePixels& source, const Target& target,
                    Stream& stream) {
  launch::edges(source, kernels::sobel_edges, sobel.gain, target, stream.get());
  check_launch("the sobel kernel");
}

void Backend::apply(const ops::Median& median, const DevicePixels& source, const Target& target,
                    Stream& stream) {
  launch::median(source, median.size, target, stream.get());
  check_launch("the median kernel");
}

void Backend::apply(const ops::Bilateral& bilateral, const DevicePixels& source,
                    const Target& target, Stream& stream) {
  launch::bilateral(source, bilateral.constants(), target, stream.get());
  check_launch("the bilateral kernel");
}

void Backend::apply(const ops::Morphology& morphology, const DevicePixels& source,
                    const Target& target, Stream& stream) {
  launch::morph(source, morphology.size, morphology.erodes, target, stream.get());
  check_launch("the morphology kernel");
}

void Backend::apply(const ops::StencilKernel& stencil, const DevicePixels& source,
                    const Target& target, Stream& stream) {
  launch::stencil(source, stencil.number, stencil.values, target, stream.get());
  check_launch("the stencil kernel");
}

void Backend::to_packed(const DevicePixels& source, const CudaPicture& target, Stream& stream) {
  launch::to_packed(source, packing_of(target.format.pixel), target, stream.get());
  check_launch("the packing kernel");
}

std::unique_ptr<KernelRun> Backend::run(const ops::UserKernel& kernel, FrameNumber number,
                                        const KernelImages& images, Stream& stream) {
  const auto& module = dynamic_cast<const UserModule&>(*kernel.build);
  const PaddedLayout layout(images.format);
  const CudaAddress source = padded_memory(images.source, layout);
  const CudaAddress target = padded_memory(images.target, layout);
  const auto guard = [&](kernels::MarginStep step) {
    launch::margins(step, layout.margins(), layout.margin_groups(), source, target,
                    module.outside_flag(), stream.get());
    check_launch("the margins kernel");
  };
  guard(kernels::fill_margins);
  module.launch(layout.picture_in(source), layout.picture_in(target), number, kernel.arguments,
                stream.get());
  guard(kernels::check_margins);
  return std::make_unique<StreamRun>(stream);
}

CudaAddress Backend::padded_memory(std::size_t index, const PaddedLayout& layout) {
  return padded_.at(index).reserve(layout.bytes()).start();
}

DevicePixels Backend::padded_scratch(std::size_t index, const PictureFormat& format) {
  const PaddedLayout layout(format);
  return layout.picture_in(padded_memory(index, layout));
}

DevicePixels Backend::scratch(std::size_t index, const PictureFormat& format) {
  return scratch_.at(index).image(format);
}

CudaPicture Backend::scratch_picture(const PictureFormat& format) {
  return CudaPicture::packed(format, scratch_picture_.reserve(format.bytes()).start());
}

void Backend::drain() const {
  for (const Stream* stream : {&upload_stream_, &stream_, &download_stream_}) {
    static_cast<void>(cudaStreamSynchronize(stream->get()));
  }
}

}  // namespace blitlens::cuda
