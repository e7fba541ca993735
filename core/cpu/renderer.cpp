#include "core/backend/composed_renderer.hpp"
#include "core/cpu/backend.hpp"

namespace blitlens::cpu {
namespace {

struct Outlet {
  explicit Outlet(const Backend& /*backend*/) {}

  static void deliver(const HostRgba& image, const AnyPicture& target) {
    const auto& picture = std::get<HostPicture>(target);
    if (picture.format.pixel.layout == Layout::rgba) {
      copy_pixels(image, {picture.planes[0], image.size});
    } else {
      Backend::to_yuv(image, picture);
    }
  }

  static void wait() {}
};

}  // namespace

std::unique_ptr<Renderer> open_renderer(Backends& backends) {
  return std::make_unique<ComposedRenderer<Backend, Inlet, Outlet>>(backends);
}

}  // namespace blitlens::cpu
