#include <algorithm>
#include <limits>
#include <set>

#include <QImage>

#include "app/live_input.hpp"
#include "app/options.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/doctor/system.hpp"
#include "core/export/frame_span.hpp"
#include "core/filters/icc_profile.hpp"
#include "core/gl/display_pass.hpp"
#include "core/image/crop.hpp"
#include "core/image/value_range.hpp"
#include "core/media/io/numbered_name.hpp"
#include "core/render/pipeline.hpp"
#include "ui/export/save_image.hpp"
#include "ui/session/save.hpp"
#include "ui/session/signal_guard.hpp"

namespace blitlens::app {
namespace {

void check_options(const Options& options) {
  if (options.snapshots.size() > 1 && !has_number_mark(options.output)) {
    throw UsageError("with several frames, -o needs %d for the frame number, as in frame%d.png");
  }
  if (options.encoding.quality && !ui::is_jpeg_name(options.output)) {
    throw UsageError("--quality is only for JPEG, whose name ends in .jpg");
  }
}

/// The frames to save from a file. If any is given as a time, `index` is set to the file's index.
std::vector<FrameNumber> frames_to_save(const Options& options, SharedIndex& index) {
  if (options.snapshots.empty()) {
    throw UsageError("--frame is required; see --help");
  }
  if (std::ranges::any_of(options.snapshots, is_time)) {
    index = index_of(options.input);
  }
  std::vector<FrameNumber> frames;
  frames.reserve(options.snapshots.size());
  for (const FrameOrTime& position : options.snapshots) {
    frames.push_back(with_path_in_errors(options.input.path,
                                         [&] { return frame_number_of(position, index.get()); }));
  }
  return frames;
}

[[noreturn]] void reject_frame(const FrameReader& reader, FrameNumber number) {
  const std::string damage = describe(reader.damage());
  throw Error(
      "{}: there is no frame {}; {}", reader.info().input.path.string(), number,
      damage.empty() ? fmt::format("the last is {}", reader.count().value_or(0) - 1) : damage);
}

void prepare_index(const std::vector<FrameNumber>& frames, const SharedIndex& index,
                   FrameReader& reader) {
  const FrameNumber highest = std::ranges::max(frames);
  // Frames in ascending order need no full index: decoding forward to them is never slower than
  // decoding the whole file to build one.
  if (index) {
    reader.use_index(index);
  } else if (!std::ranges::is_sorted(frames)) {
    reader.index_now();
  } else if (highest > 0) {
    reader.use_index(index_by_scanning(reader.info().input));
  }
  if (const std::optional<FrameNumber> count = reader.count(); count > 0 && highest >= count) {
    reject_frame(reader, highest);  // before anything is written
  }
}

std::optional<Frame> read(FrameReader& reader, FrameNumber number, const Neighbours& neighbours) {
  const FrameRange range =
      frames_around(number, neighbours, std::numeric_limits<FrameNumber>::max());
  std::vector<Frame> frames;
  for (FrameNumber next = range.first; next <= range.last; ++next) {
    if (std::optional<Frame> frame = reader.read(next)) {
      frames.push_back(std::move(*frame));
    } else if (next == number) {
      return std::nullopt;
    }
  }
  return with_neighbours(frames, number, neighbours);
}

/// The pipeline's newest frame, upright, through the display transform and cropped.
QImage as_shown(Pipeline& pipeline, const Options& options) {
  QImage image;
  pipeline.swapchain().show([&](const Swapchain::Shown& frame) {
    const WorkingFormat& format = frame.metadata.result;
    DisplaySettings display = options.display;
    if (options.range_fit != RangeFit::off) {
      display.range = fitted_range(options.range_fit, frame.texture.read_values(), format);
    }
    image = ui::to_qimage(gl::displayed_image(frame.texture, format, display), frame.metadata);
  });
  if (const std::optional<Rect>& crop = options.crop) {
    with_path_in_errors(options.input.path,
                        [&] { check_crop(*crop, {image.width(), image.height()}); });
    return image.copy(crop->x, crop->y, crop->size.width, crop->size.height);
  }
  return image;
}

/// Renders frames and saves them. It needs a current GL context.
class Snapshots {
 public:
  /// Both arguments must outlive this object.
  Snapshots(const Options& options, const InputFiles& inputs)
      : options_(&options), inputs_(&inputs), pipeline_(options.devices) {
    pipeline_.configure(options.settings);
  }

