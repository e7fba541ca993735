#include <algorithm>
#include <system_error>

#include <QFileInfo>
#include <QImage>

#include "app/options.hpp"
#include "core/base/naming_file.hpp"
#include "core/diagnose/system.hpp"
#include "core/export/numbered_name.hpp"
#include "core/media/input_files.hpp"
#include "core/pipeline/pipeline.hpp"
#include "ui/save.hpp"
#include "widgets/text.hpp"

namespace blitlens::app {
namespace {

void check_outputs(const Options& options) {
  if (options.frames.size() > 1 && !has_number_mark(options.output)) {
    throw UsageError("with several frames, -o needs %d for the frame number, as in frame%d.png");
  }
  const InputFiles inputs(options.input);
  for (const FrameNumber number : options.frames) {
    if (inputs.contains(numbered_name(options.output, number))) {
      throw UsageError("{}: the snapshot would overwrite its own input",
                       options.input.path.string());
    }
  }
  const QString suffix = QFileInfo(ui::name_to_save_as(options.output)).suffix();
  if (!suffix.isEmpty() && suffix.compare("png", Qt::CaseInsensitive) != 0) {
    throw UsageError("{}: a snapshot is a PNG, so its name should end in .png", options.output);
  }
}

[[noreturn]] void reject_frame(const FrameReader& reader, FrameNumber number) {
  const std::string damage = describe(reader.damage());
  throw Error(
      "{}: there is no frame {}; {}", reader.info().input.path.string(), number,
      damage.empty() ? fmt::format("the last is {}", reader.count().value_or(0) - 1) : damage);
}

void prepare_to_visit(const std::vector<FrameNumber>& frames, FrameReader& reader) {
  const FrameNumber highest = std::ranges::max(frames);
  // Going only forward never takes longer than decoding everything for an index would.
  if (!std::ranges::is_sorted(frames)) {
    reader.index_now();
  } else if (highest > 0) {
    reader.use_index(index_by_scanning(reader.info().input));
  }
  if (const std::optional<FrameNumber> count = reader.count(); count > 0 && highest >= count) {
    reject_frame(reader, highest);  // before anything is written
  }
}

std::optional<Frame> read(FrameReader& reader, FrameNumber number, bool with_previous) {
  const std::optional<Frame> previous =
      with_previous ? reader.read_exactly(number - 1) : std::nullopt;
  std::optional<Frame> frame = reader.read_exactly(number);
  if (frame && previous) {
    frame->previous = std::make_shared<Frame>(*previous);
  }
  return frame;
}

}  // namespace

int snapshot(const Options& options) {
  check_outputs(options);
  require_devices(options.devices);

  const ui::GlSession session(options.gl);
  const auto context = session.factory()();
  Pipeline pipeline(options.devices);
  pipeline.configure(options.settings);
  FrameReader reader(options.input, pipeline.decoder_options(options.decoder));

  warn_about(options.input, reader.info().warning);
  prepare_to_visit(options.frames, reader);

  for (const FrameNumber number : options.frames) {
    const std::optional<Frame> frame = read(reader, number, looks_back(options.settings.filters));
    if (!frame) {
      reject_frame(reader, number);
    }
    naming_file(options.input.path,
                [&] { check_override(frame->format().pixel, options.settings.colour); });
    pipeline.render(*frame);
    const QString name = ui::path_to_qt(numbered_name(options.output, number));
    ui::save_png(ui::to_qimage(pipeline.read_back(), pipeline.published().value_or(Caption{})),
                 name);
    fmt::print("{}\n", name.toStdString());
  }
  warn_about(options.input, describe(reader.damage()));
  return 0;
}

}  // namespace blitlens::app
