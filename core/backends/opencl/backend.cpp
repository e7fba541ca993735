#include "core/backends/opencl/backend.hpp"

#include <algorithm>
#include <vector>

#include "core/backends/opencl/user_kernels/user_program.hpp"
#include "core/filters/conversion.hpp"
#include "core/filters/shapes.hpp"
#include "embedded/opencl_kernels.hpp"
#include "embedded/opencl_margins.hpp"

namespace blitlens::opencl {
namespace {

cl::Program build_embedded(const Device& device, const char* kernel, const std::string& text,
                           const std::string& options) {
  auto built = build_program(device.context(), device.get(), text, options);
  if (auto* log = std::get_if<std::string>(&built)) {
    std::ranges::replace(*log, '\n', ' ');
    throw Error("the OpenCL compiler rejected the {} kernel: {}", kernel, *log);
  }
  return std::get<cl::Program>(built);
}

Program build_kernel(const Device& device, const char* kernel, int variant, kernels::Shape shape,
                     bool writes_image) {
  const int capability = device.nvidia_compute_capability();
  std::string options = fmt::format("-DBUILDS_{} -DVARIANT={} -DNVIDIA_SM={}{}", kernel, variant,
                                    capability, writes_image ? " -DTARGET_IS_IMAGE" : "");
  if (capability > 0) {
    // Cap the registers per thread so that `shape.resident_groups` groups fit on a multiprocessor.
    // Registers are allocated in multiples of eight.
    const int registers = 65536 / (kernels::group_items * shape.resident_groups) / 8 * 8;
    options += fmt::format(" -cl-nv-maxrregcount={}", registers);
  }
  return {build_embedded(device, kernel, embedded::opencl_kernels, options),
          kernel,
          {kernels::group_width, kernels::group_height}};
}

struct ChosenDevice {
  explicit ChosenDevice(Backends& backends)
      : device(backends.devices().callers_opencl ? *backends.devices().callers_opencl
                                                 : Device(backends.devices().opencl)) {}

