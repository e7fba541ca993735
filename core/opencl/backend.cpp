#include "core/opencl/backend.hpp"

#include "core/filters/conversion.hpp"

namespace blitlens::opencl {
namespace {

Size quads_in(Size size) {
  return {divide_up(size.width, kernels::quad_width), size.height};
}

Size runs_in(Size size) {
  return {size.width, divide_up(size.height, kernels::blur_run)};
}

template <class Table>
cl::Buffer constant_buffer(const Device& device, Table table) {
  constexpr cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
  return make<cl::Buffer>("clCreateBuffer", device.context(), flags, sizeof table,
                          static_cast<void*>(&table));
}

}  // namespace

void Backend::launch(std::string_view kernel, Size items, const Target& target,
                     const auto&... arguments) {
  const auto writes = std::holds_alternative<ImageRgba>(target) ? Program::Writes::images
                                                                : Program::Writes::buffers;
  Program& program = programs_.try_emplace(writes, device_, writes).first->second;
  std::visit(
      [&](const auto& output) {
        program.launch(kernel_queue_, kernel, items, output, arguments...);
      },
      target);
}

void Backend::convert(const DevicePicture& source, const Target& target) {
  const Size quads = quads_in(source.format.size);
  if (source.format.pixel.layout == Layout::rgba) {
    launch("copy", quads, target, source.planes[0]);
    return;
  }
  const auto [y, u, v, alpha] = source.components();
  launch("convert", quads, target, y, u, v, alpha, conversion_for(source.format),
         resident(tone_map_for(source.format.colour)));
}

void Backend::apply(const ops::Gaussian& gaussian, const DeviceRgba& source, const Target& target) {
  cl_mem weights = weights_of(gaussian);
  const DeviceRgba half = half_blurred_.image(source.size.transposed(), device_);
  launch("blur_and_transpose", runs_in(source.size), half, source.plane, weights);
  launch("blur_and_transpose", runs_in(half.size), target, half.plane, weights);
}

void Backend::apply(const ops::Sobel& sobel, const DeviceRgba& source, const Target& target) {
  launch("sobel", quads_in(source.size), target, source.plane, sobel.gain);
}

void Backend::apply(const ops::Grayscale& /*grayscale*/, const DeviceRgba& source,
                    const Target& target) {
  launch("grayscale", quads_in(source.size), target, source.plane);
}

void Backend::apply(const ops::Invert& /*invert*/, const DeviceRgba& source, const Target& target) {
  launch("invert", quads_in(source.size), target, source.plane);
}

DeviceRgba Backend::scratch(std::size_t index, Size size) {
  return scratch_.at(index).image(size, device_);
}

void Backend::drain() const {
  for (const Queue* queue : {&upload_queue_, &kernel_queue_, &download_queue_}) {
    queue->get().finish();
  }
}

cl_mem Backend::weights_of(const ops::Gaussian& gaussian) {
  const std::pair key{gaussian.size, gaussian.sigma};
  if (!weights_.contains(key)) {
    // A dragged slider leaves a trail. Queued kernels keep their own buffers alive.
    constexpr std::size_t most_kept = 64;
    if (weights_.size() == most_kept) {
      weights_.clear();
    }
    weights_[key] = constant_buffer(device_, gaussian.weights);
  }
  return weights_[key]();
}

cl_mem Backend::resident(const SharedToneMap& map) {
  if (map && map != tone_map_) {
    resident_tone_map_ = constant_buffer(device_, *map);
    tone_map_ = map;
  }
  return map ? resident_tone_map_() : nullptr;
}

Backend::Counter::Counter(Backend& backend)
    : backend_(&backend),
      bins_(backend.device(), sizeof(Histogram)),
      fetched_(backend.download_queue().get(), sizeof(Histogram)) {}

void Backend::Counter::count(const DeviceRgba& before, const DeviceRgba& after,
                             const Target& target) {
  backend_->kernel_queue().enqueue("clEnqueueFillBuffer", [&](const auto& commands, auto* event) {
    return commands.enqueueFillBuffer(bins_.buffer(), cl_uint{0}, 0, sizeof(Histogram), nullptr,
                                      event);
  });
  const Size items{quads_in(after.size).width, divide_up(after.size.height, kernels::counted_rows)};
  backend_->launch("count_and_copy", items, target, before.plane, after.plane,
                   bins_.buffer().get());
}

void Backend::Counter::fetch(Recorder& recorder) {
  Queue& queue = backend_->kernel_queue();
  queue.time(Stage::copy("counts", Memory::opencl, Memory::pinned, sizeof(Histogram)), recorder,
             [&] {
               queue.enqueue("clEnqueueReadBuffer", [&](const auto& commands, cl::Event* event) {
                 return commands.enqueueReadBuffer(bins_.buffer(), CL_FALSE, 0, sizeof(Histogram),
                                                   fetched_.start(), nullptr, event);
               });
             });
}

Histogram Backend::Counter::histogram() const {
  return *reinterpret_cast<const Histogram*>(fetched_.start());
}

}  // namespace blitlens::opencl
