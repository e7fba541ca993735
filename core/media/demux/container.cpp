#include "core/media/demux/container.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <utility>

#include <fmt/ranges.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/base/scoped_c_locale.hpp"
#include "core/media/demux/stream_copy.hpp"
#include "core/media/io/folder.hpp"
#include "core/media/io/size_limit.hpp"
#include "core/media/syntax/matroska.hpp"
#include "core/media/syntax/sync_bytes.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

namespace blitlens {
namespace {

namespace fs = std::filesystem;

/// Throws for a file that FFmpeg cannot open. Only a file whose content shows its format can be
/// called damaged.
[[noreturn]] void reject_content(bool is_recognised) {
  const std::string detail = ffmpeg::take_logged_error();
  if (!is_recognised) {
    throw Error("not a video file or image in a supported format");
  }
  throw Error("not a video file, or a damaged one{}", detail.empty() ? "" : " (" + detail + ")");
}

/// The "file:" prefix stops FFmpeg from taking a colon in the name for a protocol.
std::string url_of(const fs::path& path) {
  return "file:" + path.string();
}

/// Recognises a transport stream that is too short for FFmpeg to.
bool is_short_transport_stream(const FileBytes& file) {
  constexpr std::int64_t packet_bytes = ProgramTables::packet_bytes;
  const std::int64_t bytes = file.size();
  return bytes > packet_bytes && bytes < 11 * packet_bytes && bytes % packet_bytes == 0 &&
         has_sync_bytes(file.bytes_at(0, bytes));
}

/// Detects the format by content alone, since a name can mislead. Null unless it is fairly certain.
const AVInputFormat* recognise(const std::shared_ptr<const FileBytes>& bytes) {
  const FilePart file(bytes);
  const AVInputFormat* format = nullptr;
  if (av_probe_input_buffer2(file.io(), &format, "", nullptr, 0, 0) > AVPROBE_SCORE_RETRY) {
    return format;
  }
  return is_short_transport_stream(*bytes) ? av_find_input_format("mpegts") : nullptr;
}

/// FFmpeg takes any .txt, .nfo or .bin file for terminal art, and would draw it.
bool is_text(AVCodecID codec) {
  return codec == AV_CODEC_ID_ANSI || codec == AV_CODEC_ID_BINTEXT || codec == AV_CODEC_ID_XBIN ||
         codec == AV_CODEC_ID_IDF;
}

Size coded_size(const AVStream& stream) {
  return {stream.codecpar->width, stream.codecpar->height};
}

/// Has FFmpeg find the streams' parameters, which it does by decoding a little of each, at whatever
/// size they claim. With `limits_size`, nothing larger than 8K is decoded, unless the header gives
/// a size within the limits. Returns false if a video stream that may be within the limits is left
/// unidentified.
bool probe(AVFormatContext& container, bool is_recognised, bool limits_size) {
  const std::vector streams(container.streams, container.streams + container.nb_streams);
  std::vector<Size> claimed;
  std::vector<AVDictionary*> options;
  for (const AVStream* stream : streams) {
    const Size size = claimed.emplace_back(coded_size(*stream));
    AVDictionary*& own = options.emplace_back();
    if (limits_size && (size.area() == 0 || !is_within_limits(size))) {
      av_dict_set_int(&own, "max_pixels", std::int64_t{8192} * 4352, 0);
    }
  }
  const int status = avformat_find_stream_info(&container, options.data());
  for (AVDictionary*& own : options) {
    av_dict_free(&own);
  }

  const Size refused = ffmpeg::take_refused_size();
  bool is_known = true;
  for (std::size_t i = 0; i < streams.size(); ++i) {
    AVCodecParameters& coded = *streams[i]->codecpar;
    const bool has_format = coded.format >= 0 && coded_size(*streams[i]).area() > 0;
    if (coded.codec_type != AVMEDIA_TYPE_VIDEO || has_format) {
      continue;
    }
    if (const Size size = claimed[i].area() > 0 ? claimed[i] : refused; !is_within_limits(size)) {
      coded.width = size.width;  // so that `select_video` refuses this stream, if it is chosen
      coded.height = size.height;
      check_size(status < 0 ? size : Size{});
    } else {
      is_known = false;
    }
  }
  if (status < 0 && (is_known || !limits_size)) {
    reject_content(is_recognised);
  }
  return is_known;
}

std::string layout_name(const AVChannelLayout& layout) {
  if (layout.nb_channels <= 2) {
    return std::array{"", "mono", "stereo"}.at(std::max(layout.nb_channels, 0));
  }
  std::array<char, 256> name{};
  av_channel_layout_describe(&layout, name.data(), name.size());
  return name.data();
}

}  // namespace

std::vector<ContainerColour> container_colours(const AVFormatContext& context) {
  std::vector<ContainerColour> colours;
  for (const AVStream* stream : std::span(context.streams, context.nb_streams)) {
    const AVCodecParameters& coded = *stream->codecpar;
    colours.push_back({{coded.color_primaries, coded.color_trc, coded.color_space},
                       coded.color_range == AVCOL_RANGE_JPEG});
  }
  return colours;
}

AudioStreamInfo audio_info_of(const AVStream& stream) {
  const AVCodecParameters& coded = *stream.codecpar;
  const std::string language = ffmpeg::tag_of(stream.metadata, "language");
  return {.index = stream.index,
          .codec = avcodec_get_name(coded.codec_id),
          .sample_rate = coded.sample_rate,
          .channels = coded.ch_layout.nb_channels,
          .layout = layout_name(coded.ch_layout),
          .language = language == "und" ? "" : language,
          .title = ffmpeg::tag_of(stream.metadata, "title"),
          .is_default = (stream.disposition & AV_DISPOSITION_DEFAULT) != 0};
}

void reject_list_of_inputs(const AVInputFormat& format) {
  if (av_match_name(format.name, "hls,dash,concat,imf,sdp,vobsub,avisynth,vapoursynth") != 0) {
    throw Error(
        "is a list of other inputs ({}); those are opened only from a local file, or from HLS over "
        "HTTP",
        format.name);
  }
}

Container::Container(const fs::path& path, const std::optional<RawFormat>& raw)
    : Container(path, std::make_shared<FileBytes>(path), raw) {}

Container::Container(fs::path path, std::shared_ptr<const FileBytes> file,
                     const std::optional<RawFormat>& raw)
    : path_(std::move(path)), file_(std::move(file)) {
  if (!raw && is_headerless(path_)) {
    throw Error("has no header, so its size and format must be given (--raw-size, --raw-format)");
  }
  try {
    open(raw ? av_find_input_format("rawvideo") : recognise(file_), raw);
  } catch (const Error&) {
    file_->check();  // a server's failure is the likelier cause
    throw;
  }
  file_->check();
}

Container::Container(const AVFormatContext& live, std::shared_ptr<const FileBytes> head,
                     std::vector<ContainerColour> colours, std::int64_t start)
    : file_(std::move(head)),
      start_(start),
      context_(copy_of_streams(live)),
      colours_(std::move(colours)) {}

Container::Container(const Container& other, std::int64_t start)
    : path_(other.path_), file_(other.file_), start_(start) {
  open(&other.format(), std::nullopt);
}

void Container::open(const AVInputFormat* format, const std::optional<RawFormat>& raw) {
  if (!file_->is_local()) {
    if (format == nullptr) {
      reject_content(false);
    }
    reject_list_of_inputs(*format);
  }
  const ScopedCLocale plain_numbers;
  read_header(format, raw);
  if (!raw && !probe(*context_, format != nullptr, true)) {
    read_header(format, raw);
    probe(*context_, format != nullptr, false);
  }
  if (ffmpeg::is_mp4(this->format())) {
    alpha_tracks_ = mp4::alpha_tracks(*file_);
  }
}

void Container::read_header(const AVInputFormat* format, const std::optional<RawFormat>& raw) {
  context_.reset();
  if (format != nullptr && FilePart::suits(*file_, *format)) {
    part_.emplace(file_, *format, start_);
  }
  AVFormatContext* opened = ffmpeg::allocated(avformat_alloc_context());
  opened->pb = part_ ? part_->io() : nullptr;

  // A % in the name must not make it a pattern, and a playlist must not reach the network.
  ffmpeg::Options options{{"protocol_whitelist", file_->is_local() ? "file" : "none"},
                          {"pattern_type", "none"}};
  // Read an unfinished playlist from its start, rather than wait on it as a live broadcast.
  options.insert({{"live_start_index", "0"}, {"max_reload", "1"}});
  if (raw) {
    options["video_size"] = fmt::format("{}x{}", raw->size.width, raw->size.height);
    options["pixel_format"] = raw->pixel_format;
  }
  // Of a URL only the extension matters, because FFmpeg reads through `part_`.
  const std::string url = url_of(
      file_->is_local() ? path_ : fs::path(path_.native().substr(0, path_.native().find('?'))));
  ffmpeg::take_logged_error();
  ffmpeg::take_refused_size();
  const int status =
      avformat_open_input(&opened, url.c_str(), format, ffmpeg::Dictionary(options).address());
  if (status < 0) {
    check_size(ffmpeg::take_refused_size());
  }
  if (status == AVERROR_INVALIDDATA || status == AVERROR_EOF || status == AVERROR(EINVAL)) {
    reject_content(format != nullptr);
  }
  ffmpeg::check(status, "cannot be opened");
  context_.reset(opened, Releaser<avformat_close_input>());
  colours_ = container_colours(*context_);
}

bool Container::is_still() const {
  // By content, a photograph followed by previews looks like a JPEG stream, so the name decides.
  const AVOutputFormat* named = av_guess_format(nullptr, context_->url, nullptr);
  return std::string_view(format().name).ends_with("_pipe") && named != nullptr &&
         std::string_view(named->name) == "image2";
}

bool Container::has_timestamps() const {
  // Not all raw video demuxers set AVFMT_NOTIMESTAMPS, but they share an options class.
  const AVClass* options = format().priv_class;
  const bool is_raw =
      options != nullptr && std::string_view(options->class_name).ends_with("raw video demuxer");
  return (format().flags & AVFMT_NOTIMESTAMPS) == 0 && !is_raw;
}

std::vector<StreamInfo> Container::video_streams() const {
  std::vector<StreamInfo> videos;
  for (const AVStream* stream : streams()) {
    if (const AVCodecParameters& coded = *stream->codecpar;
        coded.codec_type == AVMEDIA_TYPE_VIDEO) {
      const std::optional<Crop> crop = crop_of(*stream);
      videos.push_back({.index = stream->index,
                        .codec = avcodec_get_name(coded.codec_id),
                        .size = crop ? crop->kept.size : coded_size(*stream),
                        .title = ffmpeg::tag_of(stream->metadata, "title"),
                        .is_cover_art = (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0});
    }
  }
  return videos;
}

AVStream& Container::select_video(std::optional<int> wanted) const {
  const std::vector<StreamInfo> videos = video_streams();
  if (videos.empty()) {
    throw Error("has no video stream");
  }
  if (wanted && std::ranges::count(videos, *wanted, &StreamInfo::index) == 0) {
    std::vector<int> indices(videos.size());
    std::ranges::transform(videos, indices.begin(), &StreamInfo::index);
    throw Error("has no video stream {}, only {}", *wanted, fmt::join(indices, ", "));
  }
  AVStream& chosen = *streams()[wanted ? *wanted : best_stream(videos)];
  if (is_text(chosen.codecpar->codec_id)) {
    throw Error("not a video file");
  }
  check_size(coded_size(chosen));
  return chosen;
}

int Container::best_stream(std::span<const StreamInfo> videos) const {
  const bool has_variants = !file_->is_local() && std::string_view(format().name) == "hls";
  const int best =
      has_variants ? -1
                   : av_find_best_stream(context_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  // Newer FFmpeg also lists the still image that stands in for an animated AVIF or HEIC.
  const bool is_animation = std::ranges::count(mp4::brands_of(*file_), "msf1") > 0;
  const auto merit = [&](const StreamInfo& video) {
    const AVStream& stream = *streams()[video.index];
    return std::tuple(!video.is_cover_art, is_animation && stream.nb_frames > 1,
                      !is_alpha_stream(stream), video.index == best, video.size.area());
  };
  return std::ranges::max_element(videos, {}, merit)->index;
}

bool Container::is_alpha_stream(const AVStream& stream) const {
  return std::ranges::count(alpha_tracks_, stream.id, &mp4::AlphaTrack::id) > 0;
}

std::optional<int> Container::alpha_stream_of(const AVStream& video) const {
  const auto track = std::ranges::find(alpha_tracks_, video.id, &mp4::AlphaTrack::colour_id);
  if (track == alpha_tracks_.end() || is_alpha_stream(video)) {
    return std::nullopt;
  }
  // A still image can have the same ID as a track, so the number of frames tells them apart.
  for (const AVStream* stream : streams()) {
    if (stream->id == track->id && (stream->nb_frames > 1) == (video.nb_frames > 1)) {
      return stream->index;
    }
  }
  return std::nullopt;
}

ContainerColour Container::colour_of(const AVStream& video) const {
  return video.index < std::ssize(colours_) ? colours_[video.index] : ContainerColour{};
}

int Container::rank_of(const AVStream& stream) const {
  return static_cast<int>(
      std::ranges::count(streams().first(stream.index), stream.codecpar->codec_type,
                         [](const AVStream* other) { return other->codecpar->codec_type; }));
}

bool Container::share_a_program(const AVStream& one, const AVStream& other) const {
  const std::span programs(context_->programs, context_->nb_programs);
  const auto is_in = [](const AVStream& stream, const AVProgram* program) {
    return std::ranges::count(std::span(program->stream_index, program->nb_stream_indexes),
                              static_cast<unsigned>(stream.index)) > 0;
  };
  const auto is_listed = [&](const AVStream& stream) {
    return std::ranges::any_of(programs, std::bind_front(is_in, std::cref(stream)));
  };
  return !is_listed(one) || !is_listed(other) ||
         std::ranges::any_of(programs, [&](const AVProgram* program) {
           return is_in(one, program) && is_in(other, program);
         });
}

std::vector<AudioStreamInfo> Container::audio_streams(const AVStream* video) const {
  std::vector<AudioStreamInfo> found;
  for (const AVStream* stream : streams()) {
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) {
      found.push_back(audio_info_of(*stream));
      found.back().goes_with_video = video == nullptr || share_a_program(*stream, *video);
    }
  }
  return found;
}

std::optional<Crop> Container::crop_of(const AVStream& video) const {
  if (ffmpeg::is_matroska(format())) {
    return matroska::crop_of(*file_, start_, rank_of(video));
  }
  return ffmpeg::is_mp4(format()) ? mp4::crop_of(*file_, video.id) : std::nullopt;
}

std::optional<Orientation> Container::orientation_of(const AVStream& video) const {
  return ffmpeg::is_mp4(format()) ? mp4::orientation_of(*file_, video.id) : std::nullopt;
}

std::optional<Duration> Container::end_of_edits(const AVStream& stream) const {
  return ffmpeg::is_mp4(format()) ? mp4::end_of_edits(*file_, stream.id) : std::nullopt;
}

bool is_headerless(const std::filesystem::path& path) {
  std::error_code unreadable;
  return av_match_ext(path.c_str(), headerless_extensions) != 0 &&
         is_regular_file(path, unreadable) &&
         (access(path.c_str(), R_OK) != 0 ||
          recognise(std::make_shared<FileBytes>(path)) == nullptr);
}

}  // namespace blitlens
