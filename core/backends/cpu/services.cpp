#include "core/backends/cpu/services.hpp"

#include "core/backends/common/composed_path.hpp"
#include "core/backends/cpu/backend.hpp"
#include "core/image/mat.hpp"

namespace blitlens::cpu {
namespace {

class CpuExecutor final : public AnyExecutor {
 public:
  explicit CpuExecutor(Backend& backend) : executor_(backend) {}

  void run(const AnyPicture& source, const AnyTarget& target, void* /*stream*/,
           const Work& work) override {
    Stream stream;
    executor_.run(std::get<HostPicture>(source), std::get<OutputSpec>(target), stream, work,
                  untimed_);
  }

 private:
  Executor<Backend> executor_;
  Recorder untimed_;
};

/// The CPU writes the output in place, so there is nothing to download.
class MemorySink {
 public:
  MemorySink(const Backend& /*backend*/, const OutputSpec& output) : output_(&output) {}

  void deliver(Recorder& /*recorder*/, const auto& draw) { draw(*output_); }

 private:
  const OutputSpec* output_;
};

}  // namespace

Frame deinterlace(const Frame& frame) {
  const auto picture_of = [](const std::shared_ptr<const Frame>& neighbour) {
    return neighbour ? std::optional(std::get<HostPicture>(neighbour->picture)) : std::nullopt;
  };
  const auto backend = std::make_shared<Backend>();  // which owns the result
  Recorder untimed;
  return {.picture = blitlens::deinterlace(*backend, frame, picture_of(frame.previous),
                                           std::get<HostPicture>(frame.picture),
                                           picture_of(frame.next), untimed),
          .owner = backend};
}

cv::Mat process(const HostPicture& source, const FilterChain& chain, const HostPicture* previous,
                Orientation orientation) {
  Backend backend;
  Executor<Backend> executor(backend);
  Recorder untimed;
  const std::vector<Pass> passes = passes_for(chain);
  if (previous != nullptr) {
    executor.run_to_scratch(*previous, backend.stream(),
                            {.passes = passes, .orientation = orientation}, untimed);
  }
  const PictureFormat format = working_format_for(source.format).at(source.format.size);
  cv::Mat result(cv_size(format.size), cv_type(format));
  executor.run(source, HostPixels::packed(format, result.data), backend.stream(),
               {.passes = passes, .history_valid = previous != nullptr, .orientation = orientation},
               untimed);
  return result;
}

std::unique_ptr<AnyExecutor> open_executor(Backends& backends) {
  return std::make_unique<CpuExecutor>(backends.get<Backend>());
}

std::unique_ptr<TransferPath> open_memory_path(Backends& backends, const OutputSpec& output) {
  return compose_path<Backend, Uploader, MemorySink>(backends, output);
}

Frame allocate(Backends& /*backends*/, const PictureFormat& format) {
  const auto memory = std::make_shared<std::vector<std::uint8_t>>(format.bytes());
  return {.picture = HostPicture::packed(format, memory->data()), .owner = memory};
}

}  // namespace blitlens::cpu
