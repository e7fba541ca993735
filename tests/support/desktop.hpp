#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <opencv2/core.hpp>

#include "core/base/ownership.hpp"

struct xcb_connection_t;

namespace blitlens::test {

/// Sees and closes other processes' windows on the X display, as a user would. It needs no window
/// manager.
class Desktop : Immovable {
 public:
  using Window = std::uint32_t;

  /// Throws if there is no X display.
  Desktop();
  ~Desktop();

  /// A visible top-level window whose title contains the text.
  std::optional<Window> find(const std::string& title) const;
  /// Raises the window, and returns its pixels as BGR. Empty if the window has gone.
  cv::Mat grab(Window window) const;
  /// Does what the window's close button does.
  void close(Window window) const;

 private:
  std::uint32_t atom(const std::string& name) const;

  xcb_connection_t* connection_;
};

}  // namespace blitlens::test
