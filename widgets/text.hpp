#pragma once

#include <filesystem>
#include <string_view>

#include <QString>

#include "core/base/time.hpp"

// Values as the window writes them.
namespace blitlens::ui {

inline QString to_qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString path_to_qt(const std::filesystem::path& path);
std::filesystem::path path_from_qt(const QString& path);

/// "Sigma space" for sigma_space.
QString heading_text(std::string_view name);

/// "1:02.500", or "1:01:02.500" from an hour on.
QString clock_text(Duration time);

/// "0.25×", or "Unpaced".
QString speed_text(double speed);
/// "512 MiB", or "1.5 GiB".
QString memory_size_text(std::size_t bytes);

}  // namespace blitlens::ui
