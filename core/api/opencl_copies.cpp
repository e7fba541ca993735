#include "blitlens/opencl.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/backends/opencl/runtime/plane_copy.hpp"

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

/// Calls `enqueue(queue)`, and returns a PendingCopy that waits for the queued commands. It keeps
/// `operands`, the source and target, alive until then.
PendingCopy start(cl_command_queue handle, cl_mem memory, const auto& operands,
                  const auto& enqueue) {
  Queue queue(api::checked_queue(handle, memory));
  try {
    enqueue(queue);
    return PendingCopy([done = queue.flush(), operands] { check(done.wait(), "clWaitForEvents"); });
  } catch (const Error&) {
    queue.get().finish();  // a command that was queued may be using the Mat
    throw;
  }
}

}  // namespace

PendingCopy copy(const cv::Mat& source, const View& target, cl_command_queue queue) {
  api::check_two_dimensions(source.dims);
  api::check_same_size_and_type(source, target);
  return start(queue, target.buffer(), std::pair(source, target), [&](Queue& commands) {
    copy_plane(Plane<HostAddress>{source.data, source.step}, api::plane_of(target),
               api::extent_of(target), commands);
  });
}

PendingCopy copy(const View& source, cv::Mat& target, cl_command_queue queue) {
  if (target.empty()) {
    target.create(source.size(), source.type());
  }
  api::check_two_dimensions(target.dims);
  api::check_same_size_and_type(source, target);
  return start(queue, source.buffer(), std::pair(source, target), [&](Queue& commands) {
    copy_plane(api::plane_of(source), Plane<HostAddress>{target.data, target.step},
               api::extent_of(source), commands);
  });
}

void copy(const View& source, const View& target, cl_command_queue queue) {
  api::check_same_size_and_type(source, target);
  api::checked_queue(queue, source.buffer());
  Queue commands(api::checked_queue(queue, target.buffer()));
  copy_plane(api::plane_of(source), api::plane_of(target), api::extent_of(source), commands);
}

PendingCopy copy(const cv::Mat& source, const ImageView& target, cl_command_queue queue) {
  check_fits(source, target);
  return start(queue, target.image(), std::pair(source, target), [&](Queue& borrowed) {
    borrowed.enqueue("clEnqueueWriteImage", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueWriteImage(cl::Image2D(target.image(), true), CL_FALSE, no_offset,
                                        pixels_in(target), source.step, 0, source.data, nullptr,
                                        event);
    });
  });
}

PendingCopy copy(const ImageView& source, cv::Mat& target, cl_command_queue queue) {
  check_fits(target, source);
  return start(queue, source.image(), std::pair(source, target), [&](Queue& borrowed) {
    borrowed.enqueue("clEnqueueReadImage", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueReadImage(cl::Image2D(source.image(), true), CL_FALSE, no_offset,
                                       pixels_in(source), target.step, 0, target.data, nullptr,
                                       event);
    });
  });
}

}  // namespace blitlens::opencl
