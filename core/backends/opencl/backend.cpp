#include "core/backends/opencl/backend.hpp"

#include <algorithm>
#include <vector>

#include "core/backends/opencl/user_kernels/user_program.hpp"
#include "core/filters/conversion.hpp"
#include "core/filters/shapes.hpp"
#include "embedded/opencl_float_kernels.hpp"
#include "embedded/opencl_kernels.hpp"
#include "embedded/opencl_margins.hpp"

namespace blitlens::opencl {
namespace {

/// The one entry point of float_kernels.cl.
constexpr std::string_view float_entry = "run";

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
  const std::string text =
      kernel == float_entry ? embedded::opencl_float_kernels : embedded::opencl_kernels;
  return {build_embedded(device, kernel, text, options),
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

void Backend::launch_rgba8(Queue& queue, const char* kernel, int variant, kernels::Shape shape,
                           const Target& target, const auto&... arguments) {
  Program& built = program(kernel, variant, shape, std::holds_alternative<ImagePixels>(target));
  std::visit(
      [&](const auto& output) {
        built.launch(queue, kernels::groups_for(output.size, shape.tile), output, arguments...);
      },
      target);
}

void Backend::launch_with_point_op(Queue& queue, const char* kernel, int variant,
                                   kernels::Shape shape, const PointOpArgs<Pixels>& point_args,
                                   const Target& target, const auto&... arguments) {
  const std::span steps = point_args.filters.steps();
  launch_rgba8(queue, kernel, variant, shape, target, arguments...,
               on_device(point_args.filters.shared_steps(), std::as_bytes(steps)),
               static_cast<cl_int>(steps.size()), point_args.history.plane,
               static_cast<cl_int>(point_args.history_valid));
}

void Backend::launch(const FloatCall& call, const Operands& operands, const Target& target,
                     Queue& queue, cl_mem results) {
  Program& built = program("run", call.kernel, kernels::float_shape(call.kernel),
                           std::holds_alternative<ImagePixels>(target));
  const auto planes =
      operands.planes != nullptr ? operands.planes->components() : DevicePicture{}.planes;
  std::visit(
      [&](const auto& output) {
        built.launch(queue, call.groups, output, call.items.width, call.items.height,
                     operands.source.plane, operands.other.plane, operands.next.plane, planes[0],
                     planes[1], planes[2], planes[3], on_device(call.table_owner, call.table),
                     call.arguments, results);
      },
      target);
}

void Backend::convert(const DevicePicture& source, const PointOpArgs<Pixels>& point_args,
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
  const int variant = kernels::variant_for(conversion);
  launch_with_point_op(queue, "convert", variant, kernels::convert_shape(variant), point_args,
                       target, y, u, v, alpha, conversion);
}

void Backend::apply(const PointOpArgs<Pixels>& point_args, const DevicePixels& source,
                    const Target& target, Queue& queue) {
  launch_with_point_op(queue, "point_op", 0, kernels::point_op_shape, point_args, target,
                       source.plane);
}

void Backend::apply(const ops::Gaussian& gaussian, const DevicePixels& source, const Target& target,
                    Queue& queue) {
  const int radius = kernels::blur_radius_for(gaussian.size);
  launch_rgba8(queue, "blur", radius, kernels::blur_shape(radius), target, source.plane,
               gaussian.taps);
}

void Backend::apply(const ops::Box& box, const DevicePixels& source, const Target& target,
                    Queue& queue) {
  const int radius = box.size / 2;
  launch_rgba8(queue, "box", radius, kernels::square_shape(radius), target, source.plane);
}

void Backend::apply(const ops::Sharpen& sharpen, const DevicePixels& source, const Target& target,
                    Queue& queue) {
  launch_rgba8(queue, "edges", kernels::sharpened_edges, kernels::edges_shape, target, source.plane,
               sharpen.amount);
}

void Backend::apply(const ops::Sobel& sobel, const DevicePixels& source, const Target& target,
                    Queue& queue) {
  launch_rgba8(queue, "edges", kernels::sobel_edges, kernels::edges_shape, target, source.plane,
               sobel.gain);
}

void Backend::apply(const ops::Median& median, const DevicePixels& source, const Target& target,
                    Queue& queue) {
  const int radius = median.size / 2;
  launch_rgba8(queue, "median", radius, kernels::median_shape(radius), target, source.plane);
}

void Backend::apply(const ops::Bilateral& bilateral, const DevicePixels& source,
                    const Target& target, Queue& queue) {
  launch_rgba8(queue, "bilateral", 0, kernels::bilateral_shape, target, source.plane,
               bilateral.constants());
}

void Backend::apply(const ops::Morphology& morphology, const DevicePixels& source,
                    const Target& target, Queue& queue) {
  const int radius = morphology.size / 2;
  launch_rgba8(queue, "morph", radius, kernels::square_shape(radius), target, source.plane,
               morphology.erodes ? ~0U : 0U);
}

void Backend::apply(const ops::StencilKernel& stencil, const DevicePixels& source,
                    const Target& target, Queue& queue) {
  launch_rgba8(queue, "stencil", stencil.number, kernels::stencil_shape, target, source.plane,
               stencil.values);
}

void Backend::to_packed(const DevicePixels& source, const DevicePicture& target, Queue& queue) {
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
  target.resize(device_, images.format);
  const PaddedLayout layout(images.format);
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

DevicePixels Backend::padded_scratch(std::size_t index, const PictureFormat& format) {
  padded_.at(index).resize(device_, format);
  return padded_.at(index).picture();
}

DevicePixels Backend::scratch(std::size_t index, const PictureFormat& format) {
  return scratch_.at(index).image(format, device_);
}

DevicePicture Backend::scratch_picture(const PictureFormat& format) {
  return DevicePicture::packed(format, scratch_picture_.reserve(format.bytes(), device_).start());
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

void Backend::Reduction::begin(std::size_t words, Queue& queue) {
  const std::size_t bytes = words * sizeof(std::uint32_t);
  results_ = &device_memory_.reserve(bytes, backend_->device());
  const PinnedMemory& pinned = host_memory_.reserve(bytes, backend_->download_queue().get());
  fetched_ = {reinterpret_cast<std::uint32_t*>(pinned.start()), words};
  queue.enqueue("clEnqueueFillBuffer", [&](const auto& commands, auto* event) {
    return commands.enqueueFillBuffer(results_->buffer(), cl_uint{0}, 0, bytes, nullptr, event);
  });
}

void Backend::Reduction::launch(const FloatCall& call, const Operands& operands,
                                const Target& target, Queue& queue) {
  if (is_rgba8_histogram(call)) {
    backend_->launch_rgba8(queue, "histogram", 0, kernels::histogram_shape, target,
                           operands.other.plane, operands.source.plane, results_->buffer().get());
  } else {
    backend_->launch(call, operands, target, queue, results_->buffer().get());
  }
}

void Backend::Reduction::fetch(Queue& queue, Recorder& recorder) {
  const std::size_t bytes = fetched_.size_bytes();
  queue.time(Stage::copy("counts", Memory::opencl, Memory::pinned, bytes), recorder, [&] {
    queue.enqueue("clEnqueueReadBuffer", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueReadBuffer(results_->buffer(), CL_FALSE, 0, bytes, fetched_.data(),
                                        nullptr, event);
    });
  });
}

}  // namespace blitlens::opencl
