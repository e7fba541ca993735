#include "core/media/io/cameras.hpp"

#include <algorithm>
#include <fstream>
#include <system_error>

#include <dlfcn.h>

#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/name_fields.hpp"

namespace blitlens {

std::vector<Camera> list_cameras(const std::filesystem::path& classes) {
  std::vector<Camera> cameras;
  std::error_code none;
  for (const std::filesystem::path& device : std::filesystem::directory_iterator(classes, none)) {
    const auto attribute = [&](const char* name) {
      std::string line;
      std::getline(std::ifstream(device / name), line);
      return line;
    };
    // A USB camera has a second device for its metadata, with the next index.
    const bool is_metadata =
        read_symlink(device / "device/driver", none).filename() == "uvcvideo" &&
        attribute("index").find_last_of("13579") != std::string::npos;
    if (device.filename().native().starts_with("video") && !is_metadata) {
      cameras.push_back({"/dev" / device.filename(), attribute("name")});
    }
  }
  std::ranges::sort(cameras, is_naturally_before,
                    [](const Camera& camera) { return camera.path.native(); });
  return cameras;
}

const AVInputFormat& camera_format() {
  static const AVInputFormat* const format = [] {
    // The two libraries always have the same major version.
    const std::string name = fmt::format("libavdevice.so.{}", LIBAVFORMAT_VERSION_MAJOR);
    void* library = dlopen(name.c_str(), RTLD_NOW);
    void* register_all = library != nullptr ? dlsym(library, "avdevice_register_all") : nullptr;
    if (register_all == nullptr) {
      throw Error("a camera needs FFmpeg's {}, which is not installed", name);
    }
    reinterpret_cast<void (*)()>(register_all)();
    return av_find_input_format("video4linux2");
  }();
  if (format == nullptr) {
    throw Error("this FFmpeg was built without V4L2");
  }
  return *format;
}

}  // namespace blitlens
