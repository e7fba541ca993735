#include "app/command_line.hpp"

#include <array>
#include <limits>
#include <map>
#include <sstream>

#include <CLI/CLI.hpp>

#include "app/compare_options.hpp"
#include "app/output_options.hpp"
#include "core/base/nearest_name.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/base/text_file.hpp"
#include "core/filters/spec.hpp"
#include "core/media/io/input_kind.hpp"

namespace blitlens::app {
namespace {

constexpr auto decoder_aliases =
    std::to_array<Alias>({{"sw", "software"}, {"cpu", "software"}, {"cuvid", "nvdec"}});

constexpr auto input_help = "A file, - for standard input, a FIFO, a /dev/video device or a URL";

std::string help_tables() {
  std::string text =
      fmt::format("Strategies:\n  {:<17}{}\n", automatic_strategy_id, automatic_strategy_summary);
  for (const Strategy& strategy : strategies()) {
    text += fmt::format("  {:<17}{}\n", strategy.id, strategy.summary);
  }
  text +=
      "\nFilters, as name[:key=value,...]; region=WxH+X+Y confines any of them to a rectangle:\n";
  for (const FilterKind& kind : filter_catalogue()) {
    text += fmt::format("  {:<17}{}\n", kind.name, kind.summary);
    for (const Parameter& p : kind.parameters) {
      text += fmt::format("    {:<15}{}; default {}{}{}\n", p.name, p.describe(),
                          value_text(p, p.initial), p.zero_means.empty() ? "" : "; 0 is ",
                          p.zero_means);
    }
  }
  text += fmt::format("  {:<17}Your own kernel; the viewer recompiles it whenever you save it\n",
                      kernel_filter_name);
  text += fmt::format("    {:<15}a .cu file for CUDA or a .cl file for OpenCL\n", kernel_file_key);
  text += fmt::format(
      "    {:<15}a parameter, declared in the kernel as // param NAME DEFAULT MIN MAX\n", "NAME");
  return text;
}

void choose_device(std::string_view id, DeviceChoice& devices) {
  const std::size_t colon = std::min(id.find(':'), id.size());
  const std::string api = lower_case(trimmed(id.substr(0, colon)));
  const std::optional<int> index = whole_number<int>(id.substr(std::min(colon + 1, id.size())));
  if ((api != "cuda" && api != "opencl") || !index) {
    throw Error("--device takes cuda:N or opencl:N, as listed by 'blitlens doctor', not '{}'", id);
  }
  std::optional<int>& chosen = api == "cuda" ? devices.cuda : devices.opencl;
  if (chosen) {
    throw Error("--device: {} is given twice", api);
  }
  chosen = index;
}

/// Adds an option that may be repeated or given a comma-separated list. `take` gets each value.
CLI::Option* add_list(CLI::App& app, const std::string& name,
                      const std::function<void(const std::string&)>& take,
                      const std::string& help) {
  const auto take_all = [take](const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (!trimmed(value).empty()) {
        take(value);
      }
    }
  };
  return app.add_option_function<std::vector<std::string>>(name, take_all, help)
      ->allow_extra_args(false)
      ->delimiter(',');
}

void add_strategy(CLI::App& app, Options& options) {
  app.add_option_function<std::string>(
         "--strategy",
         [&](const std::string& id) { options.settings.strategy = find_strategy(id); },
         "How frames are filtered and sent to OpenGL; see Strategies below (default auto)")
      ->type_name("ID");
}

/// Adds the options that every command accepts, so that a script can pass the same ones to all.
void add_common_options(CLI::App& app, Options& options) {
  Settings& settings = options.settings;
  app.add_option_function<std::string>(
         "--preset",
         [&](const std::string& path) {
           options.preset = expand_home(path);
           const Preset preset = read_preset(options.preset);
           options.chain.insert(options.chain.begin(), preset.begin(), preset.end());
         },
         "Load a filter chain saved by the viewer; any --filter is appended to it")
      ->type_name("FILE.json");
  app.add_option_function<std::vector<std::string>>(
         "--filter",
         [&](const std::vector<std::string>& specs) {
           for (const std::string& spec : specs) {
             options.chain.push_back({Filter::parse(spec)});
           }
         },
         "Apply a filter from the list below; repeat the option to build a chain")
      ->allow_extra_args(false)
      ->type_name("SPEC");
  add_choice(app, "--decoder", options.decoder,
             {{"auto", DecoderChoice::automatic},
              {"software", DecoderChoice::software},
              {"nvdec", DecoderChoice::nvdec}},
             "Video decoder; auto uses NVDEC if possible, otherwise software", decoder_aliases);
  add_choice(app, "--gl", options.gl,
             {{"auto", ui::GlChoice::automatic},
              {"display", ui::GlChoice::display},
              {"egl", ui::GlChoice::egl}},
             "OpenGL context; auto uses the display if there is one, otherwise headless EGL");
  add_list(
      app, "--device", [&](const std::string& id) { choose_device(id, options.devices); },
      "cuda:N or opencl:N, as listed by doctor (default: the GPU that runs OpenGL)")
      ->type_name("ID[,ID]");
  app.add_flag_callback(
      "--no-overlap", [&] { settings.overlap = false; },
      "Finish each frame before starting the next");
}

CLI::Option* add_file(CLI::App& app, Options& options, const std::string& help) {
  add_input_options(app, options.input);
  add_value(app, "--timeout", "SECONDS",
            "How long live input may send no video; 0 waits for ever (default 10)",
            [&options](const std::string& text) {
              const bool is_endless = read_number(text) == 0.0 || is_same_name(text, "none");
              options.stall_timeout =
                  is_endless ? Duration::max() : parse_duration("--timeout", text);
            });
  return app
      .add_option_function<std::string>(
          "FILE",
          [&options](const std::string& name) { options.input.set_path(expand_home(name)); }, help)
      ->type_name("");
}

/// Keeps a mistyped command, as in "blitlens exprot clip.mp4", from opening as a playlist.
void reject_mistyped_command(const CLI::App& app, const std::filesystem::path& first) {
  if (std::error_code absent;
      first.has_extension() || is_pipe_camera_or_url(first) || exists(first, absent)) {
    return;
  }
  std::vector<std::string_view> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands.emplace_back(command->get_name());
  }
  if (const std::string hint = did_you_mean(first.native(), commands); !hint.empty()) {
    throw Error("there is no command or file '{}'{}", first.string(), hint);
  }
}

