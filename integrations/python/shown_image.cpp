#include "integrations/python/shown_image.hpp"

#include <array>
#include <stdexcept>
#include <string>
#include <tuple>

#include <fmt/format.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "integrations/python/bindings.hpp"

namespace blitlens::python {
namespace {

/// A Label's text, class id and colour.
using LabelFields =
    std::tuple<std::string, std::optional<int>, std::optional<std::array<std::uint8_t, 3>>>;

Label label_of_fields(const LabelFields& fields) {
  const auto& [text, class_id, colour] = fields;
  return {text, class_id, colour ? std::optional(cv::Vec3b(colour->data())) : std::nullopt};
}

template <class Labelled>
void assign_labels(std::vector<Labelled>& items, const std::vector<LabelFields>& labels) {
  items.resize(labels.size());
  for (std::size_t index = 0; index < labels.size(); ++index) {
    items[index].label = label_of_fields(labels[index]);
  }
}

/// One frame of an array, as HWC.
Array frame_as_hwc(const Array& array, std::string_view axes, std::int64_t frame) {
  const Elements& whole = array.elements();
  Elements image{.data = whole.data, .type = whole.type, .device = whole.device};
  if (axes.starts_with('N')) {
    image.data += frame * whole.strides.at(0);
  }
  for (const char name : {'H', 'W', 'C'}) {
    if (const std::size_t axis = axes.find(name); axis != std::string_view::npos) {
      image.shape.push_back(whole.shape.at(axis));
      image.strides.push_back(whole.strides.at(axis));
    }
  }
  return array.view(std::move(image));
}

/// Joins the first two axes of an array that has three.
Array as_rows(const Array& array) {
  if (array.shape().size() != 3) {
    return array;
  }
  const Extents& steps = array.elements().strides;
  const Array even = steps[0] == array.shape()[1] * steps[1] ? array : array.copy();
  Elements rows = even.elements();
  rows.shape[1] *= rows.shape[0];
  rows.shape.erase(rows.shape.begin());
  rows.strides.erase(rows.strides.begin());
  return even.view(std::move(rows));
}

std::optional<Tensor> add_if_given(ShownImage& shown, const std::optional<Array>& array) {
  return array ? std::optional(shown.add(*array)) : std::nullopt;
}

}  // namespace

ShownImage::ShownImage(const Array& pixels, std::string_view axes, std::int64_t frame,
                       bool is_bgr) {
  image.pixels = add(frame_as_hwc(pixels, axes, frame));
  image.order = is_bgr ? ChannelOrder::bgr : ChannelOrder::rgb;
}

Tensor ShownImage::add(const Array& array) {
  if (const std::optional<int> own = array.device(); own && !device) {
    device = own;
    stream = array.stream();
  } else if (own && own != device) {
    throw std::invalid_argument(
        fmt::format("the arrays are on both cuda:{} and cuda:{}", *device, *own));
  }
  return arrays.emplace_back(array).tensor();
}

void bind_shown_image(nb::module_& module) {
  using namespace nb::literals;
  nb::enum_<Colormap>(module, "Colormap")
      .value("gray", Colormap::gray)
      .value("turbo", Colormap::turbo)
      .value("viridis", Colormap::viridis)
      .value("magma", Colormap::magma)
      .value("coolwarm", Colormap::coolwarm)
      .value("labels", Colormap::labels);

  nb::class_<ShownImage>(module, "ShownImage")
      .def(nb::init<const Array&, std::string_view, std::int64_t, bool>())
      .def("set_range",
           [](ShownImage& self, double low, double high) {
             self.image.options.display.range = ValueRange{low, high};
           })
      .def("fit_range", [](ShownImage& self) { self.image.options.display.fits_range = true; })
      .def("set_colormap",
           [](ShownImage& self, Colormap map) { self.image.options.display.colormap = map; })
      .def(
          "set_boxes",
          [](ShownImage& self, const Array& boxes, const std::vector<LabelFields>& labels,
             const std::optional<Array>& classes) {
            self.image.boxes = self.add(as_rows(boxes));
            self.image.box_classes = add_if_given(self, classes);
            assign_labels(self.image.options.annotations.boxes, labels);
          },
          "boxes"_a, "labels"_a, "classes"_a.none())
      .def(
          "set_points",
          [](ShownImage& self, const Array& points, const std::vector<LabelFields>& labels,
             const std::optional<Array>& classes) {
            self.image.points = self.add(as_rows(points));
            self.image.point_classes = add_if_given(self, classes);
            assign_labels(self.image.options.annotations.points, labels);
          },
          "points"_a, "labels"_a, "classes"_a.none())
      .def("set_mask",
           [](ShownImage& self, const Array& mask, bool is_of_boxes) {
             self.image.mask = self.add(mask);
             if (is_of_boxes) {
               self.image.options.annotations.mask_kind = MaskKind::instances;
             }
           })
      .def("set_instance_masks",
           [](ShownImage& self, const Array& stack) {
             self.image.instance_masks = self.add(frame_as_hwc(stack, "CHW", 0));
           })
      .def("set_mask_labels", [](ShownImage& self, const std::vector<LabelFields>& labels) {
        for (const LabelFields& fields : labels) {
          self.image.options.annotations.mask_labels.push_back(label_of_fields(fields));
        }
      });
}

}  // namespace blitlens::python
