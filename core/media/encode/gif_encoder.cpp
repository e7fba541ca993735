#include "core/media/encode/gif_encoder.hpp"

#include <algorithm>
#include <span>

#include <opencv2/core.hpp>

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/opt.h>
}

namespace blitlens {
namespace {

constexpr auto no_palette = "no palette can be made";
constexpr auto no_gif = "cannot be encoded as GIF";
constexpr int least_opaque_alpha = 128;

bool has_transparent_pixel(const AVFrame& frame) {
  if (frame.format != AV_PIX_FMT_RGBA) {
    return false;
  }
  cv::Mat alpha;
  cv::extractChannel(cv::Mat(frame.height, frame.width, CV_8UC4, frame.data[0], frame.linesize[0]),
                     alpha, 3);
  return cv::countNonZero(alpha < least_opaque_alpha) > 0;
}

}  // namespace

void GifEncoder::send(ffmpeg::FramePtr frame) {
  constexpr std::size_t most_frames = 250;
  constexpr std::size_t most_bytes = std::size_t{256} << 20U;
  if (!graph_) {
    begin_run(*frame);
  }
  has_transparency_ = has_transparency_ || has_transparent_pixel(*frame);
  ++frames_;
  const std::size_t bytes = frames_ * 4 * Size{frame->width, frame->height}.area();
  const bool has_lasted_a_second = frame->pts - start_ >= 100;
  ffmpeg::check(av_buffersrc_add_frame_flags(source_, frame.get(), AV_BUFFERSRC_FLAG_PUSH),
                no_palette);
  if (frames_ == most_frames || bytes >= most_bytes || (is_recording_ && has_lasted_a_second)) {
    end_run();
  }
}

bool GifEncoder::receive(AVPacket& packet) {
  if (!is_run_complete_) {
    return false;
  }
  const ffmpeg::FramePtr indexed(ffmpeg::allocated(av_frame_alloc()));
  const int status = av_buffersink_get_frame(sink_, indexed.get());
  if (status == AVERROR_EOF) {
    graph_.reset();
    encoder_.reset();
    is_run_complete_ = is_first_run_ = false;
    return false;
  }
  ffmpeg::check(status, no_palette);
  if (!encoder_) {
    open_encoder(*indexed);
  }
  ffmpeg::check(avcodec_send_frame(encoder_.get(), indexed.get()), no_gif);
  ffmpeg::check(avcodec_receive_packet(encoder_.get(), &packet), no_gif);
  fit_into_file(packet);
  return true;
}

void GifEncoder::begin_run(const AVFrame& first) {
  frames_ = 0;
  start_ = first.pts;
  has_transparency_ = false;
  graph_.reset(ffmpeg::allocated(avfilter_graph_alloc()));
  graph_->nb_threads = 1;
  // With diff_mode, the dither stays still outside the rectangle in which the picture changes.
  const std::string filters = fmt::format(
      "buffer=video_size={}x{}:pix_fmt={}:time_base=1/100,split[frames][counted];"
      "[counted]palettegen[palette];"
      "[frames][palette]paletteuse=diff_mode=rectangle:alpha_threshold={},buffersink",
      first.width, first.height, av_get_pix_fmt_name(static_cast<AVPixelFormat>(first.format)),
      least_opaque_alpha);
  ffmpeg::check(avfilter_graph_parse_ptr(graph_.get(), filters.c_str(), nullptr, nullptr, nullptr),
                no_palette);
  const std::span parsed(graph_->filters, graph_->nb_filters);
  source_ = parsed.front();
  sink_ = parsed.back();
  ffmpeg::check(avfilter_graph_config(graph_.get(), nullptr), no_palette);
}

void GifEncoder::end_run() {
  if (graph_) {
    ffmpeg::check(av_buffersrc_add_frame(source_, nullptr), no_palette);
    is_run_complete_ = true;
  }
}

/// Each run has a new encoder. FFmpeg's encoder leaves out the pixels that have not changed, but
/// stops doing so once the palette differs from its first.
void GifEncoder::open_encoder(const AVFrame& first) {
  const AVCodec* codec = avcodec_find_encoder(AV_CODEC_ID_GIF);
  encoder_.reset(ffmpeg::allocated(avcodec_alloc_context3(codec)));
  encoder_->width = first.width;
  encoder_->height = first.height;
  encoder_->pix_fmt = AV_PIX_FMT_PAL8;
  encoder_->time_base = {1, 100};
  if (has_transparency_) {
    ffmpeg::check(av_opt_set_int(encoder_.get(), "gifflags", 0, AV_OPT_SEARCH_CHILDREN), no_gif);
  }
  ffmpeg::check(avcodec_open2(encoder_.get(), codec, nullptr), no_gif);
}

/// Each run's encoder writes a file of its own. This drops the header of a later run, and gives
/// its colour table to each of its frames.
void GifEncoder::fit_into_file(AVPacket& packet) {
  // From the GIF89a specification. A frame is a graphic control extension, an image descriptor, a
  // colour table if the descriptor's flags say so, and the pixels.
  constexpr std::size_t header_bytes = 13;
  constexpr std::size_t table_bytes = 768;
  constexpr std::size_t control_flags = 3;
  constexpr std::size_t transparent_index = 6;
  constexpr std::size_t descriptor_flags = 17;
  constexpr char has_table_of_256 = '\x87';
  constexpr char clears_afterwards = 2 << 2;
  constexpr char has_transparent_colour = 1;

  std::string bytes(reinterpret_cast<const char*>(packet.data), packet.size);
  std::size_t start = bytes.starts_with("GIF") ? header_bytes + table_bytes : 0;
  if (start > 0 && !is_first_run_) {
    colour_table_ = bytes.substr(header_bytes, table_bytes);
    bytes.erase(0, start);
    start = 0;
  }
  const bool has_own_table = bytes.at(start + descriptor_flags) != 0;
  // An opaque frame must not show through the transparent pixels of the next one. Some readers
  // clear a frame to transparency only if it names a transparent colour.
  if (char& flags = bytes.at(start + control_flags); has_transparency_ && has_own_table) {
    flags = static_cast<char>(clears_afterwards | (flags & has_transparent_colour));
  } else if (has_transparency_) {
    flags = clears_afterwards | has_transparent_colour;
    bytes.at(start + transparent_index) = '\xFF';  // which palettegen reserves
  }
  if (!is_first_run_ && !has_own_table) {
    bytes.at(descriptor_flags) = has_table_of_256;
    bytes.insert(descriptor_flags + 1, colour_table_);
  }
  const int size = static_cast<int>(bytes.size());
  ffmpeg::check(av_packet_make_writable(&packet), no_gif);
  ffmpeg::check(av_grow_packet(&packet, std::max(size - packet.size, 0)), no_gif);
  av_shrink_packet(&packet, size);
  std::ranges::copy(bytes, packet.data);
}

}  // namespace blitlens
