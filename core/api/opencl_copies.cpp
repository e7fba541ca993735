#include "blitlens/opencl.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/api/opencl_rows.hpp"

namespace blitlens::opencl {
namespace {

using Triple = std::array<std::size_t, 3>;

constexpr Triple no_offset{};

Triple pixels_in(const ImageView& image) {
  return {static_cast<std::size_t>(image.size().width),
          static_cast<std::size_t>(image.size().height), 1};
}

void check_fits(const cv::Mat& mat, const ImageView& image) {
  api::check_two_dimensions(mat.dims);
  if (mat.size() != image.size() || mat.elemSize() != image.pixel_bytes()) {
    api::reject("a Mat of {} does not match an image of {}x{} with {} bytes to a pixel",
                api::describe(mat.size(), mat.type()), image.size().width, image.size().height,
                image.pixel_bytes());
  }
}

/// `enqueue(queue, event)` leaves the event of its last command.
PendingCopy start(cl_command_queue handle, cl_mem memory, const auto& sides, const auto& enqueue) {
  const cl::CommandQueue queue = api::checked_queue(handle, memory);
  cl::Event done;
  try {
    enqueue(queue, &done);
  } catch (const Error&) {
    queue.finish();  // an earlier band may be using the Mat
    throw;
  }
  PendingCopy pending([done, sides] { check(done.wait(), "clWaitForEvents"); });
  check(queue.flush(), "clFlush");
  return pending;
}

}  // namespace

PendingCopy copy(const cv::Mat& source, const View& target, cl_command_queue queue) {
  api::check_two_dimensions(source.dims);
  api::check_alike(source, target);
  return start(queue, target.buffer(), std::pair(source, target),
               [&](const cl::CommandQueue& commands, cl::Event* done) {
                 for (const cv::Range& band : api::bands_of({target})) {
                   const api::BufferRows to(target, band);
                   check(commands.enqueueWriteBufferRect(to.buffer, CL_FALSE, to.origin, no_offset,
                                                         to.extent, to.pitch, 0, source.step, 0,
                                                         source.ptr(band.start), nullptr, done),
                         "clEnqueueWriteBufferRect");
                 }
               });
}

PendingCopy copy(const View& source, cv::Mat& target, cl_command_queue queue) {
  if (target.empty()) {
    target.create(source.size(), source.type());
  }
  api::check_two_dimensions(target.dims);
  api::check_alike(source, target);
  return start(queue, source.buffer(), std::pair(source, target),
               [&](const cl::CommandQueue& commands, cl::Event* done) {
                 for (const cv::Range& band : api::bands_of({source})) {
                   const api::BufferRows from(source, band);
                   check(commands.enqueueReadBufferRect(
                             from.buffer, CL_FALSE, from.origin, no_offset, from.extent, from.pitch,
                             0, target.step, 0, target.ptr(band.start), nullptr, done),
                         "clEnqueueReadBufferRect");
                 }
               });
}

void copy(const View& source, const View& target, cl_command_queue queue) {
  api::check_alike(source, target);
  api::checked_queue(queue, source.buffer());
  const cl::CommandQueue commands = api::checked_queue(queue, target.buffer());
  for (const cv::Range& band : api::bands_of({source, target})) {
    check(api::BufferRows(source, band).copy_to({target, band}, commands, nullptr),
          "clEnqueueCopyBufferRect");
  }
}

PendingCopy copy(const cv::Mat& source, const ImageView& target, cl_command_queue queue) {
  check_fits(source, target);
  return start(queue, target.image(), std::pair(source, target),
               [&](const cl::CommandQueue& commands, cl::Event* done) {
                 check(commands.enqueueWriteImage(cl::Image2D(target.image(), true), CL_FALSE,
                                                  no_offset, pixels_in(target), source.step, 0,
                                                  source.data, nullptr, done),
                       "clEnqueueWriteImage");
               });
}

PendingCopy copy(const ImageView& source, cv::Mat& target, cl_command_queue queue) {
  check_fits(target, source);
  return start(queue, source.image(), std::pair(source, target),
               [&](const cl::CommandQueue& commands, cl::Event* done) {
                 check(commands.enqueueReadImage(cl::Image2D(source.image(), true), CL_FALSE,
                                                 no_offset, pixels_in(source), target.step, 0,
                                                 target.data, nullptr, done),
                       "clEnqueueReadImage");
               });
}

}  // namespace blitlens::opencl
