#pragma once

#include <cstdint>
#include <string>

#include <tiffio.h>

#include "core/media/io/file_bytes.hpp"

namespace blitlens {

/// libtiff's view of an open file, at first on its first page. It keeps libtiff's messages off
/// stderr. For one thread at a time; several handles may share a file.
class TiffHandle : Immovable {
 public:
  /// Throws if the first page's tags cannot be read. The file must outlive the handle.
  explicit TiffHandle(const FileBytes& file);

  TIFF* get() const { return tiff_.get(); }

  /// A tag of one value on the current page, or `absent`. `Value` must be the tag's own type.
  template <class Value>
  Value field(std::uint32_t tag, Value absent) const {
    TIFFGetField(get(), tag, &absent);
    return absent;
  }

  /// Throws an Error that calls the file damaged, and quotes libtiff's latest error.
  [[noreturn]] void reject() const;

 private:
  const FileBytes* file_;
  std::int64_t position_ = 0;
  std::string error_;
  Owned<TIFF, TIFFClose> tiff_;
};

}  // namespace blitlens
