#include "core/race/verification.hpp"

#include <variant>
#include <vector>

#include "core/backends/cpu/backend.hpp"

namespace blitlens {
namespace {

Image convert_on_cpu(const Frame& frame, Backends& backends) {
  Image result(frame.format().size);
  cpu::convert(std::get<HostPicture>(on_host(frame, backends).picture), result.view());
  return result;
}

Image render_alone(Pipeline& pipeline, const Frame& frame) {
  pipeline.render(frame);
  return pipeline.read_back();
}

}  // namespace

Image filter_on_cpu(const Filter& filter, Image input, const std::optional<Image>& before) {
  Image result(input.size());
  cpu::Stream stream;
  Image memory = before.value_or(input);
  std::visit(
      [&]<class Kind>(const Kind& operation) {
        if constexpr (std::is_same_v<Kind, ops::PointOp>) {
          cpu::Backend::apply({operation, memory.view(), true}, input.view(), result.view(),
                              stream);
        } else if constexpr (!std::is_same_v<Kind, ops::UserKernel>) {
          cpu::Backend::apply(operation, input.view(), result.view(), stream);
        }
      },
      filter.kind()->prepare(filter.values()));
  return result;
}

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
  std::optional<Image> expected = convert_on_cpu(frame, pipeline.backends());
  std::string_view step = "convert";
  PixelError error;
  const auto check = [&](const Image& actual) {
    if (expected) {
      error.include({largest_difference(actual, *expected), step});
    }
  };

  Settings so_far = settings;
  so_far.filters.clear();
  for (const Filter& filter : settings.filters) {
    pipeline.configure(so_far);
    const Image input = render_alone(pipeline, frame);
    check(input);
    std::optional<Image> before;
    if (needs_previous({filter}) && frame.previous &&
        frame.previous->format().size == input.size()) {
      before = render_alone(pipeline, *frame.previous);
    }
    expected = filter.kind() != nullptr ? std::optional(filter_on_cpu(filter, input, before))
                                        : std::nullopt;
    step = filter.name();
    so_far.filters.push_back(filter);
  }
  check(newest);
  pipeline.configure(settings);
  return error;
}

PixelError check_overlapping(Pipeline& pipeline, std::span<const Frame> frames) {
  pipeline.read_back();  // consume any earlier frame, so that only `frames` count as new
  // The images are compared afterwards, since copying a frame to the host would leave the device
  // idle.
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
