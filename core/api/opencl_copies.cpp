#include "blitlens/opencl.hpp"
#include "core/api/opencl_handles.hpp"

namespace blitlens::opencl {
namespace {

using Triple = std::array<std::size_t, 3>;

constexpr Triple no_offset{};

Triple bytes_in(const View& view) {
  return {view.row_bytes(), static_cast<std::size_t>(view.size().height), 1};
}

Triple pixels_in(const ImageView& image) {
  return {static_cast<std::size_t>(image.size().width),
          static_cast<std::size_t>(image.size().height), 1};
}

Triple start_of(const View& view) {
  return {view.offset() % view.pitch(), view.offset() / view.pitch(), 0};
}

void check_fits(const cv::Mat& mat, const ImageView& image) {
  api::check_two_dimensions(mat.dims);
  if (mat.size() != image.size() || mat.elemSize() != image.pixel_bytes()) {
    api::reject("a Mat of {} does not match an image of {}x{} with {} bytes to a pixel",
                api::describe(mat.size(), mat.type()), image.size().width, image.size().height,
                image.pixel_bytes());
  }
}

/// Calls `enqueue(queue, event)`, which returns its status.
PendingCopy start(std::string_view call, cl_command_queue handle, cl_mem memory, auto sides,
                  const auto& enqueue) {
  const cl::CommandQueue queue = api::checked_queue(handle, memory);
  cl::Event done;
  check(enqueue(queue, &done), call);
  PendingCopy pending([done, sides] { check(done.wait(), "clWaitForEvents"); });
  check(queue.flush(), "clFlush");
  return pending;
}

}  // namespace

PendingCopy copy(const cv::Mat& source, const View& target, cl_command_queue queue) {
  api::check_two_dimensions(source.dims);
  api::check_alike(source, target);
  const cl::Buffer buffer(target.buffer(), true);
  return start("clEnqueueWriteBufferRect", queue, buffer(), std::pair(source, target),
               [&](const cl::CommandQueue& commands, cl::Event* done) {
                 return commands.enqueueWriteBufferRect(
                     buffer, CL_FALSE, start_of(target), no_offset, bytes_in(target),
                     target.pitch(), 0, source.step, 0, source.data, nullptr, done);
               });
}

PendingCopy copy(const View& source, cv::Mat& target, cl_command_queue queue) {
  if (target.empty()) {
    target.create(source.size(), source.type());
  }
  api::check_two_dimensions(target.dims);
  api::check_alike(source, target);
  const cl::Buffer buffer(source.buffer(), true);
  return start("clEnqueueReadBufferRect", queue, buffer(), std::pair(source, target),
               [&](const cl::CommandQueue& commands, cl::Event* done) {
                 return commands.enqueueReadBufferRect(
                     buffer, CL_FALSE, start_of(source), no_offset, bytes_in(source),
                     source.pitch(), 0, target.step, 0, target.data, nullptr, done);
               });
}

void copy(const View& source, const View& target, cl_command_queue queue) {
  api::check_alike(source, target);
  api::checked_queue(queue, source.buffer());
  check(api::enqueue_copy(source, target, api::checked_queue(queue, target.buffer()), nullptr),
        "clEnqueueCopyBufferRect");
}

PendingCopy copy(const cv::Mat& source, const ImageView& target, cl_command_queue queue) {
  check_fits(source, target);
  return start("clEnqueueWriteImage", queue, target.image(), std::pair(source, target),
               [&](const cl::CommandQueue& commands, cl::Event* done) {
                 return commands.enqueueWriteImage(cl::Image2D(target.image(), true), CL_FALSE,
                                                   no_offset, pixels_in(target), source.step, 0,
                                                   source.data, nullptr, done);
               });
}

PendingCopy copy(const ImageView& source, cv::Mat& target, cl_command_queue queue) {
  check_fits(target, source);
  return start("clEnqueueReadImage", queue, source.image(), std::pair(source, target),
               [&](const cl::CommandQueue& commands, cl::Event* done) {
                 return commands.enqueueReadImage(cl::Image2D(source.image(), true), CL_FALSE,
                                                  no_offset, pixels_in(source), target.step, 0,
                                                  target.data, nullptr, done);
               });
}

}  // namespace blitlens::opencl

cl_int blitlens::api::enqueue_copy(const opencl::View& source, const opencl::View& target,
                                   const cl::CommandQueue& queue, cl::Event* event) {
  return queue.enqueueCopyBufferRect(cl::Buffer(source.buffer(), true),
                                     cl::Buffer(target.buffer(), true), opencl::start_of(source),
                                     opencl::start_of(target), opencl::bytes_in(source),
                                     source.pitch(), 0, target.pitch(), 0, nullptr, event);
}
