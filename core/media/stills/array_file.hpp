#pragma once

#include <vector>

#include "core/media/stills/still_file.hpp"

namespace blitlens {

/// Where a file's uncompressed array lies, and how its axes make pictures.
struct ArrayLayout {
  std::int64_t offset = 0;
  SampleType type;
  bool is_big_endian = false;
  std::vector<std::int64_t> stack;  ///< the lengths of the leading axes, which count pictures
  Size size;
  int channels = 1;  ///< grey; red and green; RGB; or RGBA
  bool has_channels_first = false;
  bool is_fortran_order = false;  ///< the first axis varies fastest, and not the last
  bool is_bottom_up = false;
};

/// The pictures of a .npy or PFM file, which are a header followed by an array.
class ArrayFile final : public StillFile {
 public:
  /// Throws if the picture exceeds the size limits, or the file does not hold all of the first.
  ArrayFile(std::shared_ptr<const FileBytes> file, ArrayLayout layout, Summary names);

  const Summary& summary() const override { return summary_; }
  Still read(std::int64_t number) const override;

 private:
  void read_samples(std::int64_t number, std::span<std::uint8_t> into) const;

  std::shared_ptr<const FileBytes> file_;
  ArrayLayout layout_;
  Summary summary_;
};

}  // namespace blitlens
