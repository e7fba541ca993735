#pragma once

#include <array>
#include <string>

extern "C" {
#include <libavfilter/avfilter.h>
}

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

inline constexpr std::array gif_formats{AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA};

/// Encodes frames in one of `gif_formats` as the packets of a GIF. A good palette depends on all
/// the frames that use it, so they are held back until it is made. To bound the memory, a long
/// video is split into runs of frames, and each run has its own palette.
class GifEncoder : Immovable {
 public:
  /// The runs of a recording last a second at most, so that a crash loses little.
  explicit GifEncoder(bool is_recording) : is_recording_(is_recording) {}

  /// The frames' times are in centiseconds. Call only after `receive` has returned false.
  void send(ffmpeg::FramePtr frame);
  /// Makes the palette for the frames that have been sent, if there are any.
  void end_run();
  /// Gets the next packet. False if the encoder needs another frame, or has ended.
  bool receive(AVPacket& packet);

 private:
  void begin_run(const AVFrame& first);
  void open_encoder(const AVFrame& first);
  void fit_into_file(AVPacket& packet);

  // These belong to the current run. `graph_` is null between runs.
  Owned<AVFilterGraph, avfilter_graph_free> graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
  ffmpeg::CodecPtr encoder_;
  std::size_t frames_ = 0;
  std::int64_t start_ = 0;
  bool has_transparency_ = false;
  bool is_run_complete_ = false;
  std::string colour_table_;  // empty in the first run, whose table is the file's global one

  bool is_first_run_ = true;
  bool is_recording_;
};

}  // namespace blitlens
