// Stubs for the CUDA calls, used in a build without the CUDA Toolkit.

#include "blitlens/cuda_streams.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/backends/cuda/runtime/refusals.hpp"

namespace blitlens::api {

using cuda::refuse_for_lack_of_cuda;

// NOLINTBEGIN(readability-named-parameter)
// clang-format off
int current_cuda_device() { refuse_for_lack_of_cuda(); }
CudaContext current_cuda_context() { refuse_for_lack_of_cuda(); }
CudaContextScope::CudaContextScope(const CudaContext&) {}
CudaContextScope::~CudaContextScope() {}  // NOLINT(modernize-use-equals-default): with CUDA it does work
void require_primary_context() { refuse_for_lack_of_cuda(); }
CudaAllocation cuda_allocation_at(CUdeviceptr) { refuse_for_lack_of_cuda(); }
std::shared_ptr<void> allocate_on_cuda(std::size_t) { refuse_for_lack_of_cuda(); }
std::shared_ptr<void> allocate_pinned_for_cuda(std::size_t) { refuse_for_lack_of_cuda(); }
std::unique_ptr<CudaPools> make_cuda_pools() { refuse_for_lack_of_cuda(); }
void cuda_copy_rows(const Plane<const void*>&, const Plane<void*>&, PlaneExtent, cudaStream_t) { refuse_for_lack_of_cuda(); }
void cuda_copy_tensor(const kernels::TensorJob&, cudaStream_t) { refuse_for_lack_of_cuda(); }
std::function<void()> cuda_waiter(cudaStream_t) { refuse_for_lack_of_cuda(); }
std::shared_ptr<CudaGlResource> register_buffer_with_cuda(unsigned, Access) { refuse_for_lack_of_cuda(); }
std::shared_ptr<CudaGlResource> register_texture_with_cuda(unsigned, unsigned, Access) { refuse_for_lack_of_cuda(); }
std::optional<PictureFormat> format_of_array(cudaArray_t) { refuse_for_lack_of_cuda(); }
// clang-format on
// NOLINTEND(readability-named-parameter)

}  // namespace blitlens::api

namespace blitlens::cuda {

// NOLINTBEGIN(readability-named-parameter, readability-convert-member-functions-to-static)
// clang-format off
int count_devices() { return 0; }
DeviceScope::DeviceScope(int) { refuse_for_lack_of_cuda(); }
cudaStream_t pooled_stream() { refuse_for_lack_of_cuda(); }
Fence::Fence(cudaStream_t) { refuse_for_lack_of_cuda(); }
void Fence::hold(cudaStream_t) const { refuse_for_lack_of_cuda(); }
void Fence::wait() const { refuse_for_lack_of_cuda(); }
bool Fence::is_done() const { refuse_for_lack_of_cuda(); }
PooledMemory::PooledMemory(std::size_t, cudaStream_t) : device_(current_device()) {}
// clang-format on
// NOLINTEND(readability-named-parameter, readability-convert-member-functions-to-static)

}  // namespace blitlens::cuda
