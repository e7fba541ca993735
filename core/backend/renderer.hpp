#pragma once

#include <memory>
#include <variant>

#include "core/backend/lane.hpp"

namespace blitlens {

using AnyPicture = std::variant<HostPicture, CudaPicture>;

/// What becomes of a filtered picture: it is turned, scaled, and written in the target's format.
struct Rendition {
  Orientation turn;
  Size size;
  /// RGBA8 of that size, or YUV of at least that size. Only CUDA's renderer takes one on a device.
  AnyPicture target;
};

/// A backend's way into plain memory, as a lane is its way into a texture. It needs no GL. Every
/// call blocks until it is done. Only CUDA's takes frames that are on a device.
class Renderer : Immovable {
 public:
  virtual ~Renderer() = default;

  virtual void render(const Frame& frame, const Work& work, const Rendition& rendition) = 0;
  /// For what the pass that looks back remembers of it.
  virtual void rehearse(const Frame& frame, const Work& work) = 0;
};

/// Throws Unavailable if the backend cannot work here. `backends` outlives the renderer.
using RendererOpener = std::unique_ptr<Renderer>(Backends& backends);

// clang-format off
namespace cpu { RendererOpener open_renderer; }
namespace cuda { RendererOpener open_renderer; }
namespace opencl { RendererOpener open_renderer; }
namespace opencv { RendererOpener open_renderer; }
// clang-format on

}  // namespace blitlens
