#include "core/media/demux/live_connection.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <thread>
#include <utility>

#include "core/base/scoped_c_locale.hpp"
#include "core/media/io/cameras.hpp"
#include "core/media/io/http_resource.hpp"
#include "core/media/io/size_limit.hpp"
#include "core/media/io/url.hpp"
#include "core/media/syntax/sync_bytes.hpp"

namespace blitlens {
namespace {

ffmpeg::Options raw_options(const Input& input) {
  if (!input.raw) {
    return {};
  }
  return {{"video_size", fmt::format("{}x{}", input.raw->size.width, input.raw->size.height)},
          {"pixel_format", input.raw->pixel_format},
          {"framerate", fmt::format("{}/{}", input.rate.numerator, input.rate.denominator)}};
}

[[noreturn]] void reject_unrecognised() {
  throw Error("not a video in a supported format; raw frames need --raw-size and --raw-format");
}

/// The format that a stream's first few bytes show beyond doubt, or null. Zeros must follow them.
const AVInputFormat* evident_format(std::span<std::uint8_t> head) {
  constexpr std::size_t fewest_bytes = 64;
  if (head.size() < fewest_bytes) {
    return nullptr;
  }
  const AVProbeData data{"", head.data(), static_cast<int>(head.size()), nullptr};
  int score = 0;
  const AVInputFormat* format = av_probe_input_format3(&data, 1, &score);
  // A bare stream scores the same when it is inside a container, unless it is known to come first.
  const bool has_start_code = head[0] == 0 && head[1] == 0 && head[head[2] == 0 ? 3 : 2] == 1;
  if (score > AVPROBE_SCORE_EXTENSION + (has_start_code ? 0 : 1)) {
    return format;
  }
  return head.size() >= 3 * ProgramTables::packet_bytes && has_sync_bytes(head)
             ? av_find_input_format("mpegts")
             : nullptr;
}

/// FFmpeg's probing waits for 2 KiB, which a sender of small frames may take long to send. This
/// looks at any less as it arrives, and then rewinds. Null if the format is still in doubt.
const AVInputFormat* recognise_early(AVIOContext& io) {
  constexpr int enough_for_ffmpeg = 2048;
  std::array<std::uint8_t, enough_for_ffmpeg + AVPROBE_PADDING_SIZE> head{};
  const AVInputFormat* format = nullptr;
  for (int size = 0; format == nullptr;) {
    const int count = avio_read_partial(&io, &head.at(size), enough_for_ffmpeg - size);
    size += count;
    if (count <= 0 || size == enough_for_ffmpeg) {
      break;
    }
    format = evident_format(std::span(head).first(size));
  }
  avio_seek(&io, 0, SEEK_SET);
  return format;
}

}  // namespace

int LiveConnection::Opened::open(const std::string& url, const AVInputFormat* format,
                                 ffmpeg::Options options) {
  context = ffmpeg::allocated(avformat_alloc_context());
  context->interrupt_callback = limit.callback();
  context->flags |= flags;
  context->pb = bytes ? bytes->io() : nullptr;
  // Some demuxers list every keyframe, and thin the list out at this size.
  context->max_index_size = 1 << 16;
  if (hls) {
    hls->serve(*context);
  }
  options.try_emplace("protocol_whitelist", "none");
  ffmpeg::take_logged_error();
  return avformat_open_input(&context, url.c_str(), format, ffmpeg::Dictionary(options).address());
}

LiveConnection::Opened::~Opened() {
  limit.allow_closing();  // for RTSP's TEARDOWN: a camera serves only a few sessions
  avformat_close_input(&context);
}

LiveConnection::LiveConnection(const Input& input, const std::stop_token& stop,
                               const LiveOptions& options)
    : timeouts_{options.connect_timeout, options.silence_timeout} {
  const ScopedCLocale plain_numbers;
  demuxer_->limit.stop_on(stop);
  kind_ =
      is_http_url(input.path) ? HttpResource::of(input, stop, timeouts_)->kind() : kind_of(input);
  if (kind_ == InputKind::camera) {
    open_camera(input);
    return;  // the driver has described the pictures
  }
  if (kind_ == InputKind::pipe) {
    open_bytes(open_pipe(input.path, stop), input);
  } else if (!is_url(input.path)) {
    open_bytes(follow_file(input, stop, options.growth_timeout), input);
  } else if (is_http_url(input.path)) {
    open_http(input, stop);
  } else if (const std::string scheme = scheme_of(input.path.native());
             scheme == "rtsp" || scheme == "rtp") {
    open_rtp_session(input);
  } else {
    open_bytes(std::make_unique<NetworkStream>(url_to_open(input), stop, timeouts_), input);
  }
  find_streams();
}

void LiveConnection::open_camera(const Input& input) {
  if (std::error_code absent; !exists(input.path, absent)) {
    throw Unreachable("there is no such camera");
  }
  ffmpeg::Options options = raw_options(input);
  if (input.rate == Input().rate) {
    options.erase("framerate");  // leave it to the camera
  }
  const AVInputFormat* format = &camera_format();
  demuxer_->flags = AVFMT_FLAG_NONBLOCK;  // nothing interrupts a blocking read
  demuxer_->limit.allow(timeouts_.connect);
  demuxer_->limit.connect([demuxer = demuxer_, name = input.path.string(), format, options] {
    return demuxer->open(name, format, options);
  });
}

void LiveConnection::open_rtp_session(const Input& input) {
  const std::string url = url_to_open(input);
  const std::string scheme = scheme_of(url);
  ffmpeg::Options options{{"protocol_whitelist", scheme == "rtsp" ? "tcp,udp,rtp" : "udp,rtp"},
                          {"buffer_size", "8388608"}};
  if (scheme == "rtsp") {
    options["rtsp_flags"] = "prefer_tcp";  // loses no packets, and passes firewalls
  }
  demuxer_->limit.allow(scheme == "rtsp" ? timeouts_.connect : timeouts_.silence);
  demuxer_->limit.connect([demuxer = demuxer_, url, scheme, options] {
    return demuxer->open(url, av_find_input_format(scheme.c_str()), options);
  });
}

void LiveConnection::open_http(const Input& input, const std::stop_token& stop) {
  std::unique_ptr<NetworkStream> stream = HttpResource::of(input)->connect(stop, timeouts_);
  if (input.raw || !is_hls(*stream)) {
    open_bytes(std::move(stream), input);
    return;
  }
  const std::string location = stream->property("location");  // after any redirect
  demuxer_->bytes = std::make_unique<StreamIo>(std::move(stream));
  demuxer_->hls.emplace(demuxer_->limit, stop, timeouts_);
  allow_silence();
  const int status =
      demuxer_->open(location, av_find_input_format("hls"), HlsConnections::options());
  check();
  if (status < 0) {
    throw Error("its playlist cannot be played: {}",
                describe_failure(status, ffmpeg::take_logged_error()));
  }
}

void LiveConnection::open_bytes(std::unique_ptr<ByteStream> stream, const Input& input) {
  raw_frame_bytes_ = input.raw ? static_cast<int>(frame_bytes(*input.raw)) : 0;
  demuxer_->bytes = std::make_unique<StreamIo>(std::move(stream));
  const AVInputFormat& format = input.raw ? *av_find_input_format("rawvideo") : recognise_format();
  reject_list_of_inputs(format);
  ffmpeg::take_refused_size();
  const int status = demuxer_->open("", &format, raw_options(input));
  check();
  if (status < 0) {
    check_size(ffmpeg::take_refused_size());
    if (!is_recognised_) {
      reject_unrecognised();
    }
    throw Error("not a video, or a damaged one ({})",
                describe_failure(status, ffmpeg::take_logged_error()));
  }
  head_ = demuxer_->bytes->finish_head();
  require_streamable();
}

const AVInputFormat& LiveConnection::recognise_format() {
  demuxer_->bytes->pause_between_recordings(true);
  AVIOContext* io = demuxer_->bytes->io();
  const AVInputFormat* format = recognise_early(*io);
  const int score = format != nullptr ? AVPROBE_SCORE_MAX
                                      : av_probe_input_buffer2(io, &format, "", nullptr, 0, 0);
  check();
  if (demuxer_->bytes->bytes_received() == 0) {
    throw Unreachable("has ended without any data");
  }
  if (score < 0) {
    reject_unrecognised();
  }
  if (!ffmpeg::is_transport_stream(*format)) {
    demuxer_->bytes->pause_between_recordings(false);
  }
  is_recognised_ = score > AVPROBE_SCORE_RETRY;
  return *format;
}

void LiveConnection::require_streamable() const {
  const AVInputFormat& format = *context().iformat;
  for (AVStream* stream : std::span(context().streams, context().nb_streams)) {
    const AVIndexEntry* first =
        ffmpeg::is_mp4(format) ? avformat_index_get_entry(stream, 0) : nullptr;
    if (first != nullptr && head_->size() == 0 && first->pos < avio_tell(context().pb)) {
      throw Error(
          "this MP4 has its index at the end, so it can be read only as a file, or from a server "
          "that answers range requests");
    }
    // Without a parser, FFmpeg cannot tell where an image ends.
    const AVCodecID codec = stream->codecpar->codec_id;
    if (std::string_view(format.name).ends_with("_pipe") &&
        !Owned<AVCodecParserContext, av_parser_close>(av_parser_init(codec))) {
      throw Error("a {} image can be read only as a file", avcodec_get_name(codec));
    }
  }
}

/// FFmpeg would decode another recording's streams with the codecs of the first.
void LiveConnection::open_next_recording() {
  const AVInputFormat* format = context().iformat;
  avformat_close_input(&demuxer_->context);
  start_ = demuxer_->bytes->bytes_received();
  const int status = demuxer_->open("", format, {});
  check();
  ffmpeg::check(status, "cannot be read any further");
  find_streams();
}

/// Probing ends as soon as every stream is known. The packets that it reads are kept.
void LiveConnection::find_streams() {
  AVFormatContext& own = context();
  colours_ = container_colours(own);
  own.max_analyze_duration = is_real_time(kind_) ? AV_TIME_BASE / 2 : AV_TIME_BASE;
  if (!describe()->has_timestamps()) {
    // FFmpeg would use all the time, looking for a rate. This much shows how frames are reordered.
    own.max_analyze_duration = AV_TIME_BASE * 3 / 10;
  }
  const bool states_its_rate =
      std::ranges::any_of(std::span(own.streams, own.nb_streams), [](const AVStream* stream) {
        return stream->codecpar->codec_id == AV_CODEC_ID_RAWVIDEO || stream->r_frame_rate.num > 0;
      });
  own.fps_probe_size = states_its_rate ? 0 : 3;
  own.max_ts_probe = 3;
  std::vector<AVDictionary*> options(own.nb_streams);
  for (unsigned i = 0; i < own.nb_streams; ++i) {
    if (own.streams[i]->codecpar->width <= 0) {  // probing decodes, at whatever size is claimed
      av_dict_set_int(&options[i], "max_pixels", std::int64_t{8192} * 4352, 0);
    }
  }
  allow_silence();
  // A failure shows again in the first read, or as the lack of a video stream.
  avformat_find_stream_info(&own, options.data());
  for (AVDictionary*& left : options) {
    av_dict_free(&left);
  }
  const bool has_pictures =
      std::ranges::any_of(std::span(own.streams, own.nb_streams),
                          [](const AVStream* stream) { return stream->codecpar->width > 0; });
  if (!has_pictures || is_stopped()) {
    check();
  }
  if (!has_pictures && !is_recognised_) {
    reject_unrecognised();
  }
}

std::shared_ptr<Container> LiveConnection::describe() const {
  return std::make_shared<Container>(context(), head_, colours_, start_);
}

/// A ByteStream has its own limits. HLS is silent between segments, which can be long.
void LiveConnection::allow_silence() {
  if (demuxer_->hls) {
    demuxer_->limit.allow(6 * timeouts_.silence);
  } else if (!demuxer_->bytes) {
    demuxer_->limit.allow(timeouts_.silence);
  }
}

void LiveConnection::check() const {
  if (demuxer_->hls) {
    demuxer_->hls->check();
  }
  if (demuxer_->bytes) {
    demuxer_->bytes->check();
  }
  demuxer_->limit.check("has sent nothing");
}

bool LiveConnection::read(AVPacket& packet) {
  if (demuxer_->context == nullptr) {
    return false;  // a new recording has failed to open
  }
  allow_silence();
  while (true) {
    av_packet_unref(&packet);
    ffmpeg::take_logged_error();
    ffmpeg::take_demuxer_error();
    const int status = av_read_frame(&context(), &packet);
    if (status >= 0 && packet.size >= raw_frame_bytes_) {
      break;
    }
    check();
    if (status >= 0) {
      ends_early_ = true;
    } else if (!can_go_on(status)) {
      return false;
    }
  }
  if (kind_ == InputKind::camera) {
    // The packet is in one of the driver's few buffers, which go when the camera is closed.
    ffmpeg::replace_data(packet, {packet.data, static_cast<std::size_t>(packet.size)});
  }
  latest_position_ = packet.pos >= 0 ? packet.pos : latest_position_;
  latest_bytes_ = packet.size;
  has_skipped_data_ = ffmpeg::take_demuxer_error();
  return true;
}

/// Deals with a read that has given no packet. False at the end. Throws after a failure.
bool LiveConnection::can_go_on(int status) {
  StreamIo* bytes = demuxer_->hls ? nullptr : demuxer_->bytes.get();
  const bool has_ended = bytes != nullptr && bytes->has_ended();
  if (status == AVERROR(EAGAIN) && kind_ == InputKind::camera) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (status == AVERROR(EAGAIN) ||
      (status == AVERROR_INVALIDDATA && is_real_time(kind_) && !has_ended)) {
    return true;
  }
  if (status == AVERROR_EOF && bytes != nullptr && bytes->resume()) {
    open_next_recording();
    return true;
  }
  if (status == AVERROR_EOF || has_ended) {
    ends_early_ = ends_early_ || (bytes != nullptr && is_cut_off());
    return false;
  }
  const bool is_of_content = bytes != nullptr || kind_ == InputKind::camera;
  throw Error("{}: {}", is_of_content ? "cannot be read any further" : "the connection is lost",
              describe_failure(status, ffmpeg::take_logged_error()));
}

bool LiveConnection::is_cut_off() const {
  const std::int64_t after = demuxer_->bytes->bytes_received() - latest_position_;
  const AVInputFormat& format = *context().iformat;
  if (ffmpeg::is_transport_stream(format)) {
    return after % 188 != 0 && after % 192 != 0;
  }
  if (std::string_view(format.name) == "yuv4mpegpipe") {
    constexpr std::int64_t stray_bytes = 2;  // such as a trailing line break
    return after > latest_bytes_ + stray_bytes;
  }
  return (ffmpeg::is_matroska(format) || ffmpeg::is_mp4(format)) &&
         (has_skipped_data_ || ffmpeg::take_demuxer_error());
}

}  // namespace blitlens
