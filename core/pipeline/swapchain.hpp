#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>

#include "core/base/ownership.hpp"
#include "core/gl/fence.hpp"
#include "core/gl/texture.hpp"
#include "core/image/frame.hpp"
#include "core/timing/ledger.hpp"

namespace blitlens {

struct Strategy;

/// What a finished texture holds.
struct Caption {
  Presentation presentation;
  PictureFormat source;
  const Strategy* strategy = nullptr;
  Configuration configuration = 0;

  bool operator==(const Caption&) const = default;
};

/// Three textures between one writing and one showing thread, whose contexts share them. One is
/// being written, one is ready, and one is shown, so neither thread ever waits for the other, and
/// the shown one stays whole whatever happens to the writer.
class Swapchain : Immovable {
 public:
  static constexpr std::size_t length = 3;

  struct Slot {
    std::optional<gl::Texture> texture;
    Caption caption;
    gl::Fence written;  ///< set by the writer
    gl::Fence read;     ///< set by `show`; the writer waits for it before it writes again
  };

  // For the writer.

  std::size_t writing() const { return writing_; }
  /// Of slots other than `writing()`, it may only wait for `written`.
  Slot& slot(std::size_t index) { return slots_.at(index); }
  /// Makes the written slot the ready one. True if that displaces a frame that was never shown.
  bool publish();

  // For the showing thread.

  /// `is_new` is false if this frame was shown before.
  using Draw = std::function<void(const gl::Texture& texture, const Caption& caption, bool is_new)>;
  /// Calls `draw` with the newest frame, if there has been any. GL holds its commands back until
  /// the texture is complete; the thread does not wait.
  void show(const Draw& draw);

 private:
  std::array<Slot, length> slots_;
  std::size_t writing_ = 0;
  std::size_t shown_ = 1;

  std::mutex mutex_;  // guards the fields below
  std::size_t ready_ = 2;
  bool ready_is_new_ = false;
};

}  // namespace blitlens
