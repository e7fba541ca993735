#include "core/media/encode/output.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace blitlens {
namespace {

constexpr unsigned gopro_telemetry = MKTAG('g', 'p', 'm', 'd');

/// Whether players could identify such a stream in this type of file. Muxers accept more than this,
/// but write it so that no reader can tell what it is.
bool is_recognisable(const FileType& type, const AVCodecParameters& coded) {
  if (std::string_view(type.muxer) == "mpegts") {
    constexpr std::array known{
        AV_CODEC_ID_AAC,          AV_CODEC_ID_AAC_LATM,  AV_CODEC_ID_MP2,
        AV_CODEC_ID_MP3,          AV_CODEC_ID_AC3,       AV_CODEC_ID_EAC3,
        AV_CODEC_ID_DTS,          AV_CODEC_ID_TRUEHD,    AV_CODEC_ID_OPUS,
        AV_CODEC_ID_DVB_SUBTITLE, AV_CODEC_ID_SMPTE_KLV, AV_CODEC_ID_TIMED_ID3,
        AV_CODEC_ID_DVB_TELETEXT};
    return std::ranges::count(known, coded.codec_id) > 0;
  }
  switch (coded.codec_type) {
    case AVMEDIA_TYPE_AUDIO:
      return true;
    case AVMEDIA_TYPE_SUBTITLE:
      return type.timing != Timing::grid;
    case AVMEDIA_TYPE_ATTACHMENT:
      return std::string_view(type.muxer) == "matroska";
    default:
      return type.timing == Timing::edit_list && coded.codec_tag == gopro_telemetry;
  }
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
  // FFmpeg 5.1 rates FLAC in MP4 as experimental.
  output->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
  return OutputPtr(output);
}

AVStream& add_stream(AVFormatContext& output, const AVCodecParameters& coded, AVRational tick) {
  AVStream& stream = *ffmpeg::allocated(avformat_new_stream(&output, nullptr));
  AVCodecParameters& copy = *stream.codecpar;
  ffmpeg::check(avcodec_parameters_copy(&copy, &coded), "cannot copy a stream");
  if (copy.codec_tag != gopro_telemetry) {
    copy.codec_tag = 0;  // each container has its own codec tags
  }
  if (copy.codec_id == AV_CODEC_ID_MP3 || copy.codec_id == AV_CODEC_ID_AC3) {
    copy.block_align = 0;  // the value from an AVI is wrong in any other container
  }
  stream.time_base = tick;
  return stream;
}

/// Tests by writing a header to memory, because few muxers declare what they accept.
bool can_hold(const FileType& type, const AVCodecParameters& coded) {
  if (!type.holds_audio() || !is_recognisable(type, coded)) {
    return false;
  }
  if (coded.codec_type == AVMEDIA_TYPE_ATTACHMENT) {
    return true;
  }
  const OutputPtr trial = make_output(type);
  add_stream(*trial, coded, {1, 1000});
  ffmpeg::check(avio_open_dyn_buf(&trial->pb), "cannot copy a stream");
  const bool succeeded = avformat_write_header(trial.get(), nullptr) >= 0;
  std::uint8_t* header = nullptr;
  avio_close_dyn_buf(std::exchange(trial->pb, nullptr), &header);
  av_free(header);
  return succeeded;
}

}  // namespace blitlens
