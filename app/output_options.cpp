#include "app/output_options.hpp"

#include <fmt/ranges.h>

#include "core/base/nearest_name.hpp"
#include "core/image/region.hpp"

namespace blitlens::app {
namespace {

void add_crop_and_quality(CLI::App& app, Options& options) {
  add_value(app, "--crop", "WxH+X+Y", "Keep this part of the upright picture, after the filters",
            [&options](const std::string& text) { options.crop = parse_rect(text, "--crop"); });
  add_value(app, "--quality", "Q", "Quality of JPEG, from 1 to 100 (default 90)",
            [&options](const std::string& text) {
              const int quality = whole_number<int>(text).value_or(0);
              if (quality < 1 || quality > 100) {
                throw Error("--quality takes a whole number from 1 to 100, not '{}'", text);
              }
              options.encoding.quality = quality;
            });
}

}  // namespace

void add_snapshot_options(CLI::App& app, Options& options) {
  const auto store = [&options](const std::vector<std::string>& positions) {
    for (const std::string& text : positions) {
      const bool follows_last_comma = !options.snapshots.empty() && trimmed(text).empty();
      if (!follows_last_comma) {
        options.snapshots.push_back(parse_position("--frame", text));
      }
    }
  };
  app.add_option_function<std::vector<std::string>>(
         "--frame", store,
         "Frames to save, as numbers from 0 or times such as 1:23.5 or 90s, in the order given "
         "(default for live input: the first)")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name("N|TIME[,...]");
  add_path(app, "-o,--output", options.output,
           "Output file, .png or .jpg; %d or %04d in the name is replaced by the frame number")
      ->required()
      ->type_name("OUT");
  add_crop_and_quality(app, options);
}

void add_export_options(CLI::App& app, Options& options) {
  const auto add = std::bind_front(add_value, std::ref(app));
  EncodingOptions& encoding = options.encoding;
  add_path(
      app, "-o,--output", options.output,
      "Output file: .mp4, .mkv, .webm, .gif and others, or images such as frame%04d.png or .jpg")
      ->required()
      ->type_name("OUT");
  app.add_option("--codec", encoding.codec, "Output codec (default: from OUT's extension)")
      ->type_name(fmt::format("{{{}}}", fmt::join(names_in(codecs(), &Codec::name), ",")));
  app.add_option(
         "--pixel-format", encoding.pixel_format,
         "FFmpeg pixel format, such as yuv420p (default: the source's, if the codec holds it)")
      ->type_name("NAME");
  app.add_flag("--tone-map", encoding.tone_map,
               "Convert HDR and wide-gamut colour to SDR, as the viewer shows it");
  add_crop_and_quality(app, options);
  add("--size", "WxH", "Scale to this size, after any rotation and crop",
      [&encoding](const std::string& text) { encoding.size = parse_size("--size", text); });
  add("--fps", "R", "Drop or repeat frames to reach this frame rate (default: keep the timestamps)",
      [&options](const std::string& text) {
        options.output_rate = parse_frame_rate("--fps", text);
      });
  add("--bitrate", "B", "Bits per second, such as 800k or 12M (default: constant quality)",
      [&encoding](const std::string& text) {
        encoding.bitrate = parse_bitrate(text);
        if (!encoding.bitrate) {
          throw Error("--bitrate takes bits per second, such as 800k or 12M, not '{}'", text);
        }
      });
  add("--qp", "Q", "Constant quantiser, from 0 (best quality) to 51, or to 63 for VP9",
      [&encoding](const std::string& text) { encoding.qp = parse_whole<int>("--qp", text); });
  add("--gop", "N", "Keyframe interval, in frames",
      [&encoding](const std::string& text) { encoding.gop = parse_whole<int>("--gop", text); });
  add("--from", "N|TIME", "First frame to export, counted from 0, or a time such as 1:23.5 or 90s",
      [&options](const std::string& text) { options.from = parse_position("--from", text); });
  add("--to", "N|TIME", "Last frame to export (inclusive), or the time at which to end",
      [&options](const std::string& text) { options.to = parse_position("--to", text); });
  add("--duration", "SECONDS", "How much to export or record (default: up to the end, or Ctrl-C)",
      [&options](const std::string& text) {
        options.duration = parse_duration("--duration", text);
      })
      ->excludes("--to");
  add_no_audio(app, options, "Leave out the sound");
  app.add_flag("--force", encoding.overwrite, "Replace OUT if it exists");
}

}  // namespace blitlens::app
