#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "core/base/ownership.hpp"
#include "core/gl/fence.hpp"
#include "core/gl/texture.hpp"
#include "core/render/frame_metadata.hpp"

namespace blitlens {

/// Textures between one writing and one showing thread, whose contexts share them. One is shown,
/// one is ready, and two can be written at once, so neither thread ever waits for the other, and
/// the shown one stays whole whatever happens to the writer.
class Swapchain : Immovable {
 public:
  static constexpr std::size_t length = 4;

  struct Slot {
    std::optional<gl::Texture> texture;
    std::optional<gl::Texture> original;  ///< the frame before its filters, if that was asked for
    FrameMetadata metadata;
    gl::Fence written;  ///< set by the writer
    gl::Fence read;     ///< set by `show`; the writer waits for it before it writes again
  };

  // For the writer.

  /// The slot that has been free the longest. The writer may hold two.
  std::size_t acquire();
  /// Of slots that it does not hold, the writer may only wait for `written`.
  Slot& slot(std::size_t index) { return slots_.at(index); }
  /// Makes a held slot the ready one. True if that displaces a frame that was never shown.
  bool publish(std::size_t index);
  /// Gives a held slot back unshown.
  void discard(std::size_t index);

  // For the showing thread.

  bool has_new();
  struct Shown {
    const gl::Texture& texture;
    const gl::Texture& original;  ///< `texture` again, if there is no other
    const FrameMetadata& metadata;
    bool is_new;  ///< false if this frame was shown before
  };
  using Draw = std::function<void(const Shown&)>;

  /// For a caller that draws later, in the writer's own context: makes the newest frame the shown
  /// one. The GL commands so far count as the last that read the frame shown before.
  std::optional<Shown> take_newest();

  /// Calls `draw` with the newest frame, if there has been any. GL holds its commands back until
  /// the texture is complete; the thread does not wait.
  void show(const Draw& draw);

 private:
  std::optional<Shown> advance();

  std::array<Slot, length> slots_;
  std::optional<std::size_t> shown_;

  std::mutex mutex_;  // guards the fields below
  std::vector<std::size_t> free_{0, 1, 2, 3};
  std::optional<std::size_t> ready_;
};

}  // namespace blitlens
