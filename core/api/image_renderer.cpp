#include "core/api/image_renderer.hpp"

#include <algorithm>
#include <utility>

#include <opencv2/core/ocl.hpp>

#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/backends/cuda/services.hpp"
#include "core/backends/opencl/runtime/device.hpp"
#include "core/backends/opencv/services.hpp"
#include "core/image/annotations.hpp"

namespace blitlens::api {
namespace {

const Strategy* checked_strategy(std::string_view id) {
  return errors_as_invalid_argument([&] { return find_strategy(id); });
}

bool is_same_context_and_device(const opencl::Device& a, const opencl::Device& b) {
  return a.context()() == b.context()() && a.get()() == b.get()();
}

/// The memory that the strategy should be able to read. It is better to upload a host image than to
/// download its mask.
Memory memory_to_read(const Frame& frame) {
  if (frame.annotations && is_on_host(frame.memory())) {
    if (const std::optional<Frame>& mask = frame.annotations->mask) {
      return mask->memory();
    }
  }
  return frame.memory();
}

}  // namespace

/// Makes the pipeline's CUDA context current. On destruction it restores the thread's CUDA context,
/// and OpenCV's OpenCL context, which the opencv-umat strategy replaces.
class ImageRenderer::Scope : Immovable {
 public:
  explicit Scope(const ImageRenderer& renderer)
      : cuda_(renderer.cuda_context_),
        opencv_(opencv::callers_context(renderer.pipeline_->backends())) {}
  ~Scope() {
    using Context = cv::ocl::OpenCLExecutionContext;
    if (!opencv_.empty() && Context::getCurrentRef().getQueue().ptr() != opencv_.getQueue().ptr()) {
      opencv_.bind();
    }
  }

 private:
  CudaContextScope cuda_;
  cv::ocl::OpenCLExecutionContext opencv_;
};

ImageRenderer::ImageRenderer(Recorder::Sink on_timings, ShareGroup share_group)
    : share_group_(std::move(share_group)),
      pipeline_(std::make_unique<Pipeline>(DeviceChoice{.keeps_cuda_context = true},
                                           Recorder(std::move(on_timings)))) {}

ImageRenderer::~ImageRenderer() {
  const CudaContextScope scope(cuda_context_);
  pipeline_.reset();
}

void ImageRenderer::set_strategy(std::string_view id) {
  Settings settings = settings_;
  settings.strategy = checked_strategy(id);
  const Scope scope(*this);
  configure(std::move(settings));
}

void ImageRenderer::set_filters(FilterChain filters) {
  Settings settings = settings_;
  settings.filters = std::move(filters);
  const Scope scope(*this);
  configure(std::move(settings));
}

std::optional<Refusal> ImageRenderer::refusal_of(std::string_view id) {
  const Strategy* strategy = checked_strategy(id);
  const Scope scope(*this);
  return strategy != nullptr ? pipeline_->prober().refusal_of(*strategy) : std::nullopt;
}

std::string_view ImageRenderer::strategy() {
  const Scope scope(*this);
  configure(settings_);
  return pipeline_->strategy()->id;
}

void ImageRenderer::render(CallerImage image) {
  Frame& frame = image.frame;
  checked_alignment(frame.picture);
  gl::Texture::check_fits(frame.format().size);
  errors_as_invalid_argument([&] {
    check_regions(settings_.filters, frame.presentation.orientation.upright(frame.format().size));
  });
  move_to_context_of(image);

  const Scope scope(*this);
  source_memory_ = memory_to_read(frame);
  configure(settings_);
  if (image.cuda_stream) {
    cuda::wait_for_stream(pipeline_->backends(), *image.cuda_stream);
  } else {
    image.wait();
  }
  frame.presentation.number = next_number_++;
  frame.is_from_caller = true;
  pipeline_->render(frame);
  // The caller's stream must wait until the pipeline has read borrowed CUDA memory. Any other
  // borrowed image has been read completely by now.
  if (image.cuda_stream && !frame.owner) {
    cuda::hand_back_to_stream(pipeline_->backends(), *image.cuda_stream);
  }
}

std::optional<PixelReading> ImageRenderer::read_pixel(Point upright) {
  const Scope scope(*this);
  return pipeline_->read_pixel(upright);
}

std::string ImageRenderer::why_through_host() {
  const FrameMetadata last = published().value_or(FrameMetadata{});
  if (last.strategy == nullptr) {
    return {};
  }
  if (is_on_host(last.memory)) {
    return "the image is in host memory";
  }
  if (last.was_downloaded) {
    return fmt::format("{} cannot read {} memory", last.strategy->id, name(last.memory));
  }
  if (last.strategy->transfer_kind != TransferKind::through_host) {
    return {};
  }
  // Under auto, the backend's direct strategy was refused, and that reason is the useful one.
  const auto direct = std::ranges::find_if(strategies(), [&](const Strategy& other) {
    return other.backend == last.strategy->backend && other.transfer_kind == TransferKind::direct;
  });
  if (settings_.strategy == nullptr && direct != strategies().end()) {
    if (const std::optional<Refusal> refusal = refusal_of(direct->id)) {
      return refusal->reason;
    }
  }
  return fmt::format("{} copies through the host", last.strategy->id);
}

bool ImageRenderer::collect() {
  const Scope scope(*this);
  return pipeline_->collect();
}

void ImageRenderer::finish() {
  const Scope scope(*this);
  pipeline_->finish();
}

/// Applies the settings to the pipeline, unless it already has them.
void ImageRenderer::configure(Settings settings) {
  // A host image is worth uploading to a device only if there is something to compute.
  const bool keeps_memory = !is_on_host(source_memory_) || settings.filters.empty();
  settings.source_memory = keeps_memory ? std::optional(source_memory_) : std::nullopt;
  if (settings == settings_ && pipeline_->strategy() != nullptr) {
    return;
  }
  pipeline_->configure(settings);
  settings_ = std::move(settings);
  if (cuda_context_ == CudaContext() && pipeline_->strategy()->backend->memory == Memory::cuda) {
    cuda_context_ = current_cuda_context();
  }
}

/// Reopens the backends in the image's CUDA or OpenCL context, if they are in a different context.
void ImageRenderer::move_to_context_of(const CallerImage& image) {
  DeviceChoice devices = pipeline_->backends().devices();
  const bool has_other_cuda =
      image.cuda_context != CudaContext() && image.cuda_context != cuda_context_;
  const bool has_other_opencl =
      image.opencl_device &&
      (!devices.callers_opencl ||
       !is_same_context_and_device(*devices.callers_opencl, *image.opencl_device));
  if (!has_other_cuda && !has_other_opencl) {
    return;
  }
  if (has_other_opencl) {
    devices.callers_opencl = adopt_device(*image.opencl_device);
  }
  const Scope scope(*this);
  pipeline_->move_to(devices);
  if (has_other_cuda) {
    cuda_context_ = image.cuda_context;
  }
}

std::shared_ptr<const opencl::Device> ImageRenderer::adopt_device(
    const opencl::Device& callers) const {
  const auto device = std::make_shared<opencl::Device>(callers);
  if (share_group_ &&
      std::ranges::count(share_group_(), opencl::gl_context_of(device->context())) == 0) {
    device->refuse_gl_sharing({"the image's OpenCL context does not share with the widget's GL",
                               "call share_with_opencv before making any UMat"});
  }
  return device;
}

}  // namespace blitlens::api
