#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "core/base/ownership.hpp"
#include "core/gl/fence.hpp"
#include "core/gl/texture.hpp"
#include "core/render/frame_metadata.hpp"

namespace blitlens {

/// Passes textures from one writing thread to one showing thread, whose GL contexts share objects.
/// One slot is shown, one is ready, and two can be written at once. Neither thread ever waits for
/// the other, and the shown texture stays intact even if the writer fails.
class Swapchain : Immovable {
 public:
  static constexpr std::size_t length = 4;
  /// The most slots that the writer may hold after `lengthen`, and how many slots there are then.
  static constexpr std::size_t longest_batch = 4;
  static constexpr std::size_t full_length = longest_batch + 2;

  /// The textures of a slot, as indices; see Shown.
  enum Role : std::uint8_t { picture, original, mask, role_count };
  template <class T>
  using ForEachRole = std::array<T, role_count>;

  struct Slot {
    ForEachRole<std::optional<gl::Texture>> textures;  ///< only those that the frame has
    FrameMetadata metadata;
    gl::Fence written;  ///< set by the writer
    gl::Fence read;     ///< set by `show`; the writer waits for it before it writes again

    void wait_until_free() const {
      written.wait();
      read.wait();
    }
  };

  // For the writer.

  /// Takes the slot that has been free the longest, and returns its index. The writer may hold two.
  std::size_t acquire();
  /// Puts the slots from `length` up into use, for good.
  void lengthen();
  /// On a slot that it does not hold, the writer may only wait for the `written` fence.
  Slot& slot(std::size_t index) { return slots_.at(index); }
  /// Marks a held slot as ready to show. Returns true if it replaces a frame that was never shown.
  bool publish(std::size_t index);
  /// Frees a held slot without showing it.
  void discard(std::size_t index);

  // For the showing thread.

  bool has_new();
  struct Shown {
    const gl::Texture& texture;
    /// The frame's reference, or else its unfiltered copy. Same as `texture` if there is neither.
    const gl::Texture& original;
    const FrameMetadata& metadata;
    bool is_new = false;  ///< false if this frame was shown before
    /// The mask of the frame's annotations, in its own size and working format. Null if none.
    const gl::Texture* mask = nullptr;
  };
  using Draw = std::function<void(const Shown&)>;

  /// Marks the newest frame as shown and returns it, for a caller that draws later in the writer's
  /// own GL context. The GL commands issued so far are taken to be the last that read the
  /// previously shown frame.
  std::optional<Shown> take_newest();

  /// Calls `draw` with the newest frame, if any has been published. The GPU delays the drawing
  /// commands until the texture is complete; the calling thread does not wait.
  void show(const Draw& draw);

 private:
  std::optional<Shown> advance();

  std::array<Slot, full_length> slots_;
  std::optional<std::size_t> shown_;

  std::mutex mutex_;  // guards the fields below
  std::vector<std::size_t> free_{0, 1, 2, 3};
  std::size_t in_use_ = length;
  std::optional<std::size_t> ready_;
};

}  // namespace blitlens
