#include "ui/session/demo_clip.hpp"

#include <cerrno>
#include <system_error>

#include <QResource>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/error.hpp"

namespace blitlens::ui {
namespace {

/// The demo clip's path, which is empty until the clip has been unpacked.
std::filesystem::path& unpacked_clip() {
  static std::filesystem::path path;
  return path;
}

}  // namespace

const std::filesystem::path& demo_clip() {
  std::filesystem::path& path = unpacked_clip();
  if (path.empty()) {
    const QByteArray clip = QResource(":/demo.mp4").uncompressedData();
    const int descriptor = memfd_create("demo.mp4", MFD_CLOEXEC);
    for (qsizetype done = 0; done < clip.size();) {
      const ssize_t written =
          descriptor < 0 ? -1 : write(descriptor, clip.data() + done, clip.size() - done);
      if (written < 0) {
        throw Error("the demo clip cannot be unpacked: {}", std::generic_category().message(errno));
      }
      done += written;
    }
    path = fmt::format("/proc/self/fd/{}", descriptor);
  }
  return path;
}

bool is_demo_clip(const std::filesystem::path& path) {
  return !path.empty() && path == unpacked_clip();
}

}  // namespace blitlens::ui
