#include "app/live_input.hpp"
#include "app/options.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/doctor/json.hpp"
#include "core/filters/icc_profile.hpp"
#include "core/render/pipeline.hpp"

namespace blitlens::app {
namespace {

struct VideoSummary {
  MediaInfo info;
  DecoderReport decoder;
  Damage damage;
  PictureFormat format;  // of the first frame
  Coding coding;
  Presentation first;
  std::optional<Presentation> last;                       // empty for live input
  std::vector<std::optional<FrameNumber>> stream_frames;  // frame count of each of `info.streams`

  std::optional<FrameNumber> frames() const {
    return last ? std::optional(last->number + 1) : std::nullopt;
  }
  std::optional<double> seconds() const {
    return last ? std::optional(in_seconds(last->time + last->duration)) : std::nullopt;
  }
  Size size() const { return first.orientation.upright(format.size); }
};

/// Counts the frames of one stream. Returns nothing if the stream cannot be decoded.
std::optional<FrameNumber> count_stream(Input input, int stream) {
  input.stream = stream;
  try {
    return index_of(input)->count();
  } catch (const Error&) {
    return std::nullopt;
  }
}

void describe_first_frame(const Frame& frame, const Options& options, VideoSummary& found) {
  with_path_in_errors(options.input.path,
                      [&] { check_override(frame.format().pixel, options.settings.colour); });
  found.format = overridden(frame.format(), options.settings.colour);
  found.coding = frame.coding;
  found.first = frame.presentation;
}

/// Reads only one frame, since the input may never end.
VideoSummary summarise_live(const Options& options) {
  Backends backends(options.devices);
  const DecoderOptions decoding = decoder_options(options.decoder, backends);
  BlockingSource source(open_live_input(options), decoding);
  const Frame frame = source.take();
  const SourceStatus status = source.source();
  VideoSummary found{*status.info, status.decoder};
  describe_first_frame(frame, options, found);
  found.stream_frames.resize(found.info.streams.size());
  for (StreamInfo& stream : found.info.streams) {
    // The header has no size if the stream was joined between keyframes.
    stream.size = stream.index == found.info.stream ? found.format.size : stream.size;
  }
  return found;
}

/// Decodes every frame, which is the only way to get an exact count.
VideoSummary summarise(const Options& options) {
  Backends backends(options.devices);
  FrameReader reader(options.input, decoder_options(options.decoder, backends));
  VideoSummary found{reader.info()};
  // Raw frames all have one format, and the file size gives their count, so only the first and the
  // last are read.
  const FrameNumber step = options.input.raw ? std::max<FrameNumber>(reader.index_now() - 1, 1) : 1;
  for (FrameNumber n = 0; const std::optional<Frame> frame = reader.read(n); n += step) {
    if (n == 0) {
      describe_first_frame(*frame, options, found);
    }
    found.last = frame->presentation;
  }
  found.decoder = reader.decoder();
  found.damage = reader.damage();
  // A later recording in a joined file may add sound.
  if (const std::string& container = found.info.container;
      container == "mpegts" || container.starts_with("matroska")) {
    found.info.audio_streams = audio_streams_of(reader.info(), index_of(options.input));
  }
  for (const StreamInfo& stream : found.info.streams) {
    found.stream_frames.push_back(stream.index == found.info.stream
                                      ? found.frames()
                                      : count_stream(options.input, stream.index));
  }
  return found;
}

Json to_json(const VideoSummary& video) {
  const auto pair = [](Ratio ratio) { return Json::array({ratio.numerator, ratio.denominator}); };
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  const Colour& colour = video.format.colour;
  const Orientation& orientation = video.first.orientation;
  Json json{{"schema", json_schema},
            {"frames", or_null(video.frames())},
            {"width", video.size().width},
            {"height", video.size().height},
            {"file", video.info.input.path.string()},
            {"container", video.info.container},
            {"codec", video.info.codec},
            {"live", !video.last},
            {"duration_s", or_null(video.seconds())},
            {"frame_rate", pair(video.info.frame_rate)},
            {"pixel_aspect", pair(video.first.pixel_aspect)},
            {"orientation",
             {{"transpose", orientation.transpose},
              {"flip_x", orientation.flip_x},
              {"flip_y", orientation.flip_y}}},
            {"format", describe(video.format.pixel)},
            {"pixel_format", video.coding.pixel_format},
            {"interlaced", video.coding.scan != Scan::progressive},
            {"primaries", name(colour.primaries)},
            {"depth", video.format.pixel.depth},
            {"float", video.format.pixel.is_float},
            {"icc_profile", static_cast<bool>(colour.icc_profile)},
            {"transfer", name(colour.transfer)},
            {"decoder", video.decoder.is_nvdec ? "nvdec" : "software"}};
  if (!video.decoder.is_nvdec) {
    json["decoder_reason"] = video.decoder.why_not_nvdec;
  }
  if (const std::string damage = describe(video.damage); !damage.empty()) {
    json["damage"] = damage;
  }
  if (colour.is_tone_mapped()) {
    json["peak_nits"] = colour.peak_nits;
  }
  if (!video.format.pixel.is_rgb()) {
    json.update({{"matrix", name(colour.matrix)},
                 {"matrix_assumed", colour.matrix_is_assumed},
                 {"range", name(colour.range)},
                 {"chroma_siting", name(colour.siting)}});
  }
  json["stream"] = video.info.stream;
  for (std::size_t i = 0; const StreamInfo& stream : video.info.streams) {
    json["streams"].push_back({{"index", stream.index},
                               {"codec", stream.codec},
                               {"width", stream.size.width},
                               {"height", stream.size.height},
                               {"frames", or_null(video.stream_frames.at(i++))},
                               {"title", stream.title},
                               {"cover_art", stream.is_cover_art}});
  }
  json["audio_streams"] = Json::array();
  for (const AudioStreamInfo& stream : video.info.audio_streams) {
    json["audio_streams"].push_back({{"index", stream.index},
                                     {"codec", stream.codec},
                                     {"sample_rate", stream.sample_rate},
                                     {"channels", stream.channels},
                                     {"layout", stream.layout},
                                     {"language", stream.language},
                                     {"title", stream.title},
                                     {"default", stream.is_default}});
  }
  return json;
}

void print_text(const VideoSummary& video) {
  const auto line = [](std::string_view label, const auto& value) {
    print_result(fmt::format("{:<11}{}\n", label, value));
  };
  std::string size = fmt::format("{}x{}", video.size().width, video.size().height);
  if (video.first.orientation != Orientation{}) {
    size += fmt::format(", rotated or mirrored from {}x{}", video.format.size.width,
                        video.format.size.height);
  }
  if (const Ratio aspect = video.first.pixel_aspect; aspect.numerator != aspect.denominator) {
    size += fmt::format(", pixel aspect {}:{}", aspect.numerator, aspect.denominator);
  }
  line("file", video.info.input.path.string());
  line("container", video.info.container);
  line("codec", video.info.codec);
  line("size", size);
  const std::optional<FrameNumber> count = video.frames();
  const std::optional<double> seconds = video.seconds();
  line("frames", count ? std::to_string(*count) : "not counted, since the input is live");
  line("duration", fmt::format("{}, nominally {:.5g} frames/s",
                               seconds ? fmt::format("{:.3f} s", *seconds) : "live",
                               video.info.frame_rate.value()));
  line("format", describe(video.format));
  line("scan", name(video.coding.scan));
  line("decoder", video.decoder.is_nvdec ? "NVDEC" : "software: " + video.decoder.why_not_nvdec);
  for (std::size_t i = 0; video.info.streams.size() > 1 && i < video.info.streams.size(); ++i) {
    const StreamInfo& stream = video.info.streams[i];
    const std::optional<FrameNumber> frames = video.stream_frames.at(i);
    const char* unknown = count ? "cannot be decoded" : "not counted";
    line("stream", fmt::format("{}; frames: {}{}", describe(stream),
                               frames ? std::to_string(*frames) : unknown,
                               stream.index == video.info.stream ? "; described above" : ""));
  }
  for (const AudioStreamInfo& stream : video.info.audio_streams) {
    line("audio", describe(stream));
  }
}

/// `info` does not use a strategy, but like every command it fails if --strategy names an
/// unavailable one.
void check_strategy(const Options& options) {
  const ui::GlSession session(options.gl);
  const auto context = session.factory()();
  Pipeline(options.devices).configure(options.settings);
}

}  // namespace

int info(const Options& options) {
  require_devices(options.devices);
  if (options.settings.strategy != nullptr) {
    check_strategy(options);
  }
  const VideoSummary video =
      is_live_input(options.input) ? summarise_live(options) : summarise(options);
  warn_about(options.input, video.info.warning);
  warn_about(options.input, describe(video.damage));
  warn_about(options.input, problem_with(video.format.colour.icc_profile));
  if (options.json) {
    print_result(json_text(to_json(video)));
  } else {
    print_text(video);
  }
  return 0;
}

}  // namespace blitlens::app
