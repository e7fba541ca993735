#include "core/render/swapchain.hpp"

#include <utility>

namespace blitlens {

std::size_t Swapchain::acquire() {
  const std::scoped_lock lock(mutex_);
  const std::size_t index = free_.at(0);
  free_.erase(free_.begin());
  return index;
}

void Swapchain::lengthen() {
  const std::scoped_lock lock(mutex_);
  while (in_use_ < full_length) {
    free_.push_back(in_use_++);
  }
}

bool Swapchain::publish(std::size_t index) {
  const std::scoped_lock lock(mutex_);
  const std::optional<std::size_t> displaced = std::exchange(ready_, index);
  if (displaced) {
    free_.push_back(*displaced);
  }
  return displaced.has_value();
}

void Swapchain::discard(std::size_t index) {
  const std::scoped_lock lock(mutex_);
  free_.push_back(index);
}

bool Swapchain::has_new() {
  const std::scoped_lock lock(mutex_);
  return ready_.has_value();
}

std::optional<Swapchain::Shown> Swapchain::take_newest() {
  if (shown_) {
    slots_.at(*shown_).read = gl::Fence::insert();
  }
  return advance();
}

void Swapchain::show(const Draw& draw) {
  if (const std::optional<Shown> shown = advance()) {
    Slot& slot = slots_.at(shown_.value_or(0));
    slot.written.wait_on_gpu();
    draw(*shown);
    slot.read = gl::Fence::insert();
  }
}

/// Marks the ready frame, if there is one, as shown, and frees the previously shown slot.
std::optional<Swapchain::Shown> Swapchain::advance() {
  bool is_new = false;
  {
    const std::scoped_lock lock(mutex_);
    is_new = ready_.has_value();
    if (is_new) {
      if (shown_) {
        free_.push_back(*shown_);
      }
      shown_ = std::exchange(ready_, std::nullopt);
    }
  }
  if (!shown_) {
    return std::nullopt;
  }
  const Slot& slot = slots_.at(*shown_);
  const auto find = [&](Role role, const gl::Texture* otherwise) {
    const std::optional<gl::Texture>& texture = slot.textures.at(role);
    return texture ? &*texture : otherwise;
  };
  const gl::Texture* texture = find(picture, nullptr);
  if (texture == nullptr) {
    return std::nullopt;
  }
  return Shown{*texture, *find(original, texture), slot.metadata, is_new, find(mask, nullptr)};
}

}  // namespace blitlens
