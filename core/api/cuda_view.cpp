#include "blitlens/cuda.hpp"
#include "blitlens/cuda_streams.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/api/reader_mark.hpp"

namespace blitlens {

std::size_t api::cuda_pitch(cv::Size size, int type) {
  return cv::alignSize(checked_row_bytes(size, type), 256);
}

void api::check_on_current_device(const cuda::View& view) {
  if (const int current = current_cuda_device(); view.device() != current) {
    reject("the surface is on cuda:{}, and the current device is cuda:{}", view.device(), current);
  }
}

namespace cuda {
namespace {

PendingCopy pending_copy_of(const cv::Mat& mat, const View& view, cudaStream_t stream) {
  return PendingCopy([mat, view, wait = api::cuda_waiter(stream)] { wait(); });
}

}  // namespace

View::View(CUdeviceptr start, cv::Size size, int type, std::size_t pitch, Owner owner)
    : Pitched(size, type, pitch, 0), base_(start), owner_(std::move(owner)) {
  if (start == 0) {
    api::reject("a null pointer is not device memory");
  }
  const api::CudaAllocation allocation = api::cuda_allocation_at(start);
  check_within(allocation.bytes_left);
  device_ = allocation.device;
}

View::View(void* start, cv::Size size, int type, std::size_t pitch, Owner owner)
    : View(reinterpret_cast<CUdeviceptr>(start), size, type, pitch, std::move(owner)) {}

View::View(const cv::cuda::GpuMat& mat)
    : View(mat.data, mat.size(), mat.type(), mat.step, std::make_shared<cv::cuda::GpuMat>(mat)) {}

View::View(const OwningGpuMat& mat)
    : View(mat.data, mat.size(), mat.type(), mat.step,
           api::reader_mark_of(mat.owner()) != nullptr ? mat.owner()
                                                       : std::make_shared<OwningGpuMat>(mat)) {}

View View::allocate(cv::Size size, int type) {
  const std::size_t pitch = api::cuda_pitch(size, type);
  const std::shared_ptr<void> memory = api::allocate_on_cuda(pitch * size.height);
  return {memory.get(), size, type, pitch, memory};
}

void* View::data() const {
  return reinterpret_cast<void*>(address());  // NOLINT(performance-no-int-to-ptr)
}

OwningGpuMat View::gpu_mat() const {
  return {cv::cuda::GpuMat(size(), type(), data(), pitch()), owner_};
}

View View::operator()(cv::Rect region) const {
  View part = *this;
  part.crop(region);
  return part;
}

View View::reshape(int channels) const {
  View reshaped = *this;
  reshaped.regroup(channels);
  return reshaped;
}

int current_device() {
  return api::current_cuda_device();
}

int device_of(const void* memory) {
  return api::cuda_allocation_at(reinterpret_cast<CUdeviceptr>(memory)).device;
}

DeviceScope::~DeviceScope() = default;

View PooledMemory::view(cv::Size size, int type, std::size_t pitch) const {
  return {memory_.get(), size, type, pitch, memory_};
}

cv::Mat pinned_mat(cv::Size size, int type) {
  const std::size_t pitch = api::checked_row_bytes(size, type);
  const std::shared_ptr<void> memory = api::allocate_pinned_for_cuda(pitch * size.height);
  return wrap(memory.get(), size, type, pitch, memory);
}

PendingCopy copy(const cv::Mat& source, const View& target, cudaStream_t stream) {
  api::check_two_dimensions(source.dims);
  api::check_same_size_and_type(source, target);
  api::cuda_copy_rows({source.data, source.step}, {target.data(), target.pitch()},
                      api::extent_of(target), stream);
  return pending_copy_of(source, target, stream);
}

PendingCopy copy(const View& source, cv::Mat& target, cudaStream_t stream) {
  if (target.empty()) {
    target.create(source.size(), source.type());
  }
  api::check_two_dimensions(target.dims);
  api::check_same_size_and_type(source, target);
  api::cuda_copy_rows({source.data(), source.pitch()}, {target.data, target.step},
                      api::extent_of(source), stream);
  return pending_copy_of(target, source, stream);
}

void copy(const View& source, const View& target, cudaStream_t stream) {
  api::check_same_size_and_type(source, target);
  api::cuda_copy_rows({source.data(), source.pitch()}, {target.data(), target.pitch()},
                      api::extent_of(source), stream);
}

}  // namespace cuda
}  // namespace blitlens
