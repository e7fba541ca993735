#pragma once

#include <array>
#include <vector>

#include "core/base/ownership.hpp"

namespace blitlens::gl {

/// Extends a StateGuard, which must outlive it, to the state that a DisplayPass depends on or
/// changes. It is separate because most frames need no pass, and reading all this state takes time.
class DrawStateGuard : Immovable {
 public:
  DrawStateGuard();
  ~DrawStateGuard();

 private:
  struct TextureUnit {
    int texture = 0;
    int sampler = 0;
  };

  int program_ = 0;
  int vertex_array_ = 0;
  int active_unit_ = 0;
  std::array<int, 4> viewport_{};
  std::array<int, 2> polygon_modes_{};
  std::array<TextureUnit, 3> units_;
  std::vector<unsigned> disabled_;
  bool was_blending_;
};

}  // namespace blitlens::gl