void add_playlist(CLI::App& app, Options& options) {
  add_input_options(app, options.input);
  const auto store = [&app, &options](const std::vector<std::string>& names) {
    options.input.set_path(expand_home(names.front()));
    reject_mistyped_command(app, options.input.path);
    std::transform(names.begin() + 1, names.end(), std::back_inserter(options.more_inputs),
                   expand_home);
  };
  app.add_option_function<std::vector<std::string>>(
         "INPUT", store,
         "Videos, images, - for standard input, a FIFO, a /dev/video device or a URL; several, "
         "or a folder, are a playlist (default: the demo clip)")
      ->type_name("");
}

/// Parses a size such as "512", "512 MB" or "1.5GiB". All units are binary, so MB means MiB.
std::optional<int> parse_mebibytes(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of("MmGg"), text.size());
  const std::string unit = lower_case(trimmed(text.substr(end)));
  if (unit.empty() || unit == "m" || unit == "mb" || unit == "mib") {
    return whole_number<int>(text.substr(0, end));
  }
  const double mebibytes = read_number(text.substr(0, end)).value_or(-1) * 1024;
  const bool is_valid = (unit == "g" || unit == "gb" || unit == "gib") && mebibytes >= 0 &&
                        mebibytes <= std::numeric_limits<int>::max();
  return is_valid ? std::optional(static_cast<int>(mebibytes)) : std::nullopt;
}

void add_cache(CLI::App& app, Options& options, const std::string& help) {
  const auto limit_cache = [&options](const std::string& text) {
    if (is_same_name(text, "auto")) {
      options.cache_bytes.reset();
      return;
    }
    const std::optional<int> mebibytes = parse_mebibytes(text);
    if (!mebibytes) {
      throw Error("--cache takes a whole number of MiB, or a size such as 2G, or auto, not '{}'",
                  text);
    }
    options.cache_bytes = static_cast<std::size_t>(*mebibytes) << 20U;
  };
  app.add_option_function<std::string>("--cache", limit_cache, help)->type_name("MIB");
}

