#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "core/media/io/file_bytes.hpp"
#include "core/media/stills/still.hpp"

namespace blitlens {

/// A file of one or more still pictures, in a format that FFmpeg misreads or does not know: TIFF,
/// HEIC, AVIF, OpenEXR, PFM or NumPy's .npy.
class StillFile : Immovable {
 public:
  /// What the file's header says.
  struct Summary {
    std::string container;
    std::string codec;
    std::int64_t count = 1;
    Size size;                    ///< of the first picture
    bool is_converted = false;    ///< see `SampleType::is_converted`; of the first picture
    std::string warning;          ///< the text for `MediaInfo::warning`
    bool is_interleaved = false;  ///< reading any picture takes a pass over the whole file
  };

  /// Null if the file's content is in none of these formats. Throws if it is, but the header is
  /// damaged, or describes something that is not supported or exceeds the size limits.
  static std::unique_ptr<const StillFile> open(const std::shared_ptr<const FileBytes>& file);

  virtual ~StillFile() = default;

  virtual const Summary& summary() const = 0;
  /// Decodes a picture, counted from 0. Several threads may call this at once.
  virtual Still read(std::int64_t number) const = 0;
};

// One for each format. Each returns null if the file is not in its format.
std::unique_ptr<const StillFile> open_tiff(const std::shared_ptr<const FileBytes>& file);
std::unique_ptr<const StillFile> open_heif(const std::shared_ptr<const FileBytes>& file);
std::unique_ptr<const StillFile> open_npy(const std::shared_ptr<const FileBytes>& file);
std::unique_ptr<const StillFile> open_pfm(const std::shared_ptr<const FileBytes>& file);
std::unique_ptr<const StillFile> open_exr(const std::shared_ptr<const FileBytes>& file);

}  // namespace blitlens
