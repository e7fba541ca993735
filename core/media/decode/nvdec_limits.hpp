#pragma once

#include <optional>
#include <string>

#include "core/image/format.hpp"
#include "core/media/io/media_info.hpp"

namespace blitlens {

/// Why a file is decoded in software on every machine, whatever its GPU and the user's choice.
/// Empty if NVDEC may take it. `format` is that of its frames.
std::optional<std::string> why_never_nvdec(const MediaInfo& info, const PictureFormat& format);

/// Whether every NVDEC that knows the codec takes frames of this format.
bool is_usual_for_nvdec(const MediaInfo& info, const PictureFormat& format);

}  // namespace blitlens
