#pragma once

#include <cstdint>
#include <string>

#include <opencv2/core/types.hpp>

namespace blitlens {

struct Modifiers {
  bool shift = false;
  bool control = false;
  bool alt = false;

  bool operator==(const Modifiers&) const = default;
};

/// A key that the user pressed in a window of `imshow`.
struct KeyPress {
  /// The character that the key types, such as "q" or "Q", or else its name, such as "Escape". At
  /// most 32 bytes of UTF-8.
  std::string key;
  Modifiers modifiers = {};
  int frame = 0;  ///< which image of a batch was on screen; 0 if it was a single image

  bool operator==(const KeyPress&) const = default;
};

enum class MouseButton : std::uint8_t { left, right, middle };

/// A click on the image in a window of `imshow`.
struct Click {
  /// The column and the row of the pixel, in the image as it was given, at any zoom and rotation.
  cv::Point pixel;
  MouseButton button = MouseButton::left;
  Modifiers modifiers = {};
  int frame = 0;  ///< which image of a batch was on screen; 0 if it was a single image

  bool operator==(const Click&) const = default;
};

}  // namespace blitlens
