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
  const QString suffix = QFileInfo(ui::path_to_qt(options.output)).suffix();
  if (!suffix.isEmpty() && suffix.compare("png", Qt::CaseInsensitive) != 0) {
    throw UsageError("{}: a snapshot is a PNG, so its name should end in .png", options.output);
  }
}

[[noreturn]] void reject_frame(const FrameReader& reader, FrameNumber number) {
  throw Error("{}: there is no frame {}; the last is {}", reader.info().input.path.string(), number,
              reader.count().value_or(0) - 1);
}

void prepare_to_visit(const std::vector<FrameNumber>& frames, FrameReader& reader) {
  const Input& file = reader.info().input;
  const FrameNumber highest = std::ranges::max(frames);
  SharedIndex index = highest > 0 ? index_by_scanning(file) : nullptr;
  // Going only forward never takes longer than decoding everything for an index would.
  if (!index && !std::ranges::is_sorted(frames)) {
    index = index_by_decoding(file);
  }
  reader.use_index(index);
  if (index && index->count() > 0 && highest >= index->count()) {
    reject_frame(reader, highest);  // before anything is written
  }
}

std::optional<Frame> read(FrameReader& reader, FrameNumber number, bool with_previous) {
  const std::optional<Frame> previous = with_previous ? reader.read(number - 1) : std::nullopt;
  std::optional<Frame> frame = reader.read(number);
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

  warn_about(reader.info());
  prepare_to_visit(options.frames, reader);

  for (const FrameNumber number : options.frames) {
    std::optional<Frame> frame = read(reader, number, looks_back(options.settings.filters));
    if (reader.index_is_refuted()) {
      reader.use_index(index_by_decoding(options.input));
      frame = read(reader, number, looks_back(options.settings.filters));
    }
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
  return 0;
}

}  // namespace blitlens::app
