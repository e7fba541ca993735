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
std::shared_ptr<const NvdecDevice> open_nvdec(Backends&) { refuse(); }
HostPicture download(Backends&, const CudaPicture&, Recorder&) { refuse(); }
std::unique_ptr<Lane> open_pageable_lane(Backends&, const gl::Texture&) { refuse(); }
std::unique_ptr<Lane> open_pbo_lane(Backends&, const gl::Texture&) { refuse(); }
std::unique_ptr<Lane> open_texture_lane(Backends&, const gl::Texture&) { refuse(); }
// clang-format on
// NOLINTEND(readability-named-parameter)

}  // namespace blitlens::cuda
