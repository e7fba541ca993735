#include "app/compare_options.hpp"

#include <algorithm>
#include <cstdint>

#include "app/option_values.hpp"
#include "core/base/text_file.hpp"
#include "core/media/io/folder.hpp"

namespace blitlens::app {
namespace {

Input& second_input(Options& options) {
  return options.compare ? *options.compare : options.compare.emplace();
}

std::optional<FrameNumber> parse_offset(std::string_view typed) {
  if (is_same_name(typed, "auto")) {
    return std::nullopt;
  }
  const std::string_view text = trimmed(typed);
  const bool is_negative = text.starts_with('-');
  const auto frames = whole_number<std::int32_t>(text.substr(is_negative ? 1 : 0));
  if (!frames) {
    throw Error("--offset takes auto or a number of frames, such as 12 or -3, not '{}'", typed);
  }
  return is_negative ? -*frames : *frames;
}

ComparisonWorkers parse_workers(std::string_view text) {
  constexpr int most = 64;
  const std::size_t plus = std::min(text.find('+'), text.size());
  const ComparisonWorkers workers{whole_number<int>(text.substr(0, plus)),
                                  whole_number<int>(text.substr(std::min(plus + 1, text.size())))};
  const auto& [nvdec, software] = workers;
  if (!nvdec || !software || *nvdec > most || *software > most || *nvdec + *software == 0) {
    throw Error("--workers takes NVDEC+SOFTWARE, such as 5+1 or 0+2, up to {} each, not '{}'", most,
                text);
  }
  return workers;
}

CLI::Option* add_second_path(CLI::App& app, const char* name, Options& options, const char* help) {
  return add_value(app, name, "", help, [&options](const std::string& typed) {
    second_input(options).set_path(expand_home(typed));
  });
}

void add_pairing_options(CLI::App& app, Options& options, CLI::Option* second_path) {
  add_value(app, "--offset", "N|auto",
            "Pair frame n of A with frame n + N of B (default: find it from the pictures)",
            [&options](const std::string& text) { options.offset = parse_offset(text); })
      ->needs(second_path);
  add_value(app, "--stream-b", "N", "Index of B's video stream; --stream chooses A's",
            [&options](const std::string& text) {
              second_input(options).stream = parse_whole<int>("--stream-b", text);
            })
      ->needs(second_path);
}

bool is_folder(const Input& input) {
  std::error_code absent;
  return is_directory(input.path, absent);
}

/// How likely the input is to hold raw frames: 0 for a known type, 1 for a folder, and otherwise 2.
int likelihood_of_raw(const Input& input) {
  if (is_folder(input)) {
    return 1;
  }
  const FileNames name{input.path.filename()};
  const bool is_known = !videos_among(name).empty() || !images_among(name, false).empty();
  return is_known && !is_headerless(input.path) ? 0 : 2;
}

bool can_be_a_sequence(const Input& input) {
  return is_folder(input) || !images_among({input.path.filename()}, input.raw.has_value()).empty();
}

}  // namespace

void add_compare_in_viewer(CLI::App& app, Options& options) {
  CLI::Option* path =
      add_second_path(app, "--compare", options, "Compare INPUT with this video or image")
          ->type_name("B")
          ->needs("INPUT");
  add_pairing_options(app, options, path);
}

void add_compare_options(CLI::App& app, Options& options) {
  add_value(app, "A", "", "The reference: a video, an image or an image sequence",
            [&options](const std::string& typed) { options.input.set_path(expand_home(typed)); })
      ->required();
  add_pairing_options(app, options,
                      add_second_path(app, "B", options, "What to compare it with")->required());
  app.add_flag("--json", options.json, "Print JSON, with the figures of every frame");
  add_path(app, "--csv", options.output, "Write the figures of every frame to this file")
      ->type_name("OUT.csv");
  add_value(
      app, "--workers", "NVDEC+SOFTWARE",
      "How many pairs of decoders run on NVDEC and in software (default: as fits the machine)",
      [&options](const std::string& text) { options.workers = parse_workers(text); });
  add_input_options(app, options.input);
  add_colour_options(app, options.settings.colour);
}

void share_input_options(Options& options) {
  if (!options.compare) {
    return;
  }
  Input& a = options.input;
  Input& b = *options.compare;
  b.rate = a.rate;
  if (a.raw) {
    const int preference = likelihood_of_raw(a) - likelihood_of_raw(b);
    b.raw = preference <= 0 ? a.raw : std::nullopt;
    a.raw = preference >= 0 ? a.raw : std::nullopt;
  }
  if (a.is_sequence) {
    b.is_sequence = can_be_a_sequence(b);
    a.is_sequence = can_be_a_sequence(a) || !b.is_sequence;
  }
}

}  // namespace blitlens::app
