#pragma once

#include <map>
#include <optional>
#include <span>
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

// Conversions between Durations and FFmpeg's timestamps, rounded to the nearest.

inline constexpr AVRational duration_tick{1, Duration::period::den};

inline std::int64_t to_ticks(Duration time, AVRational tick) {
  return av_rescale_q(time.count(), duration_tick, tick);
}

inline Duration from_ticks(std::int64_t ticks, AVRational tick) {
  return Duration(av_rescale_q(ticks, tick, duration_tick));
}

/// Converts a timestamp. Empty for AV_NOPTS_VALUE, and for a value so large that sums of times
/// could overflow.
std::optional<Duration> time_of(std::int64_t timestamp, AVRational tick);

}  // namespace blitlens

namespace blitlens::ffmpeg {

using PacketPtr = Owned<AVPacket, av_packet_free>;
using FramePtr = Owned<AVFrame, av_frame_free>;
using CodecPtr = Owned<AVCodecContext, avcodec_free_context>;

/// Returns the result of an FFmpeg allocator, or throws std::bad_alloc if it is null.
template <class T>
T* allocated(T* object) {
  if (object == nullptr) {
    throw std::bad_alloc();
  }
  return object;
}

using ParametersPtr = Owned<AVCodecParameters, avcodec_parameters_free>;
ParametersPtr copy_of(const AVCodecParameters& parameters);

/// Options by FFmpeg's names.
using Options = std::map<std::string, std::string>;

/// Options in the form in which FFmpeg's functions take and consume them.
class Dictionary : Immovable {
 public:
  explicit Dictionary(const Options& options);
  ~Dictionary() { av_dict_free(&entries_); }

  AVDictionary** address() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

/// Gives the packet a copy of these bytes, which may be its own, in place of its data.
void replace_data(AVPacket& packet, std::span<const std::uint8_t> bytes);

/// Frees an AVIOContext from `avio_alloc_context`, with its buffer.
void free_custom_io(AVIOContext* io);

/// The value of a metadata tag. Empty if there is no such tag.
std::string tag_of(const AVDictionary* tags, const std::string& key);

bool is_mp4(const AVInputFormat& format);  ///< also true for QuickTime
bool is_matroska(const AVInputFormat& format);
bool is_transport_stream(const AVInputFormat& format);
/// Whether the format's timestamps may jump anywhere, as in transport and program streams.
bool is_broadcast(const AVInputFormat& format);

std::string describe_status(int status);

/// If `status` is an error, throws an Error of `failure` followed by FFmpeg's description.
void check(int status, std::string_view failure);

/// The first error that FFmpeg has logged on this thread since the last call, which usually says
/// more than the status. Always empty in a program that has set a log callback of its own.
std::string take_logged_error();

// FFmpeg reports the following only in its log. Like `take_logged_error`, these functions apply to
// the calling thread, and need Blitlens's log callback.

/// The size of the last picture that FFmpeg has refused as too large since the last call, or 0x0.
Size take_refused_size();

/// Whether a demuxer has logged an error since the last call.
bool take_demuxer_error();

/// `on_damage` sets a listener that is called whenever a decoder works around data that it could
/// not read. `is_concealed` says that the decoder paints over part of the picture, which never
/// happens for an undamaged file.
using DamageListener = void (*)(const AVCodecContext& decoder, bool is_concealed);
void on_damage(DamageListener listener);

}  // namespace blitlens::ffmpeg
