#include <QImage>
#include <QRegularExpression>
#include <QSaveFile>
#include <algorithm>
#include <system_error>

#include "app/options.hpp"
#include "core/pipeline/pipeline.hpp"
#include "ui/text.hpp"

namespace blitlens::app {
namespace {

const QRegularExpression& number_mark() {
  static const QRegularExpression mark("%(0[0-9])?d");
  return mark;
}

/// Only the mark is special. Any other % is part of the name.
QString name_for(const QString& pattern, FrameNumber number) {
  const int digits = number_mark().match(pattern).captured(1).toInt();
  return QString(pattern).replace(number_mark(),
                                  QString::number(number).rightJustified(digits, '0'));
}

void check_outputs(const Options& options, const QString& pattern) {
  if (options.frames.size() > 1 && !pattern.contains(number_mark())) {
    throw UsageError("with several frames, -o needs %d for the frame number, as in frame%d.png");
  }
  for (const FrameNumber number : options.frames) {
    std::error_code absent;
    if (equivalent(options.file, ui::path_from_qt(name_for(pattern, number)), absent)) {
      throw UsageError("{}: the snapshot would overwrite its own input", options.file.string());
    }
  }
}

void save_png(const Image& image, bool has_alpha, const QString& name) {
  const QImage pixels(image.bytes().data(), image.size().width, image.size().height,
                      has_alpha ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888);
  QSaveFile file(name);  // a failure leaves no half file, and an existing one unharmed
  if (!file.open(QIODevice::WriteOnly) || !pixels.save(&file, "PNG") || !file.commit()) {
    throw Error("{}: cannot be written: {}", name.toStdString(), file.errorString().toStdString());
  }
}

[[noreturn]] void reject_frame(const VideoReader& reader, FrameNumber number) {
  throw Error("{}: there is no frame {}; the last is {}", reader.info().path.string(), number,
              reader.count().value_or(0) - 1);
}

}  // namespace

int snapshot(const Options& options) {
  const QString pattern = ui::path_to_qt(options.output);
  check_outputs(options, pattern);

  const ui::GlSession session(options.gl);
  const auto context = session.factory()();
  Pipeline pipeline;
  pipeline.configure(options.settings);
  VideoReader reader(options.file, decoder_options(options.decoder, pipeline.backends()));

  if (const FrameNumber highest = std::ranges::max(options.frames); highest > 0) {
    const auto index =
        std::make_shared<FrameIndex>(build_index(options.file).value_or(FrameIndex{}));
    reader.use_index(index);
    if (index->count() > 0 && highest >= index->count()) {
      reject_frame(reader, highest);  // before anything is written
    }
  }

  for (const FrameNumber number : options.frames) {
    const std::optional<Frame> frame = reader.read(number);
    if (!frame) {
      reject_frame(reader, number);
    }
    pipeline.render(*frame);
    const QString name = name_for(pattern, number);
    save_png(upright(pipeline.read_back(), frame->presentation.orientation),
             frame->format().pixel.layout == Layout::rgba, name);
    fmt::print("{}\n", name.toStdString());
  }
  return 0;
}

}  // namespace blitlens::app
