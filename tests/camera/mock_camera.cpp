// A V4L2 driver for LD_PRELOAD. It makes a regular file named mock-camera look like a camera that
// gives four 64x32 YUYV pictures from that file, and is then unplugged, or stalls if
// MOCK_CAMERA_STALLS is set.
#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <string_view>

#include <dlfcn.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

namespace {

constexpr unsigned picture_count = 4;
constexpr unsigned picture_bytes = 64 * 32 * 2;

/// Returns 0 or an error number.
int dequeue(v4l2_buffer& buffer) {
  static unsigned given = 0;
  if (given == picture_count) {
    return std::getenv("MOCK_CAMERA_STALLS") != nullptr ? EAGAIN : ENODEV;
  }
  buffer.index = given++;
  buffer.bytesused = picture_bytes;
  buffer.timestamp = {1, 40'000L * buffer.index};
  return 0;
}

// NOLINTBEGIN(cppcoreguidelines-pro-type-union-access)
int answer(unsigned request, void* data) {
  switch (request) {
    case VIDIOC_QUERYCAP:
      static_cast<v4l2_capability*>(data)->capabilities =
          V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
      return 0;
    case VIDIOC_G_INPUT:
      *static_cast<int*>(data) = 0;
      return 0;
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT:
      static_cast<v4l2_format*>(data)->fmt.pix = {
          .width = 64, .height = 32, .pixelformat = V4L2_PIX_FMT_YUYV, .field = V4L2_FIELD_NONE};
      return 0;
    case VIDIOC_G_PARM:
      static_cast<v4l2_streamparm*>(data)->parm.capture.timeperframe = {1, 25};
      return 0;
    case VIDIOC_REQBUFS:
      static_cast<v4l2_requestbuffers*>(data)->count = picture_count;
      return 0;
    case VIDIOC_QUERYBUF: {
      auto& buffer = *static_cast<v4l2_buffer*>(data);
      buffer.length = picture_bytes;
      buffer.m.offset = picture_bytes * buffer.index;
      return 0;
    }
    case VIDIOC_DQBUF:
      return dequeue(*static_cast<v4l2_buffer*>(data));
    case VIDIOC_ENUMINPUT:
    case VIDIOC_QBUF:
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
      return 0;
    default:
      return ENOTTY;
  }
}
// NOLINTEND(cppcoreguidelines-pro-type-union-access)

}  // namespace

// NOLINTBEGIN(*-vararg, *-variadic-functions, *-inconsistent-declaration-parameter-name,
// *-array-to-pointer-decay)
extern "C" [[gnu::visibility("default")]] int stat(const char* path, struct stat* status) noexcept {
  const auto real = reinterpret_cast<int (*)(const char*, struct stat*)>(dlsym(RTLD_NEXT, "stat"));
  const int result = real(path, status);
  if (result == 0 && std::string_view(path).ends_with("mock-camera")) {
    status->st_mode = S_IFCHR | S_IRUSR | S_IWUSR;
    status->st_rdev = makedev(81, 0);
  }
  return result;
}

extern "C" [[gnu::visibility("default")]] int ioctl(int file, unsigned long request, ...) noexcept {
  va_list arguments;
  va_start(arguments, request);
  void* data = va_arg(arguments, void*);
  va_end(arguments);
  if (_IOC_TYPE(request) != 'V') {
    return reinterpret_cast<decltype(&ioctl)>(dlsym(RTLD_NEXT, "ioctl"))(file, request, data);
  }
  errno = answer(static_cast<unsigned>(request), data);
  return errno == 0 ? 0 : -1;
}
// NOLINTEND(*-vararg, *-variadic-functions, *-inconsistent-declaration-parameter-name,
// *-array-to-pointer-decay)
