#include "core/media/io/input_kind.hpp"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "core/media/io/url.hpp"

namespace blitlens {

bool is_pipe_camera_or_url(const std::filesystem::path& name) {
  std::error_code absent;
  return name == "-" || is_fifo(name, absent) || is_url(name);
}

}  // namespace blitlens
