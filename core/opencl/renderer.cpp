#include "core/backend/composed_renderer.hpp"
#include "core/opencl/inlets.hpp"

namespace blitlens::opencl {
namespace {

class Outlet {
 public:
  explicit Outlet(Backend& backend) : backend_(&backend) {}

  void deliver(const DeviceRgba& image, const AnyPicture& target) {
    const auto& picture = std::get<HostPicture>(target);
    const PictureFormat& format = picture.format;
    if (format.pixel.layout == Layout::rgba) {
      download({format, {image.plane}}, picture);
      return;
    }
    const auto planes =
        DevicePicture::packed(format, planes_.reserve(format.bytes(), backend_->device()).start());
    backend_->to_yuv(image, planes);
    download(planes, picture);
  }

  void wait() const { backend_->kernel_queue().finish(); }

 private:
  void download(const DevicePicture& source, const HostPicture& target) {
    for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
      const auto& device = source.planes.at(plane);
      const auto& host = target.planes.at(plane);
      const PlaneExtent extent = source.format.extent(plane);
      const cl::Buffer buffer(std::get<cl_mem>(device.start.base), true);
      backend_->kernel_queue().enqueue(
          "clEnqueueReadBufferRect", [&](const auto& commands, cl::Event* event) {
            return commands.enqueueReadBufferRect(buffer, CL_FALSE, {device.start.offset, 0, 0},
                                                  {0, 0, 0}, {extent.row_bytes, extent.rows, 1},
                                                  device.pitch, 0, host.pitch, 0, host.start,
                                                  nullptr, event);
          });
    }
  }

  Backend* backend_;
  Growing<DeviceMemory> planes_;
};

}  // namespace

std::unique_ptr<Renderer> open_renderer(Backends& backends) {
  return std::make_unique<ComposedRenderer<Backend, PinnedInlet, Outlet>>(backends);
}

}  // namespace blitlens::opencl