  DecoderOptions decoding() { return pipeline_.decoder_options(options_->decoder); }

  /// `number` goes into the file's name.
  void save(const Frame& frame, FrameNumber number) {
    const Options& options = *options_;
    with_path_in_errors(options.input.path,
                        [&] { check_override(frame.format().pixel, options.settings.colour); });
    warnings_.insert(problem_with(frame.format().colour.icc_profile));
    pipeline_.render(frame);
    const std::filesystem::path name = numbered_name(options.output, number);
    warnings_.insert(
        ui::save_image(as_shown(pipeline_, options), name, *inputs_, options.encoding.quality));
    print_result(name.string() + '\n');
  }

  void print_warnings(const Damage& damage) const {
    for (const std::string& warning : warnings_) {
      warn_about(options_->input, warning);
    }
    for (const std::string& warning : pipeline_.kernel_warnings()) {
      warn_about(options_->input, warning);
    }
    warn_about(options_->input, describe(damage));
  }

 private:
  const Options* options_;
  const InputFiles* inputs_;
  Pipeline pipeline_;
  std::set<std::string> warnings_;
};

void save_from_file(const Options& options, const std::vector<FrameNumber>& frames,
                    const SharedIndex& index, Snapshots& snapshots) {
  FrameReader reader(options.input, snapshots.decoding());
  warn_about(options.input, reader.info().warning);
  prepare_index(frames, index, reader);
  for (const FrameNumber number : frames) {
    const std::optional<Frame> frame = read(reader, number, options.settings.neighbours());
    if (!frame) {
      reject_frame(reader, number);
    }
    snapshots.save(*frame, number);
  }
  snapshots.print_warnings(reader.damage());
}

/// Saves the frames in the order in which they arrive. Positions count from the first.
void save_from_live_input(const Options& options, std::vector<FrameOrTime> wanted,
                          Snapshots& snapshots) {
  constexpr std::chrono::microseconds rounding(500);  // as in FrameIndex::frame_at
  const DecoderOptions decoding = snapshots.decoding();
  BlockingSource source(open_live_input(options), decoding, options.settings.neighbours());
  Frame frame = source.take();
  const Duration origin = frame.presentation.time;
  // Saves the frame if it is wanted, given that it is on screen at least until `end`.
  const auto save_if_wanted = [&](Duration end) {
    const FrameNumber number = frame.presentation.number;
    const auto is_this_frame = [&](const FrameOrTime& position) {
      const auto* time = std::get_if<Duration>(&position);
      return time != nullptr ? *time + rounding < end - origin : position == FrameOrTime(number);
    };
    if (std::erase_if(wanted, is_this_frame) > 0) {
      snapshots.save(frame, number);
    }
  };
  for (;;) {
    const Presentation shown = frame.presentation;
    save_if_wanted(shown.time + (2 * rounding));
    std::optional<Frame> next = wanted.empty() ? std::nullopt : source.take({});
    save_if_wanted(next ? next->presentation.time : shown.time + shown.duration);
    if (wanted.empty()) {
      break;
    }
    if (!next) {
      throw Error("{}: the stream ended before {}; its last frame is {}",
                  options.input.path.string(), position_text(wanted.front()), shown.number);
    }
    frame = std::move(*next);
  }
  snapshots.print_warnings(source.source().damage);
}

}  // namespace

int snapshot(const Options& options) {
  const InputFiles inputs = all_inputs(options);
  check_options(options);
  const bool is_live = is_live_input(options.input);
  SharedIndex index;
  const std::vector<FrameNumber> frames =
      is_live ? std::vector<FrameNumber>() : frames_to_save(options, index);
  for (const FrameNumber number : is_live ? std::vector<FrameNumber>{0} : frames) {
    ui::check_can_save_image(numbered_name(options.output, number), inputs);
  }
  require_devices(options.devices);

  const ui::SignalGuard signal_guard;
  const ui::GlSession session(options.gl);
  const auto context = session.factory()();
  Snapshots snapshots(options, inputs);
  if (!is_live) {
    save_from_file(options, frames, index, snapshots);
  } else if (options.snapshots.empty()) {
    save_from_live_input(options, {FrameNumber{0}}, snapshots);
  } else {
    save_from_live_input(options, options.snapshots, snapshots);
  }
  return 0;
}

}  // namespace blitlens::app
