#pragma once

#include <array>

#include "core/base/ownership.hpp"

namespace blitlens::gl {

/// For working in a caller's GL context. It sets the state on which creating, uploading and reading
/// textures depend to GL's defaults, and restores the caller's state when it is destroyed.
class StateGuard : Immovable {
 public:
  StateGuard();
  ~StateGuard();

 private:
  int texture_ = 0;
  int pack_buffer_ = 0;
  int unpack_buffer_ = 0;
  int read_framebuffer_ = 0;
  int draw_framebuffer_ = 0;
  std::array<int, 8> pixel_store_{};
  std::array<bool, 2> is_enabled_{};
  std::array<unsigned char, 4> colour_mask_{};
};

}  // namespace blitlens::gl
