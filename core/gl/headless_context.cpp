#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "core/base/error.hpp"
#include "core/gl/context.hpp"

namespace blitlens::gl {
namespace {

template <class Function>
Function extension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// Lists EGL devices with NVIDIA's first, since only they can share memory with CUDA. Mesa lists
/// its software device last.
std::vector<EGLDeviceEXT> devices_by_preference() {
  const auto list = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto text = extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  EGLint count = 0;
  if (list == nullptr || text == nullptr || list(0, nullptr, &count) == EGL_FALSE) {
    return {};
  }
  std::vector<EGLDeviceEXT> devices(count);
  list(count, devices.data(), &count);
  const auto nvidia = std::ranges::find_if(devices, [&](EGLDeviceEXT device) {
    const char* extensions = text(device, EGL_EXTENSIONS);
    return extensions != nullptr &&
           std::string_view(extensions).find("EGL_NV_device_cuda") != std::string_view::npos;
  });
  std::ranges::rotate(devices, nvidia);
  return devices;
}

class HeadlessContext final : public Context {
 public:
  HeadlessContext(EGLDisplay display, EGLContext context) : display_(display), context_(context) {}

  // The display is shared by the whole process, so it is not terminated.
  ~HeadlessContext() override {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
  }

  /// Creates an OpenGL 3.3 core context and makes it current. Null if the device cannot.
  static std::unique_ptr<Context> open(EGLDeviceEXT device) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
        eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
      return nullptr;
    }
    constexpr std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                               3,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               3,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                               EGL_NONE};
    EGLContext context =
        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context == EGL_NO_CONTEXT) {
      return nullptr;
    }
    auto owner = std::make_unique<HeadlessContext>(display, context);
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
      return nullptr;
    }
    return owner;
  }

 private:
  EGLDisplay display_;
  EGLContext context_;
};

}  // namespace

std::unique_ptr<Context> make_headless_context() {
  for (EGLDeviceEXT device : devices_by_preference()) {
    if (auto context = HeadlessContext::open(device)) {
      load_functions();
      return context;
    }
  }
  throw Unavailable({"no EGL device offers OpenGL 3.3",
                     "install the GPU's driver, or Mesa (libegl-mesa0 and libgl1-mesa-dri)"});
}

}  // namespace blitlens::gl
