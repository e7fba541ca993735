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

QString milliseconds_text(Duration time) {
  const double ms = in_ms(time);
  int decimals = 1;
  if (ms < 10) {
    decimals = ms < 1 ? 3 : 2;
  }
  return QString::number(ms, 'f', decimals);
}

QString bytes_text(std::uint64_t bytes) {
  const auto amount = static_cast<double>(bytes);
  if (amount < 1e3) {
    return QString("%1 B").arg(bytes);
  }
  return amount < 1e6 ? QString("%1 kB").arg(amount / 1e3, 0, 'f', 1)
                      : QString("%1 MB").arg(amount / 1e6, 0, 'f', 1);
}

}  // namespace blitlens::ui
