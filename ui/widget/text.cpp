#include "ui/widget/text.hpp"

#include <cmath>

#include <QFile>
#include <fmt/format.h>

#include "core/base/frame_or_time.hpp"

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
  return to_qt(time_text(time));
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
