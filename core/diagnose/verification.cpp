#include "core/diagnose/verification.hpp"

#include <variant>

#include "core/cpu/backend.hpp"
#include "core/cuda/services.hpp"

namespace blitlens {
namespace {

void convert_on_cpu(const Frame& frame, Backends& backends, Image& result) {
  Recorder unrecorded;
  const Frame on_host =
      frame.memory() == Memory::cuda ? cuda::download(backends, frame, unrecorded) : frame;
  cpu::Backend::convert(std::get<HostPicture>(on_host.picture), result.view());
}

}  // namespace

std::string PixelError::describe() const {
  return fmt::format("wrong pixels: after {}, pixel {},{} is {} levels from the CPU's", step,
                     worst.x, worst.y, worst.levels);
}

PixelError check_newest(Pipeline& pipeline, const Settings& settings, const Frame& frame) {
  const Image newest = pipeline.read_back();
  Image expected(frame.format().size);
  convert_on_cpu(frame, pipeline.backends(), expected);

  PixelError error;
  const auto compare = [&](const Image& actual, std::string_view step) {
    if (const Difference worst = largest_difference(actual, expected);
        worst.levels > error.worst.levels) {
      error = {worst, step};
    }
  };

  std::string_view step = "convert";
  Settings so_far = settings;
  so_far.filters.clear();
  for (const Filter& filter : settings.filters) {
    pipeline.configure(so_far);
    pipeline.render(frame);
    Image input = pipeline.read_back();
    compare(input, step);
    std::visit(
        [&](const auto& operation) {
          cpu::Backend::apply(operation, input.view(), expected.view());
        },
        filter.prepare());
    step = filter.kind().name;
    so_far.filters.push_back(filter);
  }
  compare(newest, step);
  pipeline.configure(settings);
  return error;
}

}  // namespace blitlens
