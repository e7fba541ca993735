#include "core/backend/composed_renderer.hpp"
#include "core/cuda/inlets.hpp"

namespace blitlens::cuda {
namespace {

class Outlet {
 public:
  explicit Outlet(Backend& backend) : backend_(&backend) {}

  void deliver(const DeviceRgba& image, const AnyPicture& target) {
    std::visit(
        [&](const auto& picture) {
          if (picture.format.pixel.layout == Layout::rgba) {
            backend_->stream().copy(CudaPicture{picture.format, {image.plane}}, picture);
          } else {
            deliver_yuv(image, picture);
          }
        },
        target);
  }

  void wait() const { backend_->stream().synchronize(); }

 private:
  void deliver_yuv(const DeviceRgba& image, const CudaPicture& target) {
    backend_->to_yuv(image, target);
  }

  void deliver_yuv(const DeviceRgba& image, const HostPicture& target) {
    const auto planes =
        CudaPicture::packed(target.format, planes_.reserve(target.format.bytes()).start());
    backend_->to_yuv(image, planes);
    backend_->stream().copy(planes, target);
  }

  Backend* backend_;
  Growing<DeviceMemory> planes_;
};

}  // namespace

std::unique_ptr<Renderer> open_renderer(Backends& backends) {
  return std::make_unique<ComposedRenderer<Backend, PinnedInlet, Outlet>>(backends);
}

}  // namespace blitlens::cuda
