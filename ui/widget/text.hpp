#pragma once

#include <filesystem>
#include <string_view>

#include <QString>

#include "core/base/time.hpp"

// Converts values to the text that the window shows.
namespace blitlens::ui {

inline QString to_qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString path_to_qt(const std::filesystem::path& path);
std::filesystem::path path_from_qt(const QString& path);

/// Turns an identifier into a label: sigma_space becomes "Sigma space".
QString heading_text(std::string_view name);

/// Formats a time as "1:02.500", or as "1:01:02.500" from one hour up.
QString clock_text(Duration time);

/// Formats a playback speed as "0.25×", or as "Unpaced" if it is infinite.
QString speed_text(double speed);
/// Formats a size as "512 MiB" or "1.5 GiB".
QString memory_size_text(std::size_t bytes);

}  // namespace blitlens::ui
