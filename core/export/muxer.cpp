#include "core/export/muxer.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/base/plain_numbers.hpp"
#include "core/export/soundtrack.hpp"
#include "core/export/ticks.hpp"

namespace blitlens {
namespace {

constexpr auto cannot_write = "cannot be written";

void set_orientation(AVStream& stream, Orientation orientation) {
  constexpr std::int32_t one = 1 << 16;
  const std::int32_t x = orientation.flip_x ? -one : one;
  const std::int32_t y = orientation.flip_y ? -one : one;
  const std::array matrix = orientation.transpose ? std::array{0, y, 0, x, 0, 0, 0, 0, 1 << 30}
                                                  : std::array{x, 0, 0, 0, y, 0, 0, 0, 1 << 30};
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  std::uint8_t* data =
      ffmpeg::allocated(av_packet_side_data_new(&stream.codecpar->coded_side_data,
                                                &stream.codecpar->nb_coded_side_data,
                                                AV_PKT_DATA_DISPLAYMATRIX, sizeof matrix, 0))
          ->data;
#else
  std::uint8_t* data =
      ffmpeg::allocated(av_stream_new_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, sizeof matrix));
#endif
  std::memcpy(data, matrix.data(), sizeof matrix);
}

}  // namespace

void close_output(AVFormatContext* output) {
  avio_closep(&output->pb);
  avformat_free_context(output);
}

OutputPtr make_output(const FileType& type) {
  AVFormatContext* output = nullptr;
  ffmpeg::check(avformat_alloc_output_context2(&output, nullptr, type.muxer, nullptr),
                fmt::format("this FFmpeg does not write .{}", type.extension));
  output->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;  // as FFmpeg 5.1 rates FLAC in MP4
  return OutputPtr(output);
}

Muxer::Muxer(const std::filesystem::path& file, const FileType& type, const Encoder& encoder,
             Orientation orientation, Soundtrack* sound)
    : output_(make_output(type)),
      video_(ffmpeg::allocated(avformat_new_stream(output_.get(), nullptr))),
      tick_(encoder.context().time_base),
      sound_(sound) {
  const AVCodecContext& context = encoder.context();
  ffmpeg::check(avcodec_parameters_from_context(video_->codecpar, &context), cannot_write);
  video_->time_base = tick_;
  video_->avg_frame_rate = context.framerate;
  video_->sample_aspect_ratio = context.sample_aspect_ratio;
  video_->disposition = AV_DISPOSITION_DEFAULT;
  if (context.codec_id == AV_CODEC_ID_HEVC && type.timing == Timing::edit_list) {
    video_->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');  // the only one that Apple plays
  }
  if (orientation != Orientation{}) {
    set_orientation(*video_, orientation);
  }
  if (sound_ != nullptr) {
    sound_->add_streams_to(*output_);
  }
  ffmpeg::check(avio_open(&output_->pb, ("file:" + file.string()).c_str(), AVIO_FLAG_WRITE),
                cannot_write);
  ffmpeg::check(avformat_write_header(output_.get(), nullptr), cannot_write);
}

void Muxer::write(AVPacket& video) {
  end_ = std::max(end_, from_ticks(video.pts + video.duration, tick_));
  const Duration due = from_ticks(video.dts, tick_);
  av_packet_rescale_ts(&video, tick_, video_->time_base);
  if (sound_ != nullptr) {
    while (AVPacket* audio = sound_->next_before(due)) {
      interleave(*audio);
    }
    const std::int64_t lead = to_ticks(sound_->lead(), video_->time_base);
    video.pts += lead;
    video.dts += lead;
  }
  video.stream_index = video_->index;
  interleave(video);
}

void Muxer::finish() {
  while (AVPacket* audio = sound_ != nullptr ? sound_->next_of_rest(end_) : nullptr) {
    interleave(*audio);
  }
  const PlainNumbers plain_numbers;  // for Matroska's durations
  ffmpeg::check(av_write_trailer(output_.get()), cannot_write);
  ffmpeg::check(avio_closep(&output_->pb), cannot_write);
}

void Muxer::interleave(AVPacket& packet) {
  ffmpeg::check(av_interleaved_write_frame(output_.get(), &packet), cannot_write);
}

}  // namespace blitlens
