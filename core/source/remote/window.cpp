#include "core/source/remote/window.hpp"

#include <optional>

namespace blitlens::remote {

void Window::report_failure(bool is_connected) {
  std::optional<std::string> failure = sender_.take_problem();
  if (!failure && !is_connected && !sender_.has_viewer_started() && !is_settled_) {
    if (const std::optional<std::string> how = viewer_.failure()) {
      failure = *how +
                " before it had a window; see its message on standard error, and check that the "
                "display works";
    }
  }
  if (failure && !is_settled_) {
    is_settled_ = true;
    throw Error("imshow cannot show \"{}\": {}", title_, *failure);
  }
}

void Window::close() {
  is_settled_ = true;
  sender_.close();
}

}  // namespace blitlens::remote
