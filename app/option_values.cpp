#include "app/option_values.hpp"

#include <array>
#include <cmath>

#include "core/filters/spec.hpp"
#include "core/image/view_settings.hpp"

namespace blitlens::app {
namespace {

template <class Tag>
void add_override(CLI::App& app, const std::string& option, std::optional<Tag>& choice,
                  const auto& tags, std::span<const Alias> aliases, const std::string& help) {
  std::map<std::string, std::optional<Tag>> values;
  for (const Tag tag : tags) {
    values.emplace(name(tag), tag);
  }
  add_choice(app, option, choice, values, help, aliases);
}

constexpr auto matrix_aliases = std::to_array<Alias>({{"601", "bt601"},
                                                      {"rec601", "bt601"},
                                                      {"bt470bg", "bt601"},
                                                      {"smpte170m", "bt601"},
                                                      {"709", "bt709"},
                                                      {"rec709", "bt709"},
                                                      {"2020", "bt2020"},
                                                      {"rec2020", "bt2020"},
                                                      {"bt2020nc", "bt2020"},
                                                      {"bt2020ncl", "bt2020"},
                                                      {"240m", "smpte240m"},
                                                      {"ycocg", "ycgco"},
                                                      {"itp", "ictcp"}});
constexpr auto range_aliases = std::to_array<Alias>({{"tv", "limited"},
                                                     {"mpeg", "limited"},
                                                     {"video", "limited"},
                                                     {"pc", "full"},
                                                     {"jpeg", "full"}});
constexpr auto transfer_aliases = std::to_array<Alias>({{"bt709", "sdr"},
                                                        {"srgb", "sdr"},
                                                        {"smpte2084", "pq"},
                                                        {"st2084", "pq"},
                                                        {"hdr10", "pq"},
                                                        {"arib-std-b67", "hlg"},
                                                        {"lin", "linear"}});
constexpr auto colormap_aliases = std::to_array<Alias>(
    {{"none", "gray"}, {"off", "gray"}, {"grayscale", "gray"}, {"label", "labels"}});

double parse_exposure(std::string_view typed) {
  constexpr double most_stops = DisplaySettings::most_exposure;
  std::string text = lower_case(trimmed(typed));
  for (const std::string_view unit : {"stops", "stop", "ev"}) {
    if (text.ends_with(unit)) {
      text.resize(text.size() - unit.size());
      break;
    }
  }
  const std::optional<double> stops = read_number(text);
  if (!stops || std::abs(*stops) > most_stops) {
    throw Error("--exposure takes stops from -{0} to {0}, such as 1.5 or -2, not '{1}'", most_stops,
                typed);
  }
  return *stops;
}

}  // namespace

Size parse_size(std::string_view option, std::string_view text) {
  for (const std::string_view separator : {"x", "X", "\u00d7", "*", ":"}) {
    if (const std::size_t at = text.find(separator); at != std::string_view::npos) {
      const Size size{whole_number<int>(text.substr(0, at)).value_or(0),
                      whole_number<int>(text.substr(at + separator.size())).value_or(0)};
      if (size.area() > 0) {
        return size;
      }
    }
  }
  throw Error("{} takes WIDTHxHEIGHT, such as 1920x1080, not '{}'", option, text);
}

Ratio parse_frame_rate(std::string_view option, const std::string& text) {
  const std::optional<Ratio> rate = parse_rate(text);
  if (!rate) {
    throw Error("{} takes a frame rate from 0.001 to 10000, such as 25 or 30000/1001, not '{}'",
                option, text);
  }
  return *rate;
}

FrameOrTime parse_position(std::string_view option, std::string_view text) {
  const std::optional<FrameOrTime> position = parse_frame_or_time(text);
  if (!position) {
    throw Error("{} takes a frame number from 0 up, or a time such as 1:23.5 or 90s, not '{}'",
                option, text);
  }
  return *position;
}

Duration parse_duration(std::string_view option, std::string_view text) {
  // A bare integer would be a frame number.
  const std::optional<std::int64_t> seconds = whole_number<std::int64_t>(text);
  const std::optional<FrameOrTime> time =
      parse_frame_or_time(seconds ? fmt::format("{}s", *seconds) : std::string(text));
  const auto* duration = time ? std::get_if<Duration>(&*time) : nullptr;
  if (duration == nullptr || *duration <= Duration{}) {
    throw Error("{} takes seconds above 0, or a time such as 1:30 or 10m, not '{}'", option, text);
  }
  return *duration;
}

CLI::Option* add_value(CLI::App& app, const char* option, const char* type, const char* help,
                       const std::function<void(const std::string&)>& take) {
  return app.add_option_function<std::string>(option, take, help)->type_name(type);
}

void add_no_audio(CLI::App& app, Options& options, const std::string& help) {
  app.add_flag_callback("--no-audio", [&options] { options.has_sound = false; }, help);
}

CLI::Option* add_path(CLI::App& app, const std::string& name, std::string& path,
                      const std::string& help) {
  return app.add_option_function<std::string>(
      name, [&path](const std::string& typed) { path = expand_home(typed); }, help);
}

void add_input_options(CLI::App& app, Input& input) {
  const auto add = std::bind_front(add_value, std::ref(app));
  add("--stream", "N", "Index of the video stream, as listed by info (default: FFmpeg's choice)",
      [&input](const std::string& text) { input.stream = parse_whole<int>("--stream", text); });
  app.add_flag("--sequence", input.is_sequence,
               "Open the image sequence that FILE belongs to (implied by a folder or f%04d.png)");
  CLI::Option* size =
      add("--raw-size", "WxH", "Read FILE as headerless raw frames of this size",
          [&input](const std::string& text) { input.raw = {parse_size("--raw-size", text)}; });
  add("--raw-format", "NAME", "FFmpeg pixel format of the raw frames (default yuv420p)",
      [&input](const std::string& format) {
        input.raw = RawFormat{input.raw.value_or(RawFormat{}).size, pixel_format_named(format)};
      })
      ->needs(size);
  add("--rate", "R", "Frame rate of raw frames, image sequences and stacks (default 25)",
      [&input](const std::string& text) { input.rate = parse_frame_rate("--rate", text); });
}

void add_colour_options(CLI::App& app, ColourOverride& colour) {
  add_override(app, "--matrix", colour.matrix, all_matrices, matrix_aliases,
               "Override the file's colour matrix");
  add_override(app, "--range", colour.range, all_ranges, range_aliases,
               "Override the file's colour range");
  add_override(app, "--transfer", colour.transfer, all_transfers, transfer_aliases,
               "Override the file's transfer function; sdr turns tone mapping off");
}

void add_display_options(CLI::App& app, Options& options) {
  const auto add = std::bind_front(add_value, std::ref(app));
  add("--display-range", "{full,auto} or MIN:MAX",
      "The source values shown as black and white; auto takes the picture's least and greatest",
      [&options](const std::string& text) {
        const std::optional<RangeChoice> choice = parse_display_range(text);
        if (!choice) {
          throw Error(
              "--display-range takes full, auto or MIN:MAX with MIN below MAX, such as 500:4000, "
              "not '{}'",
              text);
        }
        options.display.range = choice->range;
        options.range_fit = choice->fit;
      });
  std::map<std::string, Colormap> colormaps;
  for (const Colormap colormap : all_colormaps) {
    colormaps.emplace(name(colormap), colormap);
  }
  add_choice(app, "--colormap", options.display.colormap, colormaps,
             "Show values in false colour; labels gives each whole number its own colour",
             colormap_aliases);
  add("--exposure", "STOPS", "Brighten the picture, or darken it if negative",
      [&options](const std::string& text) { options.display.exposure = parse_exposure(text); });
  std::map<std::string, Deinterlace> modes;
  for (const Deinterlace mode : all_deinterlace_modes) {
    modes.emplace(name(mode), mode);
  }
  add_choice(app, "--deinterlace", options.settings.deinterlace, modes,
             "Make a progressive picture of each frame, or of each field at double the rate");
}

}  // namespace blitlens::app
