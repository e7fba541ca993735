#pragma once

#include <stdexcept>
#include <string>

#include <fmt/format.h>
#include <opencv2/core.hpp>

#include "blitlens/view.hpp"
#include "core/base/text_file.hpp"
#include "core/image/format.hpp"

namespace blitlens::api {

/// Throws std::invalid_argument, for a caller's mistake.
template <class... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
  throw std::invalid_argument(fmt::format(format, std::forward<Args>(args)...));
}

/// Formats a size and type for a message, such as "1920x1080 CV_8UC4".
inline std::string describe(cv::Size size, int type) {
  return fmt::format("{}x{} {}", size.width, size.height, cv::typeToString(type));
}

/// A hint to append to an error about a three-channel type, or else empty. Describing NV12 as three
/// channels is a very common mistake.
inline std::string_view nv12_hint(int type) {
  return CV_MAT_CN(type) == 3 ? "; if this is NV12, it is not three channels but a Y plane and a "
                                "UV plane, which YuvPlanes gives"
                              : "";
}

/// Runs `work`, and turns an Error from it into std::invalid_argument. BadFile passes through.
auto errors_as_invalid_argument(const auto& work) {
  try {
    return work();
  } catch (const BadFile&) {
    throw;
  } catch (const Error& mistake) {
    reject("{}", mistake.what());
  }
}

inline PlaneExtent extent_of(const Pitched& view) {
  return {view.row_bytes(), static_cast<std::size_t>(view.size().height)};
}

// Each of these throws std::invalid_argument if its check fails.
void check_region(cv::Rect region, cv::Size within);
void check_two_dimensions(int dimensions);
/// Checks the size and type, and returns the bytes in a row without padding.
std::size_t checked_row_bytes(cv::Size size, int type);

inline void check_same_size(Size source, Size target) {
  if (source != target) {
    reject("the source is {}x{}, and the target {}x{}", source.width, source.height, target.width,
           target.height);
  }
}

void check_same_size_and_type(const auto& source, const auto& target) {
  if (cv::Size(source.size()) != target.size() || source.type() != target.type()) {
    reject("cannot copy {} to {}", describe(source.size(), source.type()),
           describe(target.size(), target.type()));
  }
}

}  // namespace blitlens::api
