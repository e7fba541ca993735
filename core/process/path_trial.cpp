#include "core/process/path_trial.hpp"

#include "core/backends/cpu/convert.hpp"
#include "core/backends/cuda/services.hpp"
#include "core/image/test_pattern.hpp"

namespace blitlens {

void try_test_patterns(TransferPath& path, Backends& backends,
                       const std::function<Image()>& read_result) {
  // Two patterns in host memory, as from a software decoder, so that a stale result is detected. If
  // the path reads CUDA memory, two more there, as from NVDEC.
  const unsigned patterns = path.reads(Memory::cuda) ? 4 : 2;
  for (unsigned seed = 1; seed <= patterns; ++seed) {
    const Frame pattern = make_test_pattern({nv12, trial_size, {}}, seed);
    const Frame given = seed > 2 ? cuda::upload_frame(backends, pattern) : pattern;
    Recorder untimed;
    process_frame(path, given, {}, backends.kernel_monitor(), untimed);

    Image expected(trial_size);
    cpu::convert(std::get<HostPicture>(pattern.picture), expected.view());
    if (const Difference worst = largest_difference(read_result(), expected); worst.levels > 1) {
      throw Unavailable({fmt::format("the test pattern came back {} levels wrong at pixel {},{}",
                                     worst.levels, worst.x, worst.y),
                         "update the driver, which accepts the calls but loses the pixels"});
    }
  }
}

}  // namespace blitlens
