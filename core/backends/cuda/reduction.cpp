#include "core/backends/cuda/backend.hpp"

namespace blitlens::cuda {

void Backend::Reduction::begin(std::size_t words, Stream& stream) {
  const std::size_t bytes = words * sizeof(std::uint32_t);
  results_ = &device_memory_.reserve(bytes);
  fetched_ = {reinterpret_cast<std::uint32_t*>(host_memory_.reserve(bytes).start()), words};
  check(cudaMemsetAsync(results_->start().pointer, 0, bytes, stream.get()), "cudaMemsetAsync");
}

void Backend::Reduction::launch(const FloatCall& call, const Operands& operands,
                                const Target& target, Stream& stream) {
  if (is_rgba8_histogram(call)) {
    launch::histogram(operands.other, operands.source, results_->start(), target, stream.get());
    check_launch("the histogram kernel");
  } else {
    backend_->launch(call, operands, target, stream,
                     reinterpret_cast<unsigned*>(results_->start().pointer));
  }
}

void Backend::Reduction::fetch(Stream& stream, Recorder& recorder) {
  const std::size_t bytes = fetched_.size_bytes();
  stream.time(Stage::copy("counts", Memory::cuda, Memory::pinned, bytes), recorder, [&] {
    stream.copy(results_->start(), reinterpret_cast<HostAddress>(fetched_.data()), bytes);
  });
}

}  // namespace blitlens::cuda
