#include "core/media/stills/tiff_samples.hpp"

#include <algorithm>
#include <bit>

#include "core/media/io/size_limit.hpp"
#include "core/media/syntax/bit_reader.hpp"

namespace blitlens {
namespace {

int tiff_length(const TiffHandle& tiff, std::uint32_t tag) {
  return static_cast<int>(std::min(tiff.field<std::uint32_t>(tag, 0), 1U << 30U));
}

SampleType tiff_sample_type(int format, int bits) {
  using enum SampleType::Kind;
  const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
  if (is_unsigned && bits >= 1 && bits <= 16) {
    return {unsigned_integer, divide_up(bits, 8)};
  }
  if (bits >= 8 && bits <= 64 && std::has_single_bit(static_cast<unsigned>(bits))) {
    if (is_unsigned || format == SAMPLEFORMAT_INT) {
      return {is_unsigned ? unsigned_integer : signed_integer, bits / 8};
    }
    if (format == SAMPLEFORMAT_IEEEFP && bits > 8) {
      return {real, bits / 8};
    }
  }
  const bool is_complex = format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP;
  throw Error("TIFF with {}-bit{} samples is not supported", bits, is_complex ? " complex" : "");
}

/// Fills `row` from the file's bytes, in which samples of other than whole bytes are packed.
void unpack_row(std::span<const std::uint8_t> packed, int bits, cv::Mat row) {
  const std::size_t count = row.total() * row.channels();
  if (bits % 8 == 0) {
    std::ranges::copy(packed.first(count * row.elemSize1()), row.data);
    return;
  }
  BitReader samples(packed);
  if (bits < 8) {
    std::generate_n(row.data, count, [&] { return static_cast<std::uint8_t>(samples.read(bits)); });
  } else {
    std::generate_n(row.ptr<std::uint16_t>(), count,
                    [&] { return static_cast<std::uint16_t>(samples.read(bits)); });
  }
}

/// The size of the page's tiles, or of its strips.
Size tiff_block_size(const TiffHandle& tiff, Size page) {
  if (TIFFIsTiled(tiff.get()) == 0) {
    const int rows = tiff_length(tiff, TIFFTAG_ROWSPERSTRIP);
    return {page.width, rows > 0 ? std::min(rows, page.height) : page.height};
  }
  const Size tile{tiff_length(tiff, TIFFTAG_TILEWIDTH), tiff_length(tiff, TIFFTAG_TILELENGTH)};
  constexpr std::size_t largest_spare_tile = std::size_t{4096} * 4096;
  if (tile.area() == 0 || tile.area() > std::max(2 * page.area(), largest_spare_tile)) {
    tiff.reject();
  }
  return tile;
}

/// Decodes the tile or strip that begins at `corner`.
void decode_tiff_block(const TiffHandle& tiff, Point corner, std::uint16_t plane,
                       std::span<std::uint8_t> into) {
  TIFF* const file = tiff.get();
  const bool is_tiled = TIFFIsTiled(file) != 0;
  const std::uint32_t index = is_tiled ? TIFFComputeTile(file, corner.x, corner.y, 0, plane)
                                       : TIFFComputeStrip(file, corner.y, plane);
  // Codecs leave what they cannot decode unwritten, and a sparse file leaves out empty blocks.
  std::ranges::fill(into, 0);
  int failed = 0;
  const bool is_left_out = TIFFGetStrileByteCountWithErr(file, index, &failed) == 0 &&
                           TIFFGetStrileOffset(file, index) == 0 && failed == 0;
  const auto decode = is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  if (!is_left_out && decode(file, index, into.data(), std::ssize(into)) < std::ssize(into)) {
    tiff.reject();
  }
}

void read_tiff_plane(const TiffHandle& tiff, int bits, std::uint16_t plane, cv::Mat& samples) {
  const bool is_tiled = TIFFIsTiled(tiff.get()) != 0;
  const Size block = tiff_block_size(tiff, {samples.cols, samples.rows});
  const std::size_t row_bytes =
      ((static_cast<std::size_t>(block.width) * samples.channels() * bits) + 7) / 8;
  const bool needs_buffer = is_tiled || bits % 8 != 0;
  std::vector<std::uint8_t> buffer(needs_buffer ? row_bytes * block.height : 0);

  for (int y = 0; y < samples.rows; y += block.height) {
    for (int x = 0; x < samples.cols; x += block.width) {
      cv::Mat target = samples(cv::Rect(x, y, block.width, block.height) &
                               cv::Rect(0, 0, samples.cols, samples.rows));
      const std::span bytes(needs_buffer ? buffer.data() : target.data,
                            row_bytes * (is_tiled ? block.height : target.rows));
      decode_tiff_block(tiff, {x, y}, plane, bytes);
      for (int row = 0; needs_buffer && row < target.rows; ++row) {
        unpack_row(bytes.subspan(row * row_bytes, row_bytes), bits, target.row(row));
      }
    }
  }
}

}  // namespace

TiffLayout TiffLayout::of(const TiffHandle& tiff) {
  const Size size{tiff_length(tiff, TIFFTAG_IMAGEWIDTH), tiff_length(tiff, TIFFTAG_IMAGELENGTH)};
  check_size(size);
  if (size.area() == 0) {
    tiff.reject();
  }
  if (const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
      TIFFIsCODECConfigured(compression) == 0) {
    const TIFFCodec* codec = TIFFFindCODEC(compression);
    throw Error("TIFF compression {} is not supported by this libtiff",
                codec != nullptr ? codec->name : std::to_string(compression));
  }
  if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1) {
    throw Error("TIFF volumes with an ImageDepth are not supported, only stacks of pages");
  }
  const int bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
  return {
      size, tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1), bits,
      tiff_sample_type(tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT), bits),
      tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE};
}

void read_tiff_samples(const TiffHandle& tiff, const TiffLayout& layout, Still& still) {
  constexpr int most_used = 5;  // CMYK and alpha
  const int planes = layout.has_separate_planes ? std::min(layout.channels, most_used) : 1;
  for (int plane = 0; plane < planes; ++plane) {
    cv::Mat samples = allocate_samples(
        layout.size, layout.has_separate_planes ? 1 : layout.channels, layout.type);
    read_tiff_plane(tiff, layout.bits, static_cast<std::uint16_t>(plane), samples);
    add_samples(still, samples, layout.type);
  }
}

}  // namespace blitlens
