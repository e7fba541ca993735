#include "core/source/decoder_choice.hpp"

#include "core/backends/cuda/services.hpp"

namespace blitlens {

DecoderOptions decoder_options(DecoderChoice choice, Backends& backends) {
  if (choice == DecoderChoice::software) {
    return {.why_not_nvdec = "software decoding was chosen"};
  }
  try {
    return {.nvdec = cuda::open_nvdec(backends), .insist_on_nvdec = choice == DecoderChoice::nvdec};
  } catch (const Error& error) {
    if (choice == DecoderChoice::nvdec) {
      throw Unavailable(
          {fmt::format("NVDEC is unavailable: {}", error.what()), use_software_decoding});
    }
    return {.why_not_nvdec = error.what()};
  }
}

}  // namespace blitlens