void add_race_options(CLI::App& app, Options& options) {
  add_file(app, options, "The video to benchmark with (default: the demo clip)");
  const auto add_to_race = [&](const std::string& id) {
    if (!is_same_name(id, "all")) {
      options.strategies.push_back(find_strategy(id));
    }
  };
  add_list(app, "--strategy", add_to_race,
           "The strategies to race (default: all that are available)")
      ->type_name("ID[,ID...]");
  const auto count = [&](const std::string& text) {
    options.frame_count = whole_number<int>(text).value_or(0);
    if (options.frame_count < 1 || options.frame_count > RaceSetup::max_frames) {
      throw Error("--frames takes a whole number from 1 to {}, not '{}'", RaceSetup::max_frames,
                  text);
    }
  };
  app.add_option_function<std::string>(
         "--frames", count,
         fmt::format("Frames to time for each strategy (default {})", RaceSetup::default_frames))
      ->type_name("COUNT");
  add_cache(app, options, "Memory for frames that parallel decoders decode ahead (default auto)");
  app.add_flag("--sweep", options.sweep,
               "Also time each strategy at frame sizes from 120x68 to 3840x2160");
  app.add_flag("--json", options.json, "Print JSON");
  add_path(app, "--trace", options.output, "Write a Chrome trace file, which Perfetto can open")
      ->type_name("OUT.json");
}

}  // namespace

Invocation parse_command_line(int argc, const char* const* argv) {
  Invocation invocation{.command = view};
  Options& options = invocation.options;

  CLI::App app("A video viewer that shows where every frame's bytes travel.", "blitlens");
  app.set_version_flag("--version", "blitlens " BLITLENS_VERSION);
  app.require_subcommand(0, 1);
  add_playlist(app, options);
  add_compare_in_viewer(app, options);
  app.add_option("--imshow-socket", options.imshow_socket)->group("");  // hidden: imshow passes it
  add_no_audio(app, options, "Play no sound, and open no sound device");
  app.add_flag("--paused", options.paused, "Start paused");
  add_value(app, "--frame", "N|TIME", "Start at this frame, counted from 0, or at this time",
            [&](const std::string& text) { options.start = parse_position("--frame", text); });
  add_cache(app, options, "Size of the decoded-frame cache (default auto)");
  add_colour_options(app, options.settings.colour);
  add_display_options(app, options);
  add_strategy(app, options);
  add_common_options(app, options);

  const auto add_command = [&](const char* name, Command* command, const char* help) -> CLI::App& {
    CLI::App& subcommand = *app.add_subcommand(name, help);
    subcommand.callback([&invocation, command] { invocation.command = command; });
    if (command != race) {
      add_strategy(subcommand, options);
    }
    add_common_options(subcommand, options);
    return subcommand;
  };

  CLI::App& doctor_command = add_command(
      "doctor", doctor, "Report which strategies work on this machine, and how to fix the rest");
  doctor_command.add_flag("--json", options.json, "Print JSON");

  CLI::App& info_command =
      add_command("info", info, "Describe a video, and count its frames exactly");
  add_file(info_command, options, input_help)->required();
  add_colour_options(info_command, options.settings.colour);
  info_command.add_flag("--json", options.json, "Print JSON");

  CLI::App& snapshot_command = add_command(
      "snapshot", snapshot, "Save frames as PNG or JPEG, read back from the GL texture");
  add_file(snapshot_command, options, input_help)->required();
  add_colour_options(snapshot_command, options.settings.colour);
  add_display_options(snapshot_command, options);
  add_snapshot_options(snapshot_command, options);

  add_race_options(
      add_command("race", race, "Benchmark every strategy on a video, and verify its output"),
      options);

  CLI::App& export_command =
      add_command("export", export_video,
                  "Apply filters to a video or live input, and encode the result to a file");
  add_file(export_command, options, input_help)->required();
  add_colour_options(export_command, options.settings.colour);
  add_display_options(export_command, options);
  add_export_options(export_command, options);

  add_compare_options(
      add_command("compare", compare, "Measure PSNR and SSIM between two videos or images"),
      options);

  try {
    app.parse(argc, argv);
    check_chain(options.chain);
    options.settings.filters = enabled_filters(options.chain);
    if (options.input.raw) {
      // frame_bytes() throws if the raw size or pixel format is invalid.
      with_path_in_errors(options.input.path, [&] { return frame_bytes(*options.input.raw); });
    }
    share_input_options(options);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    if (dynamic_cast<const CLI::CallForHelp*>(&request) != nullptr) {
      text << help_tables();  // not as a footer, whose columns newer versions of CLI11 run together
    }
    print_result(text.str());
    return {};
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}; see --help", error.what());
  } catch (const BadFile&) {
    throw;  // a bad file is not a usage error
  } catch (const Error& error) {
    throw UsageError("{}", error.what());
  }
  for (const CLI::Option* option : app.parse_order()) {
    options.given.insert(option->get_name());
  }
  return invocation;
}

}  // namespace blitlens::app
