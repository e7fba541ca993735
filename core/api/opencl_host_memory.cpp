#include "blitlens/opencl.hpp"
#include "core/api/opencl_handles.hpp"

namespace blitlens::opencl {

cv::Mat pinned_mat(cv::Size size, int type, cl_command_queue queue) {
  const std::size_t pitch = api::checked_row_bytes(size, type);
  const auto memory =
      std::make_shared<PinnedMemory>(api::checked_queue(queue), pitch * size.height);
  return wrap(memory->start(), size, type, pitch, memory);
}

struct Svm::Storage : Immovable {
  Storage(cv::Size its_size, int its_type, cl::CommandQueue its_queue)
      : size(its_size),
        type(its_type),
        queue(std::move(its_queue)),
        memory(Device(queue), bytes()) {}
  ~Storage() { queue.finish(); }

  std::size_t pitch() const { return api::checked_row_bytes(size, type); }
  std::size_t bytes() const { return pitch() * size.height; }

  cv::Size size;
  int type;
  cl::CommandQueue queue;
  SvmMemory memory;
  std::weak_ptr<const void> mapping;
};

Svm::Svm(cv::Size size, int type, cl_command_queue queue)
    : storage_(std::make_shared<Storage>(size, type, api::checked_queue(queue))) {}

void* Svm::data() const {
  return storage_->memory.pointer();
}

std::size_t Svm::pitch() const {
  return storage_->pitch();
}

cv::Mat Svm::map() const {
  Owner mapping = storage_->mapping.lock();
  if (!mapping) {
    check(storage_->queue.enqueueMapSVM(data(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                        storage_->bytes()),
          "clEnqueueSVMMap");
    // The weak pointer keeps this deleter, which therefore has to let go of the storage itself.
    const auto unmap = [storage = storage_](void* start) mutable {
      std::exchange(storage, nullptr)->queue.enqueueUnmapSVM(start);
    };
    storage_->mapping = mapping = std::shared_ptr<void>(data(), unmap);
  }
  return wrap(data(), storage_->size, storage_->type, pitch(), mapping);
}

}  // namespace blitlens::opencl
