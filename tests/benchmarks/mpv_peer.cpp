#include "tests/benchmarks/mpv_peer.hpp"

#include <array>
#include <clocale>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <EGL/egl.h>
#include <mpv/client.h>
#include <mpv/render_gl.h>

#include "core/base/time.hpp"
#include "core/gl/context.hpp"
#include "core/gl/framebuffer.hpp"

namespace blitlens::benchmark {
namespace {

constexpr Size target_size{1920, 1080};

constexpr std::array<std::pair<const char*, const char*>, 14> fastest_options{{
    {"vo", "libmpv"},
    {"audio", "no"},
    {"sub", "no"},
    {"osd-level", "0"},
    {"untimed", "yes"},
    {"framedrop", "no"},
    {"video-timing-offset", "0"},
    {"scale", "bilinear"},
    {"cscale", "bilinear"},
    {"dscale", "bilinear"},
    {"dither-depth", "no"},
    {"gpu-dumb-mode", "yes"},
    {"vd-lavc-dr", "yes"},
    {"ytdl", "no"},
}};

void check(int status, std::string_view what) {
  if (status < 0) {
    throw Error("libmpv: {}: {}", what, mpv_error_string(status));
  }
}

class Mpv : Immovable {
 public:
  Mpv(const std::filesystem::path& file, const MpvSetup& setup) {
    if (!player_) {
      throw Error("libmpv did not start");
    }
    for (const auto& [name, value] : fastest_options) {
      set(name, value);
    }
    set("hwdec", setup.hwdec);
    set("gpu-hwdec-interop", std::string_view(setup.hwdec) == "no" ? "no" : "auto");
    set("opengl-pbo", setup.uses_pbo ? "yes" : "no");
    check(mpv_initialize(player_.get()), "starting");
    // Observe these properties, because querying them on the rendering thread could deadlock.
    for (const char* name : {"hwdec-current", "frame-drop-count", "decoder-frame-drop-count"}) {
      check(mpv_observe_property(player_.get(), 0, name, MPV_FORMAT_STRING), name);
    }
    start_renderer();
    std::array<const char*, 3> load{"loadfile", file.c_str(), nullptr};
    check(mpv_command_async(player_.get(), 0, load.data()), "loadfile");
  }

  void play(int frames, const gl::Framebuffer& target) {
    mpv_opengl_fbo fbo{static_cast<int>(target.name()), target_size.width, target_size.height, 0};
    int waits_until_due = 0;
    std::array<mpv_render_param, 3> parameters{
        {{MPV_RENDER_PARAM_OPENGL_FBO, &fbo},
         {MPV_RENDER_PARAM_BLOCK_FOR_TARGET_TIME, &waits_until_due}}};
    while (frames > 0) {
      wait_for_update();
      if ((mpv_render_context_update(renderer_.get()) & MPV_RENDER_UPDATE_FRAME) != 0) {
        frames -= next_is_new() ? 1 : 0;
        check(mpv_render_context_render(renderer_.get(), parameters.data()), "rendering");
      }
    }
    gl::finish();
  }

  void expect(const std::string& property, std::string_view value) {
    read_events();
    if (properties_[property] != value) {
      throw Error("libmpv's {} is '{}', not '{}'", property, properties_[property], value);
    }
  }

 private:
  void set(const char* name, const char* value) {
    check(mpv_set_option_string(player_.get(), name, value), name);
  }

  void start_renderer() {
    // With libglvnd, the functions from eglGetProcAddress also work in a GLX context.
    mpv_opengl_init_params functions{[](void* /*context*/, const char* name) {
      return reinterpret_cast<void*>(eglGetProcAddress(name));
    }};
    std::string api = MPV_RENDER_API_TYPE_OPENGL;
    int advanced = 1;  // lets libmpv decode directly into GL buffers
    std::array<mpv_render_param, 4> parameters{{{MPV_RENDER_PARAM_API_TYPE, api.data()},
                                                {MPV_RENDER_PARAM_OPENGL_INIT_PARAMS, &functions},
                                                {MPV_RENDER_PARAM_ADVANCED_CONTROL, &advanced}}};
    mpv_render_context* renderer = nullptr;
    check(mpv_render_context_create(&renderer, player_.get(), parameters.data()), "using GL");
    renderer_.reset(renderer);
    mpv_render_context_set_update_callback(
        renderer, [](void* self) { static_cast<Mpv*>(self)->on_update(); }, this);
  }

  void on_update() {
    const std::scoped_lock lock(mutex_);
    has_update_ = true;
    updated_.notify_one();
  }

  void wait_for_update() {
    std::unique_lock lock(mutex_);
    if (!updated_.wait_for(lock, std::chrono::seconds(10),
                           [this] { return std::exchange(has_update_, false); })) {
      throw Error("libmpv has stopped giving frames");
    }
  }

  bool next_is_new() const {
    mpv_render_frame_info info{};
    check(mpv_render_context_get_info(renderer_.get(), {MPV_RENDER_PARAM_NEXT_FRAME_INFO, &info}),
          "asking for the next frame");
    return (info.flags & (MPV_RENDER_FRAME_INFO_PRESENT | MPV_RENDER_FRAME_INFO_REDRAW |
                          MPV_RENDER_FRAME_INFO_REPEAT)) == MPV_RENDER_FRAME_INFO_PRESENT;
  }

  void read_events() {
    for (const mpv_event* event = mpv_wait_event(player_.get(), 0);
         event->event_id != MPV_EVENT_NONE; event = mpv_wait_event(player_.get(), 0)) {
      if (event->event_id == MPV_EVENT_PROPERTY_CHANGE) {
        const auto& change = *static_cast<const mpv_event_property*>(event->data);
        properties_[change.name] =
            change.format == MPV_FORMAT_STRING ? *static_cast<char**>(change.data) : "";
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable updated_;
  bool has_update_ = false;
  std::map<std::string, std::string> properties_;
  Owned<mpv_handle, mpv_terminate_destroy> player_{mpv_create()};
  Owned<mpv_render_context, mpv_render_context_free> renderer_;
};

}  // namespace

double mpv_fps(const std::filesystem::path& file, const MpvSetup& setup, int warm_up_frames,
               int timed_frames) {
  static_cast<void>(std::setlocale(LC_NUMERIC, "C"));  // libmpv needs "C"; Qt set the user's
  const gl::Texture screen(target_size);
  const gl::Framebuffer target(screen);
  const Image blank = screen.read();
  Mpv mpv(file, setup);
  mpv.play(warm_up_frames, target);

  const auto start = Clock::now();
  mpv.play(timed_frames, target);
  const Duration taken = Clock::now() - start;

  mpv.expect("hwdec-current", setup.hwdec);
  mpv.expect("frame-drop-count", "0");
  mpv.expect("decoder-frame-drop-count", "0");
  if (largest_difference(screen.read(), blank).levels == 0) {
    throw Error("libmpv has drawn nothing");
  }
  return timed_frames / in_seconds(taken);
}

}  // namespace blitlens::benchmark
