#include "core/source/remote/shared_memory.hpp"

#include <utility>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace blitlens::remote {

Descriptor create_shared_memory(std::size_t bytes) {
  constexpr auto action = "create shared memory";
  Descriptor memory(
      checked(memfd_create("blitlens-imshow", MFD_CLOEXEC | MFD_ALLOW_SEALING), action));
  checked(ftruncate(memory.get(), static_cast<off_t>(bytes)), action);
  checked(fcntl(memory.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW), action);
  return memory;
}

SharedMemory::SharedMemory(const Descriptor& memory, std::size_t bytes) : bytes_(bytes) {
  constexpr auto action = "map shared memory";
  if ((checked(fcntl(memory.get(), F_GET_SEALS), action) & F_SEAL_SHRINK) == 0) {
    throw Error("the shared memory is not sealed against shrinking");
  }
  struct stat file{};
  checked(fstat(memory.get(), &file), action);
  if (std::cmp_less(file.st_size, bytes)) {
    throw Error("the shared memory has {} bytes instead of {}", file.st_size, bytes);
  }
  start_ = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
  if (start_ == MAP_FAILED) {
    throw_system_error(action);
  }
  madvise(start_, bytes, MADV_DONTFORK);
}

SharedMemory::~SharedMemory() {
  munmap(start_, bytes_);
}

}  // namespace blitlens::remote
