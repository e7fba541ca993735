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

Size parse_size(std::string_view text) {
  const std::size_t cross = std::min(text.find('x'), text.size());
  const Size size{whole_number<int>(text.substr(0, cross)).value_or(0),
                  whole_number<int>(text.substr(std::min(cross + 1, text.size()))).value_or(0)};
  if (size.area() == 0) {
    throw Error("--raw-size takes WIDTHxHEIGHT, such as 1920x1080, not '{}'", text);
  }
  return size;
}

}  // namespace

void add_input_options(CLI::App& app, Input& input) {
  const auto add = [&](const char* option, const char* type, const char* help,
                       const std::function<void(const std::string&)>& take) {
    return app.add_option_function<std::string>(option, take, help)->type_name(type);
  };
  add("--stream", "N", "The video stream, as info lists them (default: FFmpeg's best)",
      [&input](const std::string& text) {
        input.stream = whole_number<int>(text);
        if (!input.stream) {
          throw Error("--stream takes a whole number from 0 up, not '{}'", text);
        }
      });
  app.add_flag("--sequence", input.is_sequence,
               "FILE is one of a row of numbered images; a name such as f%04d.png needs no flag");
  CLI::Option* size = add("--raw-size", "WxH", "FILE has no header, and frames of this size",
                          [&input](const std::string& text) { input.raw = {parse_size(text)}; });
  add("--raw-format", "NAME", "Their pixel format, by FFmpeg's name (default yuv420p)",
      [&input](const std::string& format) {
        input.raw = RawFormat{input.raw.value_or(RawFormat{}).size, format};
      })
      ->needs(size);
  add("--rate", "R", "Frames a second of raw frames and image sequences (default 25)",
      [&input](const std::string& text) {
        const std::optional<Ratio> rate = parse_rate(text);
        if (!rate) {
          throw Error("--rate takes 0.001 to 10000, as in 25 or 30000/1001, not '{}'", text);
        }
        input.rate = *rate;
      });
}

void add_colour_options(CLI::App& app, ColourOverride& colour) {
  add_override(app, "--matrix", colour.matrix, all_matrices, "In place of the file's matrix");
  add_override(app, "--range", colour.range, all_ranges, "In place of the file's range");
  add_override(app, "--transfer", colour.transfer, all_transfers,
               "In place of the file's transfer; sdr turns tone mapping off");
}

}  // namespace blitlens::app
