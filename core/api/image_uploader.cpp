#include "core/api/image_uploader.hpp"

#include <bit>

#include "core/api/cuda_calls.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/api/opencl_rows.hpp"
#include "core/gl/query_span.hpp"
#include "core/opencl/gl_interop.hpp"

namespace blitlens::api {
namespace {

std::size_t packed_bytes(const Pitched& image) {
  return image.row_bytes() * image.size().height;
}

/// It copies on a queue of its own, since the caller's may not be able to time a command.
class OpenClFiller {
 public:
  OpenClFiller(const opencl::Device& device, const gl::DeviceBuffer& buffer)
      : queue_(device), shared_(opencl::share_buffer(device, buffer, CL_MEM_WRITE_ONLY)) {}

  void fill(const opencl::View& image, Recorder& recorder) {
    const opencl::View packed(shared_(), image.size(), image.type(), image.row_bytes());
    opencl::Acquisition acquisition({shared_}, queue_, recorder);
    queue_.time(
        Stage::copy("to buffer", Memory::opencl, Memory::gl, packed_bytes(image)), recorder, [&] {
          for (const cv::Range& band : bands_of({image})) {
            queue_.enqueue("clEnqueueCopyBufferRect", [&](const auto& commands, auto* event) {
              return BufferRows(image, band).copy_to({packed, band}, commands, event);
            });
          }
        });
    acquisition.release(recorder);
    recorder.time(Stage::wait("device done"), [&] { queue_.finish(); });
  }

 private:
  opencl::Queue queue_;
  cl::BufferGL shared_;
};

}  // namespace

struct ImageUploader::Route {
  Memory from;
  std::uintptr_t place;
  std::size_t bytes;
  gl::DeviceBuffer buffer{bytes};

  // One of these.
  CudaFiller from_cuda;
  std::optional<OpenClFiller> from_opencl;
  std::string why_through_host;

  cv::Mat on_host;
  SpanPool<gl::QuerySpan> spans;
};

ImageUploader::ImageUploader(ShareGroup share_group) : share_group_(std::move(share_group)) {}

ImageUploader::~ImageUploader() = default;

const gl::DeviceBuffer& ImageUploader::through_host(const auto& image, auto queue,
                                                    Recorder& recorder) {
  route_->on_host.create(image.size(), image.type());
  recorder.time(Stage::copy("download", route_->from, Memory::host, route_->bytes),
                [&] { copy(image, route_->on_host, queue).wait(); });
  return from_host(route_->on_host, recorder);
}

const gl::DeviceBuffer& ImageUploader::upload(const cv::Mat& image, Recorder& recorder) {
  if (take_route(Memory::host, 0, image.total() * image.elemSize())) {
    route_->why_through_host = "the image is in host memory";
  }
  if (image.isContinuous()) {
    return from_host(image, recorder);
  }
  recorder.time(Stage::copy("pack rows", Memory::host, Memory::host, route_->bytes),
                [&] { image.copyTo(route_->on_host); });
  return from_host(route_->on_host, recorder);
}

const gl::DeviceBuffer& ImageUploader::upload(const cuda::View& image, cudaStream_t stream,
                                              Recorder& recorder) {
  check_on_current_device(image);
  if (take_route(Memory::cuda, image.device(), packed_bytes(image))) {
    const auto open = [&] { route_->from_cuda = open_cuda_filler(route_->buffer); };
    route_->why_through_host = refusal_from(open).value_or(Refusal{}).reason;
  }
  if (!route_->from_cuda) {
    recorder.time(Stage::wait("your work"), cuda_waiter(stream));
    return through_host(image, stream, recorder);
  }
  route_->from_cuda(image, stream, recorder);
  return route_->buffer;
}

const gl::DeviceBuffer& ImageUploader::upload(const opencl::View& image, cl_command_queue queue,
                                              Recorder& recorder) {
  const cl::CommandQueue commands = checked_queue(queue, image.buffer());
  const opencl::Device device(commands);
  if (take_route(Memory::opencl, std::bit_cast<std::uintptr_t>(device.context()()),
                 packed_bytes(image))) {
    const auto open = [&] {
      if (std::ranges::count(share_group_(), opencl::gl_context_of(device.context())) == 0) {
        throw Error("its OpenCL context does not share with the widget's GL");
      }
      route_->from_opencl.emplace(device, route_->buffer);
    };
    route_->why_through_host = refusal_from(open).value_or(Refusal{}).reason;
  }
  recorder.time(Stage::wait("your work"), [&] { opencl::check(commands.finish(), "clFinish"); });
  if (auto& filler = route_->from_opencl) {
    filler->fill(image, recorder);
    return route_->buffer;
  }
  return through_host(image, queue, recorder);
}

const std::string& ImageUploader::why_through_host() const {
  static const std::string none;
  return route_ ? route_->why_through_host : none;
}

bool ImageUploader::take_route(Memory from, std::uintptr_t place, std::size_t bytes) {
  if (route_ && route_->from == from && route_->place == place && route_->bytes == bytes) {
    return false;
  }
  route_.reset();  // first, so that there are never two
  route_ = std::make_unique<Route>(from, place, bytes);
  return true;
}

const gl::DeviceBuffer& ImageUploader::from_host(const cv::Mat& image, Recorder& recorder) {
  recorder.time(Stage::copy("to buffer", Memory::host, Memory::gl, route_->bytes),
                route_->spans.take(), [&] { route_->buffer.write({image.data, route_->bytes}); });
  return route_->buffer;
}

}  // namespace blitlens::api
