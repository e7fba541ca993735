#include "core/pipeline/swapchain.hpp"

#include <utility>

namespace blitlens {

bool Swapchain::publish() {
  const std::scoped_lock lock(mutex_);
  std::swap(writing_, ready_);
  return std::exchange(ready_is_new_, true);
}

void Swapchain::show(const Draw& draw) {
  bool is_new = false;
  {
    const std::scoped_lock lock(mutex_);
    is_new = std::exchange(ready_is_new_, false);
    if (is_new) {
      std::swap(shown_, ready_);
    }
  }
  Slot& slot = slots_.at(shown_);
  if (slot.texture) {
    slot.written.wait_on_gpu();
    draw(*slot.texture, slot.caption, is_new);
    slot.read = gl::Fence::insert();
  }
}

}  // namespace blitlens
