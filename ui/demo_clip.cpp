#include "ui/demo_clip.hpp"

#include <QResource>

#include <sys/mman.h>
#include <unistd.h>

#include "core/base/error.hpp"

namespace blitlens::ui {

const std::filesystem::path& demo_clip() {
  static const std::filesystem::path path = [] {
    const QByteArray clip = QResource(":/demo.mp4").uncompressedData();
    const int descriptor = memfd_create("demo.mp4", MFD_CLOEXEC);
    if (write(descriptor, clip.data(), clip.size()) != clip.size()) {
      throw Error("the demo clip cannot be unpacked");
    }
    return fmt::format("/proc/self/fd/{}", descriptor);
  }();
  return path;
}

}  // namespace blitlens::ui
