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
  Storage(cv::Size image_size, int image_type, const cl::CommandQueue& command_queue)
      : size(image_size),
        type(image_type),
        queue(command_queue),
        memory(Device(command_queue), bytes()) {}
  ~Storage() { queue.get().finish(); }

  std::size_t pitch() const { return api::checked_row_bytes(size, type); }
  std::size_t bytes() const { return pitch() * size.height; }

  cv::Size size;
  int type;
  Queue queue;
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
    HostAddress host =
        storage_->memory.map(storage_->queue, CL_MAP_READ | CL_MAP_WRITE, storage_->bytes());
    // The weak pointer keeps this deleter alive, so it has to release the storage itself.
    const auto unmap = [storage = storage_](HostAddress start) mutable {
      const std::shared_ptr<Storage> held = std::move(storage);
      // A deleter must not throw. The queue's next call reports any failure.
      refusal_from([&] { SvmMemory::unmap(held->queue, start); });
    };
    storage_->mapping = mapping = std::shared_ptr<std::uint8_t>(host, unmap);
    storage_->queue.synchronize();
  }
  return wrap(data(), storage_->size, storage_->type, pitch(), mapping);
}

}  // namespace blitlens::opencl
