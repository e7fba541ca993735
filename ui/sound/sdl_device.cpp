#include "ui/sound/sdl_device.hpp"

#include <mutex>
#include <string_view>
#include <utility>

#include <SDL.h>
#include <dlfcn.h>

#include "core/base/error.hpp"

namespace blitlens::ui {
namespace {

/// SDL's functions that open and close things are not thread-safe, and each window has a device.
std::mutex& sdl_mutex() {
  static std::mutex mutex;
  return mutex;
}

// NOLINTNEXTLINE(cert-dcl50-cpp,modernize-avoid-variadic-functions): the signature is ALSA's
void ignore_alsa_error(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                       const char* /*format*/, ...) {}

/// Without a sound card, ALSA prints eight lines at every attempt. SDL's error has the reason.
void silence_alsa() {
  static void* const alsa = dlopen("libasound.so.2", RTLD_LAZY);
  if (void* set_handler = alsa != nullptr ? dlsym(alsa, "snd_lib_error_set_handler") : nullptr) {
    reinterpret_cast<int (*)(decltype(&ignore_alsa_error))>(set_handler)(ignore_alsa_error);
  }
}

/// How many buffers a driver keeps ahead of the speaker, since SDL 2 does not report the latency.
int buffers_ahead_of(std::string_view driver) {
  if (driver == "disk" || driver == "dummy") {
    return 0;
  }
  return driver == "pulseaudio" ? 1 : 2;
}

void release_sdl() {
  SDL_QuitSubSystem(SDL_INIT_AUDIO);
  if (SDL_WasInit(SDL_INIT_AUDIO) == 0) {
    SDL_Quit();
  }
}

class SdlDevice final : public AudioDevice {
 public:
  explicit SdlDevice(Fill fill) : fill_(std::move(fill)) {
    const std::scoped_lock lock(sdl_mutex());
    // SDL would otherwise turn SIGINT and SIGTERM into events, which nothing here reads.
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "Blitlens");
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_STREAM_NAME, "Video");
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_STREAM_ROLE, "Movie");
    silence_alsa();

    SDL_AudioSpec wanted{};
    wanted.freq = 48000;
    wanted.format = AUDIO_F32SYS;
    wanted.channels = playback_channels;
    wanted.samples = 1024;
    wanted.userdata = &fill_;
    wanted.callback = [](void* own_fill, Uint8* bytes, int count) {
      (*static_cast<Fill*>(own_fill))({reinterpret_cast<float*>(bytes), count / sizeof(float)});
    };
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
      id_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, &spec_,
                                SDL_AUDIO_ALLOW_FREQUENCY_CHANGE | SDL_AUDIO_ALLOW_SAMPLES_CHANGE);
    }
    if (id_ == 0) {
      const std::string why = SDL_GetError();
      release_sdl();
      throw Error("there is no audio device ({})", why);
    }
    buffers_ahead_ = buffers_ahead_of(SDL_GetCurrentAudioDriver());
    SDL_PauseAudioDevice(id_, 0);
  }

  ~SdlDevice() override {
    const std::scoped_lock lock(sdl_mutex());
    SDL_CloseAudioDevice(id_);
    release_sdl();
  }

  int rate() const override { return spec_.freq; }

  Duration latency() const override {
    return Duration(std::chrono::seconds(buffers_ahead_)) * spec_.samples / spec_.freq;
  }

  bool is_connected() const override { return SDL_GetAudioDeviceStatus(id_) != SDL_AUDIO_STOPPED; }

 private:
  Fill fill_;
  SDL_AudioSpec spec_{};
  SDL_AudioDeviceID id_ = 0;
  int buffers_ahead_ = 0;
};

}  // namespace

std::unique_ptr<AudioDevice> open_sdl_device(AudioDevice::Fill fill) {
  return std::make_unique<SdlDevice>(std::move(fill));
}

}  // namespace blitlens::ui
