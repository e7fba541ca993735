#include "ui/widget/text.hpp"

#include <cmath>

#include <QFile>
#include <fmt/format.h>

namespace blitlens::ui {

QString path_to_qt(const std::filesystem::path& path) {
  return QFile::decodeName(path.c_str());
}

std::filesystem::path path_from_qt(const QString& path) {
  return QFile::encodeName(path).toStdString();
}

QString heading_text(std::string_view name) {
  const QString words = to_qt(name).replace('_', ' ');
  return words.left(1).toUpper() + words.mid(1);
}

QString clock_text(Duration time) {
  const std::chrono::hh_mm_ss parts(std::chrono::round<std::chrono::milliseconds>(time));
  const auto hours = parts.hours().count();
  const auto minutes = parts.minutes().count();
  return to_qt(
      fmt::format("{}:{:02}.{:03}",
                  hours > 0 ? fmt::format("{}:{:02}", hours, minutes) : std::to_string(minutes),
                  parts.seconds().count(), parts.subseconds().count()));
}

QString speed_text(double speed) {
  return std::isinf(speed) ? "Unpaced" : QString::number(speed) + "×";
}

QString memory_size_text(std::size_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  return to_qt(mebibytes < 1024 ? fmt::format("{:.0f} MiB", mebibytes)
                                : fmt::format("{:.3g} GiB", mebibytes / 1024));
}

}  // namespace blitlens::ui
