#include <algorithm>
#include <limits>
#include <set>

#include <QImage>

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

/// The frames to save. If any is given as a time, `index` is set to the file's index.
std::vector<FrameNumber> frames_to_save(const Options& options, SharedIndex& index) {
  if (options.snapshots.size() > 1 && !has_number_mark(options.output)) {
    throw UsageError("with several frames, -o needs %d for the frame number, as in frame%d.png");
  }
  if (options.encoding.quality && !ui::is_jpeg_name(options.output)) {
    throw UsageError("--quality is only for JPEG, whose name ends in .jpg");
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

}  // namespace

int snapshot(const Options& options) {
  const InputFiles inputs = all_inputs(options);
  SharedIndex index;
  const std::vector<FrameNumber> frames = frames_to_save(options, index);
  for (const FrameNumber number : frames) {
    ui::check_can_save_image(numbered_name(options.output, number), inputs);
  }
  require_devices(options.devices);

  const ui::SignalGuard signal_guard;
  const ui::GlSession session(options.gl);
  const auto context = session.factory()();
  Pipeline pipeline(options.devices);
  pipeline.configure(options.settings);
  FrameReader reader(options.input, pipeline.decoder_options(options.decoder));

  warn_about(options.input, reader.info().warning);
  prepare_index(frames, index, reader);

  std::set<std::string> warnings;
  for (const FrameNumber number : frames) {
    const std::optional<Frame> frame = read(reader, number, options.settings.neighbours());
    if (!frame) {
      reject_frame(reader, number);
    }
    with_path_in_errors(options.input.path,
                        [&] { check_override(frame->format().pixel, options.settings.colour); });
    warnings.insert(problem_with(frame->format().colour.icc_profile));
    pipeline.render(*frame);
    const std::filesystem::path name = numbered_name(options.output, number);
    warnings.insert(
        ui::save_image(as_shown(pipeline, options), name, inputs, options.encoding.quality));
    print_result(name.string() + '\n');
  }
  for (const std::string& warning : warnings) {
    warn_about(options.input, warning);
  }
  for (const std::string& warning : pipeline.kernel_warnings()) {
    warn_about(options.input, warning);
  }
  warn_about(options.input, describe(reader.damage()));
  return 0;
}

}  // namespace blitlens::app
