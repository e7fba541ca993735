#include "core/backends/cuda/runtime/exportable_memory.hpp"

namespace blitlens::cuda {

ExportableMemory::ExportableMemory(const Device& device, std::size_t bytes) {
  const CUmemLocation location{.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device.ordinal()};
  const CUmemAllocationProp kind{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                 .location = location};
  std::size_t page = 1;
  BLITLENS_DRIVER(cuMemGetAllocationGranularity, &page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  bytes_ = (bytes + page - 1) / page * page;
  try {
    BLITLENS_DRIVER(cuMemCreate, &allocation_, bytes_, &kind, 0);
    map(device);
  } catch (const Error&) {
    free();
    throw;
  }
}

ExportableMemory::ExportableMemory(const Device& device, const gl::ForeignMemory& exported)
    : bytes_(exported.bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the descriptor itself as a pointer
  void* handle = reinterpret_cast<void*>(static_cast<std::intptr_t>(exported.descriptor));
  try {
    BLITLENS_DRIVER(cuMemImportFromShareableHandle, &allocation_, handle,
                    CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    map(device);
  } catch (const Error&) {
    free();
    throw;
  }
}

void ExportableMemory::map(const Device& device) {
  const CUmemAccessDesc access{
      .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device.ordinal()},
      .flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  BLITLENS_DRIVER(cuMemAddressReserve, &address_, bytes_, 0, 0, 0);
  BLITLENS_DRIVER(cuMemMap, address_, bytes_, 0, allocation_, 0);
  BLITLENS_DRIVER(cuMemSetAccess, address_, bytes_, &access, 1);
}

ExportableMemory::~ExportableMemory() {
  free();
}

CudaAddress ExportableMemory::start() const {
  return {reinterpret_cast<std::uint8_t*>(address_)};  // NOLINT(performance-no-int-to-ptr)
}

gl::ForeignMemory ExportableMemory::export_descriptor() const {
  gl::ForeignMemory memory{.bytes = bytes_};
  BLITLENS_DRIVER(cuMemExportToShareableHandle, &memory.descriptor, allocation_,
                  CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0);
  return memory;
}

// NOLINTNEXTLINE(bugprone-exception-escape): a driver that can allocate can also free
void ExportableMemory::free() const noexcept {
  if (address_ != 0) {
    BLITLENS_DRIVER_FUNCTION(cuMemUnmap)(address_, bytes_);
    BLITLENS_DRIVER_FUNCTION(cuMemAddressFree)(address_, bytes_);
  }
  if (allocation_ != 0) {
    BLITLENS_DRIVER_FUNCTION(cuMemRelease)(allocation_);
  }
}

}  // namespace blitlens::cuda
