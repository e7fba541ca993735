#include "core/image/annotation_colours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace blitlens {
namespace {

/// Steps round the hues by the golden angle, which keeps any run of classes far apart. Hues that
/// come close again, 8 or 13 classes later, differ in saturation or brightness.
cv::Mat3b make_class_colours() {
  constexpr std::array<std::pair<float, float>, 3> shades{{{0.85F, 1}, {1, 0.85F}, {0.6F, 1}}};
  cv::Mat3f colours(1, class_colour_count);
  for (int index = 0; index < class_colour_count; ++index) {
    const double hue = std::fmod(135 + (360 * index / std::numbers::phi), 360);
    const auto [saturation, value] = shades.at(index % shades.size());
    colours(index) = {static_cast<float>(hue), saturation, value};
  }
  cv::cvtColor(colours, colours, cv::COLOR_HSV2RGB);
  cv::Mat3b levels;
  colours.convertTo(levels, CV_8U, 255);
  return levels;
}

/// "cat" for "cat 0.93", "cat: 93%" and "cat (0.93)". A whole number, as in "track 7", is no score.
std::string_view without_score(std::string_view text) {
  const std::size_t last = text.find_last_not_of("0123456789.%() ");
  const std::string_view tail = text.substr(last + 1);  // all of it, if `last` is npos
  const std::size_t mark = tail.find_last_of(".%");
  if (mark == std::string_view::npos) {
    return text;
  }
  const std::size_t gap = tail.find_last_of(" (", mark);
  const std::string_view name =
      text.substr(0, last + 1 + (gap == std::string_view::npos ? 0 : gap));
  return name.substr(0, name.find_last_not_of(" :,=") + 1);
}

/// FNV-1a, since std::hash may differ between builds.
int class_of_text(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char letter : text) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  }
  return static_cast<int>(hash % class_colour_count);
}

}  // namespace

cv::Vec3b class_colour(int class_id) {
  static const cv::Mat3b colours = make_class_colours();
  return colours(((class_id % class_colour_count) + class_colour_count) % class_colour_count);
}

cv::Vec3b colour_of(const Label& label, int otherwise) {
  if (label.colour) {
    return *label.colour;
  }
  if (label.class_id) {
    return class_colour(*label.class_id);
  }
  const std::string_view name = without_score(label.text);
  return class_colour(name.empty() ? otherwise : class_of_text(name));
}

int count_mask_labels(const FrameAnnotations& annotations) {
  const bool has_instances = annotations.mask_kind == MaskKind::instances;
  return static_cast<int>(
      std::max(annotations.mask_labels.size(), has_instances ? annotations.boxes.size() + 1 : 0));
}

const Label* mask_label(const FrameAnnotations& annotations, int value) {
  if (value < 1 || value >= count_mask_labels(annotations)) {
    return nullptr;
  }
  return std::cmp_less(value, annotations.mask_labels.size()) ? &annotations.mask_labels[value]
                                                              : &annotations.boxes[value - 1].label;
}

cv::Vec3b mask_colour(const FrameAnnotations& annotations, int value) {
  const Label* label = mask_label(annotations, value);
  return label != nullptr ? colour_of(*label, value) : class_colour(value);
}

}  // namespace blitlens
