// Takes the place of this folder in a build without the CUDA Toolkit.
#include "core/cuda/lanes.hpp"
#include "core/cuda/services.hpp"

namespace blitlens::cuda {
namespace {

[[noreturn]] void refuse() {
  throw Unavailable({"this build has no CUDA", "install the CUDA Toolkit and build again"});
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter)
// clang-format off
Facts facts(Backends&) { refuse(); }
std::vector<std::string> device_names() { refuse(); }
int device_in_use(Backends&) { refuse(); }
bool drives_gl(Backends&) { return false; }
Link measure_link(Backends&) { refuse(); }
std::shared_ptr<const NvdecDevice> open_nvdec(Backends&) { refuse(); }
std::shared_ptr<AVBufferRef> share_with_ffmpeg(Backends&) { refuse(); }
int device_of(CudaAddress) { refuse(); }
std::unique_ptr<Renderer> open_renderer(Backends&) { refuse(); }
KernelCompiler kernel_compiler(Backends&) { refuse(); }
Frame download(Backends&, const Frame&, Recorder&) { refuse(); }
void copy(Backends&, const AnyPicture&, const AnyPicture&) { refuse(); }
Frame make_resident(Backends&, const Frame&) { refuse(); }
std::unique_ptr<Bridge> open_bridge(Backends&, const gl::DeviceBuffer&) { refuse(); }
PinnedAllocator pinned_allocator(Backends&) { refuse(); }
std::unique_ptr<Lane> open_pinned_lane(Backends&, const gl::Texture&) { refuse(); }
std::unique_ptr<Lane> open_external_lane(Backends&, const gl::Texture&) { refuse(); }
std::unique_ptr<Lane> open_eglimage_lane(Backends&, const gl::Texture&) { refuse(); }
std::unique_ptr<Lane> open_pageable_lane(Backends&, const gl::Texture&) { refuse(); }
std::unique_ptr<Lane> open_pbo_lane(Backends&, const gl::Texture&) { refuse(); }
std::unique_ptr<Lane> open_texture_lane(Backends&, const gl::Texture&) { refuse(); }
// clang-format on
// NOLINTEND(readability-named-parameter)

}  // namespace blitlens::cuda

namespace blitlens {

NvtxRange::NvtxRange(std::string_view /*name*/) {}
NvtxRange::~NvtxRange() {}  // NOLINT(modernize-use-equals-default): with CUDA it does work

}  // namespace blitlens
