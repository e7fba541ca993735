#include "ui/text.hpp"

#include <QFile>
#include <fmt/core.h>

namespace blitlens::ui {

QString path_to_qt(const std::filesystem::path& path) {
  return QFile::decodeName(path.c_str());
}

std::filesystem::path path_from_qt(const QString& path) {
  return QFile::encodeName(path).toStdString();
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

}  // namespace blitlens::ui
