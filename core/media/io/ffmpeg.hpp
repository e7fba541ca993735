#pragma once

#include <optional>
#include <string>
#include <string_view>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include "core/base/error.hpp"
#include "core/base/ownership.hpp"
#include "core/base/time.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

// Between times and FFmpeg's timestamps, to the nearest.

inline constexpr AVRational duration_tick{1, Duration::period::den};

inline std::int64_t to_ticks(Duration time, AVRational tick) {
  return av_rescale_q(time.count(), duration_tick, tick);
}

inline Duration from_ticks(std::int64_t ticks, AVRational tick) {
  return Duration(av_rescale_q(ticks, tick, duration_tick));
}

/// Empty for no timestamp, and for one so large that sums of times could overflow.
std::optional<Duration> time_of(std::int64_t timestamp, AVRational tick);

}  // namespace blitlens

namespace blitlens::ffmpeg {

using PacketPtr = Owned<AVPacket, av_packet_free>;
using FramePtr = Owned<AVFrame, av_frame_free>;
using CodecPtr = Owned<AVCodecContext, avcodec_free_context>;

/// Takes what one of FFmpeg's allocators returned.
template <class T>
T* allocated(T* object) {
  if (object == nullptr) {
    throw std::bad_alloc();
  }
  return object;
}

using ParametersPtr = Owned<AVCodecParameters, avcodec_parameters_free>;
ParametersPtr copy_of(const AVCodecParameters& parameters);

/// Empty if there is none.
std::string tag_of(const AVDictionary* tags, const std::string& key);

bool is_mp4(const AVInputFormat& format);  ///< or QuickTime
bool is_matroska(const AVInputFormat& format);
bool is_transport_stream(const AVInputFormat& format);
/// Whether its clock may jump anywhere: transport and program streams, and the like.
bool is_broadcast(const AVInputFormat& format);

std::string describe_status(int status);

/// Throws "`failure`: FFmpeg's words" if the status is an error.
void check(int status, std::string_view failure);

/// The first error that FFmpeg has logged on this thread since the last call, which usually says
/// more than the status. Always empty in a program that has set a log callback of its own.
std::string take_logged_error();

// Some things FFmpeg tells only its log. These too are for this thread, and need our callback.

/// The size of the last picture that it has refused as too large since the last call, or 0x0.
Size take_refused_size();

/// Whether a demuxer has logged an error since the last call.
bool take_demuxer_error();

/// Has `listener` called whenever a decoder makes do without something that it could not read.
/// `is_concealed` says that it paints over a part of the picture, which sound files never cause.
using DamageListener = void (*)(const AVCodecContext& decoder, bool is_concealed);
void on_damage(DamageListener listener);

}  // namespace blitlens::ffmpeg
