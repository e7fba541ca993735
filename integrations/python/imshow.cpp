// The calls behind blitlens/_imshow.py. Each releases the GIL, since even a quick one can wait for
// another thread that is opening a window.

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "integrations/python/gil.hpp"
#include "integrations/python/shown_image.hpp"

namespace blitlens::python {
namespace {

using WaitLimit = std::chrono::milliseconds;

void show_one_image(std::string_view title, const ShownImage& shown) {
  const OnDevice scope(shown.device);
  imshow(title, shown.image, shown.stream);
}

void show_batch(std::string_view title, const std::vector<const ShownImage*>& frames) {
  std::vector<TensorImage> images;
  const ShownImage* on_device = frames.at(0);
  for (const ShownImage* frame : frames) {
    if (!on_device->device) {
      on_device = frame;
    } else if (frame->device && frame->device != on_device->device) {
      throw std::invalid_argument("the frames of a batch must not be on different CUDA devices");
    }
    images.push_back(frame->image);
  }
  const OnDevice scope(on_device->device);
  imshow(title, images, on_device->stream);
}

std::optional<std::tuple<std::string, bool, bool, bool, int>> next_key(std::string_view title,
                                                                       int milliseconds) {
  const std::optional<KeyPress> press = wait_for_key(title, WaitLimit(milliseconds));
  if (!press) {
    return std::nullopt;
  }
  const auto [shift, control, alt] = press->modifiers;
  return std::tuple(press->key, shift, control, alt, press->frame);
}

std::optional<std::tuple<int, int, int, bool, bool, bool, int>> next_click(std::string_view title,
                                                                           int milliseconds) {
  const std::optional<Click> click = wait_for_click(title, WaitLimit(milliseconds));
  if (!click) {
    return std::nullopt;
  }
  const auto [shift, control, alt] = click->modifiers;
  return std::tuple(click->pixel.x, click->pixel.y, static_cast<int>(click->button), shift, control,
                    alt, click->frame);
}

}  // namespace

void bind_imshow(nb::module_& module) {
  const nb::call_guard<WithoutGil> unlocked;
  module.def("show_image", &show_one_image, unlocked);
  module.def("show_batch", &show_batch, unlocked);
  module.def("is_window_open", &is_window_open, unlocked);
  module.def("close_window", &close_window, unlocked);
  module.def("close_windows", &close_windows, unlocked);
  module.def("flush_windows", &flush_windows, unlocked);
  module.def(
      "wait_for_window",
      [](std::string_view title, int milliseconds) {
        return wait_for_window(title, WaitLimit(milliseconds));
      },
      unlocked);
  module.def(
      "wait_for_windows",
      [](int milliseconds) { return wait_for_windows(WaitLimit(milliseconds)); }, unlocked);
  module.def("wait_for_key", &next_key, unlocked);
  module.def("wait_for_click", &next_click, unlocked);
}

}  // namespace blitlens::python
