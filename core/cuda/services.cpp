#include "core/cuda/services.hpp"

#include "core/cuda/backend.hpp"

namespace blitlens::cuda {
namespace {

struct DownloadBuffer : Growing<PinnedMemory> {};

}  // namespace

Facts facts(Backends& backends) {
  return backends.get<Backend>().device().facts();
}

HostPicture download(Backends& backends, const CudaPicture& source, Recorder& recorder) {
  Stream& stream = backends.get<Backend>().stream();
  const std::size_t bytes = source.format.bytes();
  const auto target =
      HostPicture::packed(source.format, backends.get<DownloadBuffer>().reserve(bytes).start());
  stream.time(Stage::copy("from NVDEC", Memory::cuda, Memory::pinned, bytes), recorder, [&] {
    stream.copy(source, target);
    stream.synchronize();
  });
  return target;
}

}  // namespace blitlens::cuda
