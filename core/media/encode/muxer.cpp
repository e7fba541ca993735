#include "core/media/encode/muxer.hpp"

#include <algorithm>
#include <array>

#include "core/base/scoped_c_locale.hpp"
#include "core/media/decode/tags.hpp"
#include "core/media/encode/colour_metadata.hpp"
#include "core/media/encode/source_tracks.hpp"

extern "C" {
#include <libavutil/opt.h>
}

namespace blitlens {
namespace {

constexpr auto cannot_write = "cannot be written";

void set_orientation(AVStream& stream, Orientation orientation) {
  constexpr std::int32_t one = 1 << 16;
  const std::int32_t x = orientation.flip_x ? -one : one;
  const std::int32_t y = orientation.flip_y ? -one : one;
  const std::array matrix = orientation.transpose ? std::array{0, y, 0, x, 0, 0, 0, 0, 1 << 30}
                                                  : std::array{x, 0, 0, 0, y, 0, 0, 0, 1 << 30};
  ffmpeg::add_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX,
                        {reinterpret_cast<const std::uint8_t*>(matrix.data()), sizeof matrix});
}

}  // namespace

Muxer::Muxer(const std::filesystem::path& file, const Encoding& encoding, const Encoder& encoder,
             SourceTracks* tracks)
    : output_(make_output(*encoding.type)),
      video_(ffmpeg::allocated(avformat_new_stream(output_.get(), nullptr))),
      tick_(encoder.context().time_base),
      tracks_(tracks) {
  const AVCodecContext& context = encoder.context();
  ffmpeg::check(avcodec_parameters_from_context(video_->codecpar, &context), cannot_write);
  video_->time_base = tick_;
  video_->avg_frame_rate = context.framerate;
  video_->sample_aspect_ratio = context.sample_aspect_ratio;
  video_->disposition = AV_DISPOSITION_DEFAULT;
  if (context.codec_id == AV_CODEC_ID_HEVC && encoding.type->timing == Timing::edit_list) {
    video_->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');  // the only HEVC tag that Apple plays
  }
  if (const Orientation orientation = encoder.shape().orientation; orientation != Orientation{}) {
    set_orientation(*video_, orientation);
  }
  add_colour_metadata(*output_, *video_, encoder.shape());
  if (tracks_ != nullptr) {
    tracks_->add_to(*output_, *video_);
  }
  const ScopedCLocale plain_numbers;  // for tags that muxers parse, such as a location
  ffmpeg::check(avio_open(&output_->pb, ("file:" + file.string()).c_str(), AVIO_FLAG_WRITE),
                cannot_write);
  if (encoding.is_recording) {
    growing_.emplace(*output_, file);
  }
  ffmpeg::check(avformat_write_header(output_.get(), nullptr), cannot_write);
  if (growing_) {
    growing_->after_header();
  }
  if (tracks_ != nullptr) {
    tracks_->after_header(*output_);
  }
}

void Muxer::write(AVPacket& video) {
  end_ = std::max(end_, from_ticks(video.pts + video.duration, tick_));
  const Duration due = from_ticks(video.dts, tick_);
  av_packet_rescale_ts(&video, tick_, video_->time_base);
  if (tracks_ != nullptr) {
    tracks_->write_before(due);
    const std::int64_t lead = to_ticks(tracks_->lead(), video_->time_base);
    video.pts += lead;
    video.dts += lead;
  }
  if (video_->codecpar->codec_id == AV_CODEC_ID_GIF) {
    // The muxer takes a frame's delay from the next frame's time, which the last frame lacks.
    constexpr std::int64_t longest_delay = 65535;
    ffmpeg::check(av_opt_set_int(output_->priv_data, "final_delay",
                                 std::min(video.duration, longest_delay), 0),
                  cannot_write);
  }
  video.stream_index = video_->index;
  ffmpeg::check(av_interleaved_write_frame(output_.get(), &video), cannot_write);
  if (growing_) {
    growing_->add_frame(end_);
  }
}

void Muxer::save() {
  if (growing_) {
    growing_->save();
  }
}

void Muxer::abandon() {
  output_.reset();
  if (growing_) {
    growing_->cut_back();
  }
}

void Muxer::finish() {
  if (tracks_ != nullptr) {
    tracks_->write_rest(end_);
  }
  const ScopedCLocale plain_numbers;  // for Matroska's durations
  ffmpeg::check(av_write_trailer(output_.get()), cannot_write);
  ffmpeg::check(avio_closep(&output_->pb), cannot_write);
  if (growing_) {
    growing_->after_trailer();
  }
  is_finished_ = true;
}

}  // namespace blitlens
