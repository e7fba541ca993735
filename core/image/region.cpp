#include "core/image/region.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>

#include "core/base/error.hpp"
#include "core/base/typed_text.hpp"

namespace blitlens {
namespace {

/// The sum of two such numbers still fits an int.
constexpr int largest_coordinate = 1'000'000'000;

/// Removes one of the separators, and the whole number after it, from the front of `text`.
std::optional<int> take_coordinate(std::initializer_list<std::string_view> separators,
                                   std::string_view& text) {
  const auto* separator = std::ranges::find_if(
      separators, [&](std::string_view candidate) { return text.starts_with(candidate); });
  if (separator == separators.end()) {
    return std::nullopt;
  }
  text = trimmed(text.substr(separator->size()));
  unsigned number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || number > largest_coordinate) {
    return std::nullopt;
  }
  text = trimmed({rest, text.end()});
  return static_cast<int>(number);
}

Rect mirrored_rect(Rect rect, Orientation orientation, Size upright) {
  if (orientation.flip_x) {
    rect.x = upright.width - rect.x - rect.size.width;
  }
  if (orientation.flip_y) {
    rect.y = upright.height - rect.y - rect.size.height;
  }
  return rect;
}

Rect transposed_rect(const Rect& rect, Orientation orientation) {
  return orientation.transpose ? Rect{rect.y, rect.x, rect.size.transposed()} : rect;
}

}  // namespace

Rect parse_rect(std::string_view text, std::string_view subject) {
  std::string_view rest = text;
  const std::optional<int> width = take_coordinate({""}, rest);
  const std::optional<int> height = take_coordinate({"x", "X", "\u00d7"}, rest);
  const std::optional<int> x = take_coordinate({"+"}, rest);
  const std::optional<int> y = take_coordinate({"+"}, rest);
  if (!width || !height || !x || !y || !rest.empty()) {
    throw Error("{} must be WxH+X+Y in whole pixels{}, such as 640x360+100+50, not '{}'", subject,
                text.find('-') != std::string_view::npos ? ", none of them negative" : "", text);
  }
  if (*width == 0 || *height == 0) {
    throw Error("{} must be at least 1 pixel wide and high, not '{}'", subject, text);
  }
  return {*x, *y, {*width, *height}};
}

std::string rect_text(const Rect& rect) {
  return fmt::format("{}x{}+{}+{}", rect.size.width, rect.size.height, rect.x, rect.y);
}

std::optional<Rect> clipped(const Rect& rect, Size picture) {
  const int left = std::max(rect.x, 0);
  const int top = std::max(rect.y, 0);
  const int right = std::min(rect.x + rect.size.width, picture.width);
  const int bottom = std::min(rect.y + rect.size.height, picture.height);
  if (left >= right || top >= bottom) {
    return std::nullopt;
  }
  return Rect{left, top, {right - left, bottom - top}};
}

Rect clipped_or_throw(const Rect& rect, Size picture, std::string_view subject) {
  const std::optional<Rect> inside = clipped(rect, picture);
  if (!inside) {
    throw Error("{} {} is outside the {}x{} picture", subject, rect_text(rect), picture.width,
                picture.height);
  }
  return *inside;
}

Rect stored_rect(const Rect& upright, Orientation orientation, Size stored) {
  return transposed_rect(mirrored_rect(upright, orientation, orientation.upright(stored)),
                         orientation);
}

Rect upright_rect(const Rect& rect, Orientation orientation, Size stored) {
  return mirrored_rect(transposed_rect(rect, orientation), orientation,
                       orientation.upright(stored));
}

}  // namespace blitlens
