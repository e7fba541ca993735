#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/export/exporter.hpp"
#include "core/image/image.hpp"

// Exporting, and finding out what came of it.
namespace blitlens::test {

/// 12 frames of 64x48 H.264 with B-frames, in BT.709.
std::filesystem::path small_clip();

/// In the scratch folder, and gone if it was there.
std::filesystem::path fresh(const std::string& name);
/// With the hidden ones, in order.
std::vector<std::string> names_in_folder(const std::filesystem::path& folder);

struct Exported {
  std::filesystem::path path;
  ExportReport report;
  std::string notices;  ///< a line each
};

/// To a fresh file, on a thread without GL. Unless `setup` names a strategy, on the CPU alone.
Exported export_to(const std::string& name, ExportSetup setup);

/// Decoded in software.
std::vector<Frame> frames_of(const Input& input);
/// Upright, by the reference's arithmetic.
Image as_seen(const Frame& frame);
double mean_difference(const Image& a, const Image& b);

/// The frames as ffmpeg decodes them, in their own pixel format unless `options` name another.
std::string bytes_by_ffmpeg(const std::filesystem::path& file, const std::string& options = "");

/// What ffprobe says, such as "h264,64" for "stream=codec_name,width". One for each line.
std::vector<std::string> probe(const std::filesystem::path& file, const std::string& entries,
                               const std::string& stream = "v:0");
/// In seconds, by ffprobe, and in order.
std::vector<double> packet_times(const std::filesystem::path& file,
                                 const std::string& stream = "v:0");

}  // namespace blitlens::test