  Device device;
};

}  // namespace

const Device& chosen_device(Backends& backends) {
  return backends.get<ChosenDevice>().device;
}

Device device_without_gl(Backends& backends) {
  const Device& device = chosen_device(backends);
  return device.shares_gl() && !backends.devices().callers_opencl ? device.in_new_context()
                                                                  : device;
}

Backend::Backend(Backends& backends) : device_(device_without_gl(backends)) {}

Program& Backend::program(const char* kernel, int variant, kernels::Shape shape,
                          bool writes_image) {
  auto found = programs_.find({kernel, variant, writes_image});
  if (found == programs_.end()) {
    found = programs_
                .try_emplace({kernel, variant, writes_image},
                             build_kernel(device_, kernel, variant, shape, writes_image))
                .first;
  }
  return found->second;
}

void Backend::launch(Queue& queue, const char* kernel, int variant, kernels::Shape shape,
                     const Target& target, const auto&... arguments) {
  Program& built = program(kernel, variant, shape, std::holds_alternative<ImageRgba>(target));
  std::visit(
      [&](const auto& output) {
        built.launch(queue, kernels::groups_for(output.size, shape.tile), output, arguments...);
      },
      target);
}

void Backend::launch_with_point_op(Queue& queue, const char* kernel, int variant,
                                   kernels::Shape shape, const PointOpArgs<Rgba>& point_args,
                                   const Target& target, const auto&... arguments) {
  const std::span steps = point_args.filters.steps();
  launch(queue, kernel, variant, shape, target, arguments...,
         on_device(point_args.filters.shared_steps(), std::as_bytes(steps)),
         static_cast<cl_int>(steps.size()), point_args.history.plane,
         static_cast<cl_int>(point_args.history_valid));
}

void Backend::convert(const DevicePicture& source, const PointOpArgs<Rgba>& point_args,
                      const Target& target, Queue& queue) {
  if (source.format.pixel.layout == Layout::rgba) {
    apply(point_args, {source.planes[0], source.format.size}, target, queue);
    return;
  }
  if (source.format.pixel.is_packed()) {
    launch_with_point_op(queue, "from_packed", 0, kernels::point_op_shape, point_args, target,
                         source.planes[0], packing_of(source.format.pixel));
    return;
  }
  const auto [y, u, v, alpha] = source.components();
  const kernels::Conversion conversion = conversion_for(source.format);
  const SharedToneMap map = tone_map_for(source.format.colour);
  const int variant = kernels::variant_for(conversion, map != nullptr);
  launch_with_point_op(queue, "convert", variant, kernels::convert_shape(variant), point_args,
                       target, y, u, v, alpha, conversion,
                       on_device(map, std::as_bytes(std::span(map.get(), map ? 1 : 0))));
}

void Backend::apply(const PointOpArgs<Rgba>& point_args, const DeviceRgba& source,
                    const Target& target, Queue& queue) {
  launch_with_point_op(queue, "point_op", 0, kernels::point_op_shape, point_args, target,
                       source.plane);
}

void Backend::apply(const ops::Gaussian& gaussian, const DeviceRgba& source, const Target& target,
                    Queue& queue) {
  const int radius = kernels::blur_radius_for(gaussian.size);
  launch(queue, "blur", radius, kernels::blur_shape(radius), target, source.plane, gaussian.taps);
}

void Backend::apply(const ops::Box& box, const DeviceRgba& source, const Target& target,
                    Queue& queue) {
  const int radius = box.size / 2;
  launch(queue, "box", radius, kernels::square_shape(radius), target, source.plane);
}

void Backend::apply(const ops::Sharpen& sharpen, const DeviceRgba& source, const Target& target,
                    Queue& queue) {
  launch(queue, "edges", kernels::sharpened_edges, kernels::edges_shape, target, source.plane,
         sharpen.amount);
}

void Backend::apply(const ops::Sobel& sobel, const DeviceRgba& source, const Target& target,
                    Queue& queue) {
  launch(queue, "edges", kernels::sobel_edges, kernels::edges_shape, target, source.plane,
         sobel.gain);
}

void Backend::apply(const ops::Median& median, const DeviceRgba& source, const Target& target,
                    Queue& queue) {
  const int radius = median.size / 2;
  launch(queue, "median", radius, kernels::median_shape(radius), target, source.plane);
}

void Backend::apply(const ops::Bilateral& bilateral, const DeviceRgba& source, const Target& target,
                    Queue& queue) {
  launch(queue, "bilateral", 0, kernels::bilateral_shape, target, source.plane,
         bilateral.constants());
}

void Backend::apply(const ops::Morphology& morphology, const DeviceRgba& source,
                    const Target& target, Queue& queue) {
  const int radius = morphology.size / 2;
  launch(queue, "morph", radius, kernels::square_shape(radius), target, source.plane,
         morphology.erodes ? ~0U : 0U);
}

void Backend::apply(const ops::StencilKernel& stencil, const DeviceRgba& source,
                    const Target& target, Queue& queue) {
  launch(queue, "stencil", stencil.number, kernels::stencil_shape, target, source.plane,
         stencil.values);
}

void Backend::resample(const Resampling& resampling, const DeviceRgba& source,
                       const DeviceRgba& target, Queue& queue) {
  launch(queue, "resample", 0, kernels::resample_shape, target, source.plane, resampling.layout(),
         on_device(resampling.shared_taps(), std::as_bytes(resampling.taps())));
}

void Backend::to_yuv(const DeviceRgba& source, const DevicePicture& target, Queue& queue) {
  constexpr kernels::Shape shape = kernels::to_yuv_shape;
  const kernels::YuvConversion conversion = yuv_conversion_for(source.size, target.format);
  const auto [y, u, v, alpha] = target.components();
  program("to_yuv", 0, shape, false)
      .launch(queue, kernels::groups_for(target.format.chroma_size(), shape.tile), source, y, u, v,
              conversion);
}

void Backend::to_packed(const DeviceRgba& source, const DevicePicture& target, Queue& queue) {
  constexpr kernels::Shape shape = kernels::to_packed_shape;
  program("to_packed", 0, shape, false)
      .launch(queue, kernels::groups_for(source.size, shape.tile), source, target.planes[0],
              packing_of(target.format.pixel));
}

std::unique_ptr<KernelRun> Backend::run(const ops::UserKernel& kernel, FrameNumber number,
                                        const KernelImages& images, Queue& queue) {
  auto& user_program = dynamic_cast<UserProgram&>(*kernel.build);
  OutsideFlag& flag = user_program.outside_flag(device_, download_queue_);
  const PaddedImage& source = padded_.at(images.source);
  PaddedImage& target = padded_.at(images.target);
  target.resize(device_, images.size);
  const PaddedLayout layout(images.size);
  const auto guard = [&](kernels::MarginStep step) {
    margins_program().launch(queue, {layout.margin_groups(), 1}, static_cast<cl_int>(step),
                             layout.margins(), source.whole(), target.whole(), flag.buffer());
  };

  guard(kernels::fill_margins);
  user_program.launch(device_, queue, source.picture_sub_buffer(), target.picture_sub_buffer(),
                      number, kernel.arguments);
  // Only a CPU device's driver reliably reports when a kernel starts running.
  const cl::Event launched = user_program.can_be_stopped() ? queue.flush() : cl::Event();
  guard(kernels::check_margins);
  return std::make_unique<QueueRun>(launched, flag.fetch(queue));
}

Program& Backend::margins_program() {
  if (!margins_program_) {
    margins_program_.emplace(
        build_embedded(device_, "margins", embedded::opencl_margins, "-DNVIDIA_SM=0"), "margins",
        Size{kernels::margin_group_items, 1});
  }
  return *margins_program_;
}

DeviceRgba Backend::padded_scratch(std::size_t index, Size size) {
  padded_.at(index).resize(device_, size);
  return padded_.at(index).picture();
}

DeviceRgba Backend::scratch(std::size_t index, Size size) {
  return scratch_.at(index).image(size, device_);
}

void Backend::drain() const {
  for (const Queue* queue : {&upload_queue_, &kernel_queue_, &download_queue_}) {
    queue->get().finish();
  }
}

void Backend::release_svm_kernels() {
  for (auto& [key, built] : programs_) {
    built.release_svm_kernels();
  }
}

cl_mem Backend::on_device(const std::shared_ptr<const void>& owner,
                          std::span<const std::byte> table) {
  const auto upload = [&] {
    std::vector bytes(table.begin(), table.end());  // clCreateBuffer takes a non-const pointer
    constexpr cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    return make<cl::Buffer>("clCreateBuffer", device_.context(), flags, bytes.size(),
                            static_cast<void*>(bytes.data()));
  };
  return owner ? tables_.of(owner, upload).get() : nullptr;
}

Backend::HistogramPass::HistogramPass(Backend& backend)
    : backend_(&backend),
      bins_(backend.device(), sizeof(Histogram)),
      fetched_(backend.download_queue().get(), sizeof(Histogram)) {}

void Backend::HistogramPass::count(const DeviceRgba& before, const DeviceRgba& after,
                                   const Target& target, Queue& queue) {
  queue.enqueue("clEnqueueFillBuffer", [&](const auto& commands, auto* event) {
    return commands.enqueueFillBuffer(bins_.buffer(), cl_uint{0}, 0, sizeof(Histogram), nullptr,
                                      event);
  });
  backend_->launch(queue, "histogram", 0, kernels::histogram_shape, target, before.plane,
                   after.plane, bins_.buffer().get());
}

void Backend::HistogramPass::fetch(Queue& queue, Recorder& recorder) {
  queue.time(Stage::copy("counts", Memory::opencl, Memory::pinned, sizeof(Histogram)), recorder,
             [&] {
               queue.enqueue("clEnqueueReadBuffer", [&](const auto& commands, cl::Event* event) {
                 return commands.enqueueReadBuffer(bins_.buffer(), CL_FALSE, 0, sizeof(Histogram),
                                                   fetched_.start(), nullptr, event);
               });
             });
}

Histogram Backend::HistogramPass::histogram() const {
  return *reinterpret_cast<const Histogram*>(fetched_.start());
}

}  // namespace blitlens::opencl
