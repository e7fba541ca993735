#include "core/media/encode/tiff_encoder.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <span>
#include <vector>

#include <opencv2/core.hpp>
#include <tiffio.h>

namespace blitlens {
namespace {

/// The file that libtiff writes, in memory, and the first error that libtiff has reported.
struct TiffOutput {
  std::string bytes;
  std::size_t position = 0;
  std::string error;

  static tmsize_t write(thandle_t handle, void* data, tmsize_t size) noexcept {
    auto& self = *static_cast<TiffOutput*>(handle);
    try {
      self.bytes.resize(std::max(self.bytes.size(), self.position + size));
    } catch (const std::bad_alloc&) {
      return -1;
    }
    std::copy_n(static_cast<const char*>(data), size, self.bytes.data() + self.position);
    self.position += size;
    return size;
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    auto& self = *static_cast<TiffOutput*>(handle);
    const std::size_t origin = whence == SEEK_END ? self.bytes.size() : self.position;
    self.position = offset + (whence == SEEK_SET ? 0 : origin);
    return self.position;
  }

  static int note_error(TIFF* /*file*/, void* handle, const char* /*module*/, const char* format,
                        va_list arguments) {
    std::array<char, 200> text{};
    if (auto& self = *static_cast<TiffOutput*>(handle);
        self.error.empty() && std::vsnprintf(text.data(), text.size(), format, arguments) > 0) {
      self.error = text.data();
    }
    return 1;
  }

  void check(bool has_succeeded) const {
    if (!has_succeeded) {
      throw Error("cannot be encoded: {}", error);
    }
  }

  Owned<TIFF, TIFFClose> open() {
    const Owned<TIFFOpenOptions, TIFFOpenOptionsFree> options(
        ffmpeg::allocated(TIFFOpenOptionsAlloc()));
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
    Owned<TIFF, TIFFClose> file(TIFFClientOpenExt(
        "TIFF", "w", this, [](thandle_t, void*, tmsize_t) { return tmsize_t{}; }, write, seek,
        [](thandle_t) { return 0; },
        [](thandle_t handle) -> toff_t { return static_cast<TiffOutput*>(handle)->bytes.size(); },
        nullptr, nullptr, options.get()));
    check(file != nullptr);
    return file;
  }
};

/// Copies one row to `row`, and interleaves the planes of float RGB.
void copy_tiff_row(const AVFrame& frame, int y, std::vector<std::uint8_t>& row) {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  const auto row_in = [&](int plane) {
    return std::span(frame.data)[plane] + (std::ptrdiff_t{y} * std::span(frame.linesize)[plane]);
  };
  if ((format.flags & AV_PIX_FMT_FLAG_PLANAR) == 0) {
    std::copy_n(row_in(0), row.size(), row.begin());
    return;
  }
  std::vector<cv::Mat> channels;
  for (const AVComponentDescriptor& each : std::span(format.comp).first(format.nb_components)) {
    channels.emplace_back(1, frame.width, CV_32F, row_in(each.plane));
  }
  cv::merge(channels, cv::Mat(1, frame.width, CV_32FC(format.nb_components), row.data()));
}

}  // namespace

std::string encode_tiff(const AVFrame& frame, const StreamShape& shape) {
  const SampleFormat& samples = shape.encoded.samples;
  const bool is_grey = samples.model == ColourModel::grey;
  const int channels = (is_grey ? 1 : 3) + (samples.has_alpha ? 1 : 0);
  TiffOutput output;
  const Owned<TIFF, TIFFClose> file = output.open();
  const auto set = [&](std::uint32_t tag, auto... values) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg): libtiff has no other way to set a tag
    output.check(TIFFSetField(file.get(), tag, values...) == 1);
  };
  set(TIFFTAG_IMAGEWIDTH, frame.width);
  set(TIFFTAG_IMAGELENGTH, frame.height);
  set(TIFFTAG_SAMPLESPERPIXEL, channels);
  set(TIFFTAG_BITSPERSAMPLE, samples.depth);
  set(TIFFTAG_SAMPLEFORMAT, samples.is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  set(TIFFTAG_PHOTOMETRIC, is_grey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  set(TIFFTAG_ZIPQUALITY, 3);
  // Several readers lack the predictor for floats.
  set(TIFFTAG_PREDICTOR, samples.is_float ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL);
  set(TIFFTAG_ROWSPERSTRIP, std::min(frame.height, 32));
  if (samples.has_alpha) {
    const std::uint16_t straight = EXTRASAMPLE_UNASSALPHA;
    set(TIFFTAG_EXTRASAMPLES, 1, &straight);
  }
  if (const Ratio aspect = shape.pixel_aspect; aspect != Ratio{}) {
    set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    set(TIFFTAG_XRESOLUTION, static_cast<double>(aspect.denominator));
    set(TIFFTAG_YRESOLUTION, static_cast<double>(aspect.numerator));
  }
  if (const IccProfile& profile = shape.format.colour.icc_profile) {
    set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.bytes->size()),
        profile.bytes->data());
  }

  // The predictor overwrites the row that it is given.
  std::vector<std::uint8_t> row(TIFFScanlineSize(file.get()));
  for (int y = 0; y < frame.height; ++y) {
    copy_tiff_row(frame, y, row);
    output.check(TIFFWriteScanline(file.get(), row.data(), y, 0) == 1);
  }
  output.check(TIFFFlush(file.get()) == 1);
  return std::move(output.bytes);
}

}  // namespace blitlens
