#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/image/geometry.hpp"

// Rectangles that users choose: a filter's region, a crop and the selection. Users give them in the
// upright picture, and backends work on the stored picture.
namespace blitlens {

/// Parses `WxH+X+Y`, such as 640x360+100+50. Spaces and a multiplication sign are allowed. For any
/// other text it throws an Error that begins with `subject`, such as "--crop".
Rect parse_rect(std::string_view text, std::string_view subject);
/// The rectangle as text that `parse_rect` accepts.
std::string rect_text(const Rect& rect);

/// The part of the rectangle that is inside a picture of this size. Empty if there is none.
std::optional<Rect> clipped(const Rect& rect, Size picture);
/// Like `clipped`, but throws an Error that begins with `subject` if no part is inside.
Rect clipped_or_throw(const Rect& rect, Size picture, std::string_view subject);

/// Maps a rectangle of the upright picture to the stored picture, whose size is `stored`.
Rect stored_rect(const Rect& upright, Orientation orientation, Size stored);
/// The inverse of `stored_rect`.
Rect upright_rect(const Rect& rect, Orientation orientation, Size stored);

}  // namespace blitlens
