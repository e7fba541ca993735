#pragma once

#include <filesystem>
#include <vector>

class QMimeData;

namespace blitlens::ui {

/// The files and URLs in what has been dragged or copied. Plain text counts only if each of its
/// lines is a URL or an absolute path. The URLs have their secrets.
std::vector<std::filesystem::path> inputs_in(const QMimeData& data);

}  // namespace blitlens::ui
