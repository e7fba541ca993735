// Stubs that replace the rest of this folder in a build without the CUDA Toolkit.
#include "core/backends/cuda/health.hpp"
#include "core/backends/cuda/runtime/refusals.hpp"
#include "core/backends/cuda/services.hpp"
#include "core/backends/cuda/shared_buffer.hpp"
#include "core/backends/cuda/strategies/strategies.hpp"

namespace blitlens::cuda {
// NOLINTBEGIN(readability-named-parameter)
// clang-format off
Facts facts(Backends&) { refuse_for_lack_of_cuda(); }
std::vector<std::string> device_names() { refuse_for_lack_of_cuda(); }
int device_in_use(Backends&) { refuse_for_lack_of_cuda(); }
bool drives_gl(Backends&) { return false; }
void check_health(Backends&) { refuse_for_lack_of_cuda(); }
std::optional<Refusal> disable_if_lost(Backends&) { return std::nullopt; }
Link measure_link(Backends&) { refuse_for_lack_of_cuda(); }
std::shared_ptr<const NvdecDevice> open_nvdec(Backends&) { refuse_for_lack_of_cuda(); }
std::shared_ptr<AVBufferRef> share_with_ffmpeg(Backends&) { refuse_for_lack_of_cuda(); }
Frame allocate(Backends&, const PictureFormat&) { refuse_for_lack_of_cuda(); }
void sleep_while_waiting(Backends&) { refuse_for_lack_of_cuda(); }
int device_of(CudaAddress) { refuse_for_lack_of_cuda(); }
std::unique_ptr<AnyExecutor> open_executor(Backends&) { refuse_for_lack_of_cuda(); }
std::unique_ptr<TransferPath> open_memory_path(Backends&, const OutputSpec&) {
  refuse_for_lack_of_cuda();
}
void wait_for_stream(Backends&, cudaStream_t) { refuse_for_lack_of_cuda(); }
void hand_back_to_stream(Backends&, cudaStream_t) { refuse_for_lack_of_cuda(); }
KernelCompiler kernel_compiler(Backends&) { refuse_for_lack_of_cuda(); }
Frame download(Backends&, const Frame&, Recorder&) { refuse_for_lack_of_cuda(); }
void copy(Backends&, const AnyPicture&, const AnyPicture&) { refuse_for_lack_of_cuda(); }
Frame upload_frame(Backends&, const Frame&) { refuse_for_lack_of_cuda(); }
std::unique_ptr<SharedBufferWriter> create_shared_buffer(std::size_t) { refuse_for_lack_of_cuda(); }
std::unique_ptr<SharedBufferReader> import_shared_buffer(int, std::size_t, const std::string&) {
  refuse_for_lack_of_cuda();
}
std::unique_ptr<CudaToGlCopy> open_cuda_to_gl_copy(Backends&, const gl::DeviceBuffer&) {
  refuse_for_lack_of_cuda();
}
PinnedAllocator pinned_allocator(Backends&) { refuse_for_lack_of_cuda(); }
std::unique_ptr<TransferPath> open_pageable_path(Backends&, const gl::Texture&) {
  refuse_for_lack_of_cuda();
}
std::unique_ptr<TransferPath> open_pinned_path(Backends&, const gl::Texture&) {
  refuse_for_lack_of_cuda();
}
std::unique_ptr<TransferPath> open_pbo_path(Backends&, const gl::Texture&) {
  refuse_for_lack_of_cuda();
}
std::unique_ptr<TransferPath> open_texture_path(Backends&, const gl::Texture&) {
  refuse_for_lack_of_cuda();
}
std::unique_ptr<TransferPath> open_external_path(Backends&, const gl::Texture&) {
  refuse_for_lack_of_cuda();
}
std::unique_ptr<TransferPath> open_eglimage_path(Backends&, const gl::Texture&) {
  refuse_for_lack_of_cuda();
}
// clang-format on
// NOLINTEND(readability-named-parameter)

}  // namespace blitlens::cuda

namespace blitlens {

NvtxRange::NvtxRange(std::string_view /*name*/) {}
NvtxRange::~NvtxRange() {}  // NOLINT(modernize-use-equals-default): the CUDA one has a body

}  // namespace blitlens
