#include "core/backends/gl/backend.hpp"

#include <algorithm>
#include <limits>

#include "core/gl/context.hpp"

namespace blitlens::gl_compute {
namespace {

/// Gives a call the RGBA8 form of the per-pixel filters.
FloatCall with_colour_steps(FloatCall call, const PointOpArgs<BufferPixels>& point_args) {
  call.arguments.step_count = static_cast<int>(point_args.filters.steps().size());
  call.arguments.history_valid = point_args.history_valid ? 1 : 0;
  call.table = std::as_bytes(point_args.filters.steps());
  call.table_owner = point_args.filters.shared_steps();
  return call;
}

FloatCall copy_to_rgba8(const PixelFormat& pixel, Size size) {
  return float_call::copy(FloatImage::of(pixel, size), storage_of(rgba8));
}

}  // namespace

Backend::Backend() {
  gl::require_compute();
  gl::MappedBuffer::require_support();
}

void Backend::run(Job job, const FloatCall& call, ShaderOperands operands) {
  const auto upload = [&] {
    DeviceMemory table(call.table.size());
    table.buffer().write(
        {reinterpret_cast<const std::uint8_t*>(call.table.data()), call.table.size()});
    return table;
  };
  operands.table = call.table_owner ? tables_.of(call.table_owner, upload).start().buffer : 0;
  shaders_.run(job, call, operands);
}

BufferPicture Backend::fetch(const Source& picture, int first_plane,
                             GrowingBuffer<DeviceMemory>& destination) {
  const int planes = picture.format.pixel.plane_count();
  std::size_t begin = std::numeric_limits<std::size_t>::max();
  std::size_t end = 0;
  for (int index = first_plane; index < planes; ++index) {
    const Plane<BufferAddress>& plane = picture.planes.at(index);
    const auto [row_bytes, rows] = picture.format.extent(index);
    begin = std::min(begin, plane.start.offset / line_bytes * line_bytes);
    end = std::max(end, plane.row(rows - 1).offset + row_bytes);
  }
  const BufferAddress copy = destination.reserve(end - begin).start();
  constexpr std::size_t item_bytes = 16;
  shaders_.run(Job::fetch,
               {.items = {static_cast<int>((end - begin + item_bytes - 1) / item_bytes), 1}},
               {.target = Pixels{{copy}}, .source = {{picture.planes[0].start.buffer, begin}}});
  gl::flush();  // the bus then works while the host queues the other shaders

  Source fetched = picture;
  for (int index = first_plane; index < planes; ++index) {
    fetched.planes.at(index).start = copy + (picture.planes.at(index).start.offset - begin);
  }
  return fetched;
}

BufferPicture Backend::on_device(const Source& picture, int first_plane) {
  return picture.planes[0].start.is_on_host ? fetch(picture, first_plane, fetched_) : picture;
}

void Backend::launch(const FloatCall& call, const Operands& operands, const Target& target,
                     Stream& /*stream*/, unsigned results) {
  ShaderOperands addresses{.target = target,
                           .source = operands.source.plane,
                           .other = operands.other.plane,
                           .next = operands.next.plane,
                           .results = results};
  if (operands.planes != nullptr) {
    addresses.components = on_device(*operands.planes, 0).components();
    addresses.source = addresses.components[0];
  }
  run(is_rgba8_histogram(call) ? Job::count : Job::float_kernel, call, addresses);
}

// A GPU need not cache host memory, and neighbouring pixels share their chroma. So chroma is
// fetched first, and the conversion reads only luma across the bus.
void Backend::convert(const Source& source, const PointOpArgs<Pixels>& point_args,
                      const Target& target, Stream& /*stream*/) {
  const auto& [pixel, size, colour] = source.format;
  const Source planes = on_device(source, pixel.plane_count() > 1 ? 1 : 0);
  if (pixel.is_packed()) {
    run(Job::point_op, with_colour_steps(copy_to_rgba8(pixel, size), point_args),
        {target, planes.planes[0], point_args.history.plane});
    return;
  }
  const FloatCall call = float_call::convert(source.format, FloatImage::of(rgba8, size), {}, false);
  const auto components = planes.components();
  run(Job::convert, with_colour_steps(call, point_args),
      {target, components[1], point_args.history.plane, components[0], components});
}

void Backend::apply(const PointOpArgs<Pixels>& point_args, const Pixels& source,
                    const Target& target, Stream& stream) {
  convert({{rgba8, source.size}, {source.plane}}, point_args, target, stream);
}

void Backend::drain() {
  gl::finish();
}

void Backend::Reduction::begin(std::size_t words, Stream& /*stream*/) {
  const std::size_t bytes = words * sizeof(std::uint32_t);
  results_ = &device_memory_.reserve(bytes);
  mapped_ = &host_memory_.reserve(bytes);
  fetched_ = {reinterpret_cast<const std::uint32_t*>(mapped_->on_host()), words};
  gl::clear_buffer(results_->start().buffer, bytes);
}

void Backend::Reduction::launch(const FloatCall& call, const Operands& operands,
                                const Target& target, Stream& stream) {
  backend_->launch(call, operands, target, stream, results_->start().buffer);
}

void Backend::Reduction::fetch(Stream& stream, Recorder& recorder) {
  const std::size_t bytes = fetched_.size_bytes();
  stream.time(Stage::copy("counts", Memory::gl, Memory::pinned, bytes), recorder,
              [&] { gl::copy_buffer(results_->start().buffer, mapped_->start().buffer, bytes); });
}

}  // namespace blitlens::gl_compute
