#include "core/diagnose/verification.hpp"

#include <variant>
#include <vector>

#include "core/cpu/backend.hpp"
#include "core/cuda/services.hpp"

namespace blitlens {
namespace {

Image convert_on_cpu(const Frame& frame, Backends& backends) {
  Recorder unrecorded;
  const Frame on_host =
      frame.memory() == Memory::cuda ? cuda::download(backends, frame, unrecorded) : frame;
  Image result(frame.format().size);
  cpu::Backend::convert(std::get<HostPicture>(on_host.picture), result.view());
  return result;
}

}  // namespace

std::string PixelError::describe() const {
  return fmt::format("wrong pixels: after {}, pixel {},{} is {} levels from the CPU's", step,
                     worst.x, worst.y, worst.levels);
}

void PixelError::include(const PixelError& other) {
  if (other.worst.levels > worst.levels) {
    *this = other;
  }
}

PixelError check_newest(Pipeline& pipeline, const Settings& settings, const Frame& frame) {
  const Image newest = pipeline.read_back();
  Image expected = convert_on_cpu(frame, pipeline.backends());
  PixelError error;
  std::string_view step = "convert";
  Settings so_far = settings;
  so_far.filters.clear();
  for (const Filter& filter : settings.filters) {
    pipeline.configure(so_far);
    pipeline.render(frame);
    Image input = pipeline.read_back();
    error.include({largest_difference(input, expected), step});
    std::visit(
        [&](const auto& operation) {
          cpu::Backend::apply(operation, input.view(), expected.view());
        },
        filter.kind()->prepare(filter.values()));
    step = filter.name();
    so_far.filters.push_back(filter);
  }
  error.include({largest_difference(newest, expected), step});
  pipeline.configure(settings);
  return error;
}

PixelError check_overlapping(Pipeline& pipeline, std::span<const Frame> frames) {
  pipeline.read_back();  // so that what is new from here on is theirs
  // Compared only afterwards, since bringing a frame to the host would make the device idle.
  std::vector<Image> shown;
  const auto keep_if_new = [&](const Swapchain::Shown& showing) {
    if (showing.is_new) {
      shown.push_back(showing.texture.read());
    }
  };
  for (const Frame& frame : frames) {
    pipeline.submit(frame);
    pipeline.swapchain().show(keep_if_new);
  }
  pipeline.finish();
  pipeline.swapchain().show(keep_if_new);

  PixelError error;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    error.include({largest_difference(shown.at(i), convert_on_cpu(frames[i], pipeline.backends())),
                   "convert"});
  }
  return error;
}

}  // namespace blitlens
