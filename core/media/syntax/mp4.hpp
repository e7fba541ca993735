#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/file_bytes.hpp"
#include "core/media/syntax/crop.hpp"

// Reads details that FFmpeg's MP4 and QuickTime demuxer does not expose, or not in every version.
namespace blitlens::mp4 {

/// The major and compatible brands in the file's `ftyp` box. Empty if it does not begin with one.
std::vector<std::string> brands_of(const FileBytes& file);

/// Whether the file has a `moov` box, which a file of still images lacks.
bool has_tracks(const FileBytes& file);

/// A track that holds the alpha channel of another, as in animated AVIF.
struct AlphaTrack {
  int id = 0;
  int colour_id = 0;
};
std::vector<AlphaTrack> alpha_tracks(const FileBytes& file);

/// The rotation and mirroring of a HEIF file's images.
struct ItemOrientations {
  std::map<std::uint32_t, Orientation> by_item;
  /// The offsets of the bytes that tie `irot` and `imir` boxes to images. As zeros they tie
  /// nothing.
  std::vector<std::int64_t> ties;
};
/// Empty if an image is cropped after it is turned, which an Orientation cannot express.
ItemOrientations item_orientations(const FileBytes& file);

/// The rotation and mirroring that an animated AVIF gives the track with this ID. Empty if none.
std::optional<Orientation> orientation_of(const FileBytes& file, int track_id);

/// The clean aperture, or `clap` box, of the track with this ID.
std::optional<Crop> crop_of(const FileBytes& file, int track_id);

/// The byte offset of the type field of every `clap` box, in all tracks.
std::vector<std::int64_t> find_crops(const FileBytes& file);

/// When the edit list of the track with this ID ends. Empty if it has none, or an open-ended one.
std::optional<Duration> end_of_edits(const FileBytes& file, int track_id);

}  // namespace blitlens::mp4
