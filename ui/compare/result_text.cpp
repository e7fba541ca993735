#include "ui/compare/result_text.hpp"

#include <algorithm>

#include "ui/compare/scores.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

constexpr int figure_heading_width = 12;
constexpr int figure_width = 8;

QString unpaired_text(const Pairing& pairing) {
  QStringList parts;
  if (const std::string frames = describe(pairing.unpaired_in_a()); !frames.empty()) {
    parts.append(to_qt(frames) + " of A");
  }
  if (const std::string frames = describe(pairing.unpaired_in_b()); !frames.empty()) {
    parts.append(to_qt(frames) + " of B");
  }
  return parts.isEmpty() ? "Every frame has a partner" : "No partner: " + parts.join("; ");
}

QString coded_text(const char* side, const CodedFrame& frame) {
  QString text = QString("%1: frame %2").arg(side).arg(frame.number);
  if (frame.picture_type != '?') {
    text += QString(", type ") + frame.picture_type;
  }
  if (frame.bytes > 0) {
    text += QString(", %1 bytes").arg(frame.bytes);
  }
  return frame.integrity == Integrity::intact ? text : text + ", damaged";
}

}  // namespace

QString progress_text(const ComparisonResult& result) {
  const FrameNumber done = std::ssize(result.frames);
  switch (result.stage) {
    case ComparisonResult::Stage::opening:
      return "Indexing…";
    case ComparisonResult::Stage::aligning:
      return "Aligning…";
    case ComparisonResult::Stage::measuring:
      return QString("Measuring %1%").arg(100 * done / std::max<FrameNumber>(result.total(), 1));
    case ComparisonResult::Stage::finished:
      return done == 1 ? "1 frame measured" : QString("%1 frames measured").arg(done);
    case ComparisonResult::Stage::failed:
      break;
  }
  return "Measuring failed";
}

QStringList remarks_on(const ComparisonResult& result) {
  QStringList remarks;
  const auto add = [&](const std::string& sentence) {
    if (!sentence.empty()) {
      remarks.append(to_qt(sentence));
    }
  };
  add(result.failure);
  std::ranges::for_each(result.conversions, add);
  if (result.conversions.empty() && !result.frames.empty()) {
    add("Nothing was converted");
  }
  if (result.offset) {
    add(result.pairing.describe_rule());
    remarks.append(unpaired_text(result.pairing));
  }
  std::ranges::for_each(result.warnings, add);
  return remarks;
}

QString figure_table(const ComparisonResult& result, const FrameQuality* frame,
                     FigureColumns columns) {
  const QString planes =
      columns.has_planes && result.planes.size() > 1 ? to_qt(result.planes).toUpper() : QString();
  QString table = QString("Unfiltered").leftJustified(figure_heading_width);
  for (const QChar plane : planes) {
    table += QString(plane).rightJustified(figure_width);
  }
  table += QString("All").rightJustified(figure_width);

  const auto add_rows = [&](const QString& subject, const FrameQuality* figures) {
    for (const Metric metric : {Metric::psnr, Metric::ssim}) {
      table += '\n' + (subject + (metric == Metric::psnr ? " PSNR" : " SSIM"))
                          .leftJustified(figure_heading_width);
      for (qsizetype column = 0; column <= planes.size(); ++column) {
        QString number = "–";
        if (figures != nullptr) {
          const Quality& quality =
              column < planes.size() ? figures->planes.at(column) : figures->average;
          number = score_number(score_of(quality, metric), metric);
        }
        table += number.rightJustified(figure_width);
      }
    }
  };
  add_rows("Frame", frame);
  if (columns.has_overall) {
    const FrameQuality overall{.planes = result.overall_planes, .average = result.overall};
    add_rows("Overall", result.frames.empty() ? nullptr : &overall);
  }
  return table;
}

QString pair_text(const FrameQuality& frame) {
  return score_text(frame.average.psnr, Metric::psnr) + "  ·  " +
         score_text(frame.average.ssim, Metric::ssim) + '\n' + coded_text("A", frame.a) + '\n' +
         coded_text("B", frame.b);
}

}  // namespace blitlens::ui
