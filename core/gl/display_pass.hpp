#pragma once

#include <map>

#include "core/filters/display_transform.hpp"
#include "core/filters/recent_results.hpp"
#include "core/gl/program.hpp"
#include "core/gl/texture.hpp"
#include "core/image/view_settings.hpp"

namespace blitlens::gl {

/// Applies the display transform to a working texture, and writes an RGBA8 texture of the same
/// size. Use it only with the GL context that created it.
class DisplayPass {
 public:
  struct Input {
    const Texture& values;
    DisplayTable table;                   ///< if null, the values are only rounded
    const Texture* subtracted = nullptr;  ///< if set, the absolute difference is shown
    Channel channel = Channel::all;
  };

  /// Writes `area` of the target. It needs GL's default state and changes the viewport, so in a
  /// caller's context it needs a StateGuard and then a DrawStateGuard. The first use of each of the
  /// table's methods compiles a shader, and may throw.
  void run(const Input& input, const Texture& target, const Rect& area);

 private:
  const Program& program_for(int method);

  std::map<int, Program> programs_;  // software GL would run every branch of a combined shader
  RecentResults<DisplayTable, Texture> tables_;
  Name vertex_array_ = empty_vertex_array();
};

/// Downloads a working texture as it is shown with these settings, and blocks until that is done.
Image displayed_image(const Texture& texture, const WorkingFormat& format,
                      const DisplaySettings& settings);

}  // namespace blitlens::gl
