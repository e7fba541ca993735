#include "core/source/parallel/parallel_policy.hpp"

#include <algorithm>

namespace blitlens {

int AdaptiveParallelPolicy::max_decoders(const NvdecDevice* nvdec, std::size_t frame_bytes) const {
  if (nvdec == nullptr) {
    return 1;  // one software decoder already uses every core
  }
  // The extra decoders may take a quarter of the free GPU memory. A decoder needs the memory of 27
  // frames for a stream with 4 reference frames, and a stream can have 16.
  constexpr std::size_t frames_per_decoder = 40;
  const std::size_t extra = nvdec->free_bytes() / 4 / frames_per_decoder / frame_bytes;
  return static_cast<int>(std::min<std::size_t>(nvdec->engines(), 1 + extra));
}

}  // namespace blitlens
