#include "app/option_values.hpp"

namespace blitlens::app {
namespace {

template <class Tag>
void add_override(CLI::App& app, const std::string& option, std::optional<Tag>& choice,
                  const auto& tags, const std::string& help) {
  std::map<std::string, std::optional<Tag>> values;
  for (const Tag tag : tags) {
    values.emplace(name(tag), tag);
  }
  add_choice(app, option, choice, values, help);
}

Size parse_size(std::string_view option, std::string_view text) {
  const std::size_t cross = std::min(text.find('x'), text.size());
  const Size size{whole_number<int>(text.substr(0, cross)).value_or(0),
                  whole_number<int>(text.substr(std::min(cross + 1, text.size()))).value_or(0)};
  if (size.area() == 0) {
    throw Error("{} takes WIDTHxHEIGHT, such as 1920x1080, not '{}'", option, text);
  }
  return size;
}

Ratio parse_frame_rate(std::string_view option, const std::string& text) {
  const std::optional<Ratio> rate = parse_rate(text);
  if (!rate) {
    throw Error("{} takes 0.001 to 10000, as in 25 or 30000/1001, not '{}'", option, text);
  }
  return *rate;
}

CLI::Option* add_value(CLI::App& app, const char* option, const char* type, const char* help,
                       const std::function<void(const std::string&)>& take) {
  return app.add_option_function<std::string>(option, take, help)->type_name(type);
}

}  // namespace

void add_input_options(CLI::App& app, Input& input) {
  const auto add = std::bind_front(add_value, std::ref(app));
  add("--stream", "N", "The video stream, as info lists them (default: FFmpeg's best)",
      [&input](const std::string& text) { input.stream = parse_whole<int>("--stream", text); });
  app.add_flag("--sequence", input.is_sequence,
               "FILE is one of a row of numbered images; a name such as f%04d.png needs no flag");
  CLI::Option* size =
      add("--raw-size", "WxH", "FILE has no header, and frames of this size",
          [&input](const std::string& text) { input.raw = {parse_size("--raw-size", text)}; });
  add("--raw-format", "NAME", "Their pixel format, by FFmpeg's name (default yuv420p)",
      [&input](const std::string& format) {
        input.raw = RawFormat{input.raw.value_or(RawFormat{}).size, format};
      })
      ->needs(size);
  add("--rate", "R", "Frames a second of raw frames and image sequences (default 25)",
      [&input](const std::string& text) { input.rate = parse_frame_rate("--rate", text); });
}

void add_colour_options(CLI::App& app, ColourOverride& colour) {
  add_override(app, "--matrix", colour.matrix, all_matrices, "In place of the file's matrix");
  add_override(app, "--range", colour.range, all_ranges, "In place of the file's range");
  add_override(app, "--transfer", colour.transfer, all_transfers,
               "In place of the file's transfer; sdr turns tone mapping off");
}

void add_export_options(CLI::App& app, Options& options) {
  const auto add = std::bind_front(add_value, std::ref(app));
  EncodingOptions& encoding = options.encoding;
  app.add_option("-o,--output", options.output, "Such as out.mp4, out.mkv or frame%04d.png")
      ->required()
      ->type_name("OUT");
  app.add_option("--codec", encoding.codec, "h264, hevc, ffv1 or png (default: by OUT's extension)")
      ->type_name("NAME");
  add("--size", "WxH", "Scale to this upright size",
      [&encoding](const std::string& text) { encoding.size = parse_size("--size", text); });
  add("--fps", "R", "Drop or repeat frames to get this rate (default: keep their times)",
      [&options](const std::string& text) {
        options.output_rate = parse_frame_rate("--fps", text);
      });
  add("--bitrate", "B", "Bits a second, such as 800k or 12M (default: constant quality)",
      [&encoding](const std::string& text) {
        encoding.bitrate = parse_bitrate(text);
        if (!encoding.bitrate) {
          throw Error("--bitrate takes bits a second, as in 800k or 12M, not '{}'", text);
        }
      });
  add("--qp", "Q", "A constant quantiser, from 0 for the best to 51",
      [&encoding](const std::string& text) { encoding.qp = parse_whole<int>("--qp", text); });
  add("--gop", "N", "A keyframe every so many frames",
      [&encoding](const std::string& text) { encoding.gop = parse_whole<int>("--gop", text); });
  add("--from", "N", "The first frame, counted from 0", [&options](const std::string& text) {
    options.from = parse_whole<FrameNumber>("--from", text);
  });
  add("--to", "N", "The last frame, which is included",
      [&options](const std::string& text) { options.to = parse_whole<FrameNumber>("--to", text); });
  app.add_flag("--force", encoding.overwrite, "Replace OUT if it exists");
}

}  // namespace blitlens::app
