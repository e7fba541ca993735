#pragma once

#include <span>
#include <vector>

#include "core/media/decode/sound_decoder.hpp"

extern "C" {
#include <libavfilter/avfilter.h>
}

namespace blitlens {

/// Changes the speed of playback's samples and keeps their pitch, with FFmpeg's atempo filter.
class TempoFilter {
 public:
  TempoFilter(int rate, double speed);

  /// Takes the next samples, and returns those that are ready, if any.
  std::vector<float> process(std::span<const float> samples);

 private:
  SoundFormat format_;
  Owned<AVFilterGraph, avfilter_graph_free> graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
  std::int64_t position_ = 0;
  std::int64_t delay_ = 0;  // the silent samples that go before the first output
};

}  // namespace blitlens
