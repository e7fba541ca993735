#include "app/options.hpp"
#include "core/diagnose/json.hpp"
#include "core/pipeline/pipeline.hpp"

namespace blitlens::app {
namespace {

struct Survey {
  MediaInfo info;
  DecoderReport decoder;
  PictureFormat format;  // of the first frame
  Presentation first;
  Presentation last;

  FrameNumber frames() const { return last.number + 1; }
  double seconds() const { return in_seconds(last.time + last.duration); }
  Size size() const { return first.orientation.upright(format.size); }
};

/// Decodes every frame. Nothing less gives the count for certain.
Survey survey(const Options& options) {
  Backends backends(options.devices);
  VideoReader reader(options.file, decoder_options(options.decoder, backends));
  Survey found{reader.info()};
  for (FrameNumber n = 0; const std::optional<Frame> frame = reader.read(n); ++n) {
    if (n == 0) {
      found.format = frame->format();
      found.first = frame->presentation;
    }
    found.last = frame->presentation;
  }
  found.decoder = reader.decoder();
  return found;
}

Json to_json(const Survey& video) {
  const auto pair = [](Ratio ratio) { return Json::array({ratio.numerator, ratio.denominator}); };
  const Colour& colour = video.format.colour;
  const Orientation& orientation = video.first.orientation;
  Json json{{"schema", json_schema},
            {"frames", video.frames()},
            {"width", video.size().width},
            {"height", video.size().height},
            {"file", video.info.path.string()},
            {"container", video.info.container},
            {"codec", video.info.codec},
            {"duration_s", video.seconds()},
            {"frame_rate", pair(video.info.frame_rate)},
            {"pixel_aspect", pair(video.first.pixel_aspect)},
            {"orientation",
             {{"transpose", orientation.transpose},
              {"flip_x", orientation.flip_x},
              {"flip_y", orientation.flip_y}}},
            {"format", describe(video.format.pixel)},
            {"depth", video.format.pixel.depth},
            {"transfer", name(colour.transfer)},
            {"decoder", video.decoder.is_nvdec ? "nvdec" : "software"}};
  if (!video.decoder.is_nvdec) {
    json["decoder_reason"] = video.decoder.why_not_nvdec;
  }
  if (video.format.pixel.layout != Layout::rgba) {
    json.update({{"matrix", name(colour.matrix)},
                 {"matrix_assumed", colour.matrix_is_assumed},
                 {"range", name(colour.range)},
                 {"chroma_siting", name(colour.siting)}});
  }
  return json;
}

void print_text(const Survey& video) {
  const auto line = [](std::string_view label, const auto& value) {
    fmt::print("{:<11}{}\n", label, value);
  };
  std::string size = fmt::format("{}x{}", video.size().width, video.size().height);
  if (video.first.orientation != Orientation{}) {
    size += fmt::format(", turned or mirrored from {}x{}", video.format.size.width,
                        video.format.size.height);
  }
  if (const Ratio aspect = video.first.pixel_aspect; aspect.numerator != aspect.denominator) {
    size += fmt::format(", pixels {}:{}", aspect.numerator, aspect.denominator);
  }
  line("file", video.info.path.string());
  line("container", video.info.container);
  line("codec", video.info.codec);
  line("size", size);
  line("frames", video.frames());
  line("duration", fmt::format("{:.3f} s, nominally {:.5g} frames/s", video.seconds(),
                               video.info.frame_rate.value()));
  line("format", describe(video.format));
  line("decoder", video.decoder.is_nvdec ? "NVDEC" : "software: " + video.decoder.why_not_nvdec);
}

/// `info` has no use for a strategy, but like every command it fails on one that is unavailable.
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
  const Survey video = survey(options);
  options.json ? fmt::print("{}", json_text(to_json(video))) : print_text(video);
  return 0;
}

}  // namespace blitlens::app
