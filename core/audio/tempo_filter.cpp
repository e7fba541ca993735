#include "core/audio/tempo_filter.hpp"

#include <algorithm>
#include <cmath>

#include "core/audio/audio_device.hpp"
#include "core/audio/sound_reader.hpp"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace blitlens {
namespace {

constexpr auto cannot_change_speed = "its speed cannot be changed";

}  // namespace

TempoFilter::TempoFilter(int rate, double speed)
    : format_(playback_format(rate)), graph_(ffmpeg::allocated(avfilter_graph_alloc())) {
  graph_->nb_threads = 1;
  const auto append = [this](AVFilterContext* previous, const char* name,
                             const std::string& options) {
    AVFilterContext* filter = nullptr;
    ffmpeg::check(avfilter_graph_create_filter(&filter, avfilter_get_by_name(name), name,
                                               options.c_str(), nullptr, graph_.get()),
                  cannot_change_speed);
    if (previous != nullptr) {
      ffmpeg::check(avfilter_link(previous, 0, filter, 0), cannot_change_speed);
    }
    return filter;
  };
  source_ = append(nullptr, "abuffer",
                   fmt::format("sample_fmt=flt:channel_layout=stereo:sample_rate={}", rate));
  // A fraction reads the same in every locale.
  const std::string tempo = fmt::format("tempo={}/1000000000", std::llround(speed * 1e9));
  sink_ = append(append(source_, "atempo", tempo), "abuffersink", "");
  // The filter overlaps windows of some 40 ms, so a sound begins early, and more so when stretched.
  delay_ = std::llround(rate * (0.01 + (0.025 * std::max((1 / speed) - 1, 0.0))));
  ffmpeg::check(avfilter_graph_config(graph_.get(), nullptr), cannot_change_speed);
}

std::vector<float> TempoFilter::process(std::span<const float> samples) {
  const ffmpeg::FramePtr frame =
      format_.silence(static_cast<int>(samples.size()) / playback_channels);
  std::ranges::copy(samples, reinterpret_cast<float*>(frame->data[0]));
  frame->pts = position_;
  position_ += frame->nb_samples;
  ffmpeg::check(av_buffersrc_add_frame(source_, frame.get()), cannot_change_speed);

  std::vector<float> ready(delay_ * playback_channels);
  delay_ = 0;
  while (av_buffersink_get_frame(sink_, frame.get()) >= 0) {
    const auto* first = reinterpret_cast<const float*>(frame->data[0]);
    ready.insert(ready.end(), first,
                 first + (std::ptrdiff_t{frame->nb_samples} * playback_channels));
    av_frame_unref(frame.get());
  }
  return ready;
}

}  // namespace blitlens
