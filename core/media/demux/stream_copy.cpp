#include "core/media/demux/stream_copy.hpp"

#include <algorithm>
#include <span>

namespace blitlens {
namespace {

void append_stream_like(const AVStream& source, AVFormatContext& context) {
  AVStream& copy = *ffmpeg::allocated(avformat_new_stream(&context, nullptr));
  ffmpeg::check(avcodec_parameters_copy(copy.codecpar, source.codecpar),
                "cannot copy a stream's parameters");
  copy.id = source.id;
  copy.time_base = source.time_base;
  copy.disposition = source.disposition;
  copy.sample_aspect_ratio = source.sample_aspect_ratio;
  copy.avg_frame_rate = source.avg_frame_rate;
  copy.r_frame_rate = source.r_frame_rate;
  av_dict_copy(&copy.metadata, source.metadata, 0);
  if (source.attached_pic.size > 0) {
    ffmpeg::check(av_packet_ref(&copy.attached_pic, &source.attached_pic), "cannot copy cover art");
  }
#if LIBAVCODEC_VERSION_INT < AV_VERSION_INT(60, 31, 100)  // later, the parameters hold it
  for (const AVPacketSideData& side : std::span(source.side_data, source.nb_side_data)) {
    std::copy_n(side.data, side.size,
                ffmpeg::allocated(av_stream_new_side_data(&copy, side.type, side.size)));
  }
#endif
}

}  // namespace

std::shared_ptr<AVFormatContext> copy_of_streams(const AVFormatContext& source) {
  std::shared_ptr<AVFormatContext> copy(ffmpeg::allocated(avformat_alloc_context()),
                                        avformat_free_context);
  copy->url = ffmpeg::allocated(av_strdup(""));
  copy->iformat = source.iformat;
  av_dict_copy(&copy->metadata, source.metadata, 0);
  for (const AVStream* stream : std::span(source.streams, source.nb_streams)) {
    append_stream_like(*stream, *copy);
  }
  for (const AVProgram* program : std::span(source.programs, source.nb_programs)) {
    AVProgram& own = *ffmpeg::allocated(av_new_program(copy.get(), program->id));
    av_dict_copy(&own.metadata, program->metadata, 0);
    for (const unsigned index : std::span(program->stream_index, program->nb_stream_indexes)) {
      av_program_add_stream_index(copy.get(), program->id, index);
    }
  }
  return copy;
}

}  // namespace blitlens
