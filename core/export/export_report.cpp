#include "core/export/export_report.hpp"

#include <algorithm>

#include "core/base/frame_or_time.hpp"
#include "core/timing/units.hpp"

namespace blitlens {

using namespace std::chrono_literals;

namespace {

/// Such as "1:23", or "1:02:03".
std::string whole_seconds_text(Duration time) {
  const std::string text = time_text(std::chrono::floor<std::chrono::seconds>(time));
  return text.substr(0, text.find('.'));
}

}  // namespace

double ExportProgress::fraction() const {
  if (recorded && length) {
    return std::min(in_seconds(*recorded) / in_seconds(*length), 1.0);
  }
  return total ? static_cast<double>(done) / static_cast<double>(*total) : 0;
}

std::optional<Duration> ExportProgress::time_left() const {
  if (!total || done < 2 || taken < 1s) {
    return std::nullopt;
  }
  return taken / (done - 1) * (*total - done);
}

std::string describe(const ExportProgress& progress) {
  if (progress.recorded) {
    return fmt::format("{}{} recorded, {} frames", whole_seconds_text(*progress.recorded),
                       progress.length ? " of " + whole_seconds_text(*progress.length) : "",
                       progress.done);
  }
  if (!progress.total) {
    return fmt::format("{} frames", progress.done);
  }
  std::string text = fmt::format("{} of {} frames", progress.done, *progress.total);
  if (progress.done == *progress.total) {
    text += ", finishing";
  } else if (const std::optional<Duration> left = progress.time_left()) {
    const std::chrono::hh_mm_ss parts(std::chrono::ceil<std::chrono::seconds>(*left));
    const auto minutes = parts.minutes().count();
    text += parts.hours() > 0h ? fmt::format(", {} h {} min left", parts.hours().count(), minutes)
                               : fmt::format(", {}:{:02} left", minutes, parts.seconds().count());
  }
  return text;
}

std::string describe(const ExportReport& report) {
  std::string decoder =
      report.decoder.is_nvdec ? "NVDEC" : "software: " + report.decoder.why_not_nvdec;
  if (report.decoders > 1) {
    decoder += fmt::format(", up to {} at once", report.decoders);
  }
  const double seconds = in_seconds(report.taken);
  const int tracks = report.sound_tracks;
  const std::string sound =
      tracks > 0 ? fmt::format("\nSound: {} track{}", tracks, tracks == 1 ? "" : "s") : "";
  const std::string pace =
      report.recorded ? fmt::format(", {:.1f} s long", in_seconds(*report.recorded))
                      : fmt::format(" in {:.1f} s, {} a second", seconds,
                                    rate_text(static_cast<double>(report.frames) / seconds));
  return fmt::format("{} frame{} of {}x{}{}\nDecoder: {}\nBackend: {}\nEncoder: {}{}",
                     report.frames, report.frames == 1 ? "" : "s", report.size.width,
                     report.size.height, pace, decoder, report.backend, describe(report.encoder),
                     sound);
}

}  // namespace blitlens
