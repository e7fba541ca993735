#include "core/media/stills/tiff_handle.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

TiffHandle::TiffHandle(const FileBytes& file) : file_(&file) {
  const auto read = [](thandle_t handle, void* into, tmsize_t bytes) -> tmsize_t {
    auto& self = *static_cast<TiffHandle*>(handle);
    const std::int64_t count = self.file_->read(
        self.position_, {static_cast<std::uint8_t*>(into), static_cast<std::size_t>(bytes)});
    self.position_ += std::max<std::int64_t>(count, 0);
    return count;
  };
  const auto size = [](thandle_t handle) -> toff_t {
    return static_cast<TiffHandle*>(handle)->file_->size();
  };
  const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
    auto& self = *static_cast<TiffHandle*>(handle);
    if (whence != SEEK_SET) {
      offset += whence == SEEK_CUR ? self.position_ : self.file_->size();
    }
    self.position_ = static_cast<std::int64_t>(offset);
    return offset;
  };
  const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
  const auto close = [](thandle_t) { return 0; };
  const auto keep_error = [](TIFF*, void* error, const char*, const char* format, va_list values) {
    std::array<char, 256> text{};
    if (std::vsnprintf(text.data(), text.size(), format, values) > 0) {
      *static_cast<std::string*>(error) = text.data();
    }
    return 1;
  };
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };

  const Owned<TIFFOpenOptions, TIFFOpenOptionsFree> options(
      ffmpeg::allocated(TIFFOpenOptionsAlloc()));
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, &error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), tmsize_t{1} << 32U);
  // "m" turns memory mapping off, with which a file that shrinks would crash the program.
  tiff_.reset(TIFFClientOpenExt("TIFF", "rm", this, read, write, seek, close, size, nullptr,
                                nullptr, options.get()));
  if (!tiff_) {
    reject();
  }
}

void TiffHandle::reject() const {
  throw Error("the TIFF data is cut short or damaged{}", error_.empty() ? "" : " (" + error_ + ")");
}

}  // namespace blitlens
