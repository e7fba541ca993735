#include "core/media/encode/jpeg_encoder.hpp"

#include <algorithm>
#include <cstdio>
#include <limits>
#include <vector>

#include <jpeglib.h>

namespace blitlens {
namespace {

/// A libjpeg compressor that writes to a string, and throws where libjpeg would end the program.
class JpegCompressor : Immovable {
 public:
  JpegCompressor() {
    state.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr failed) {
      std::array<char, JMSG_LENGTH_MAX> text{};
      failed->err->format_message(failed, text.data());
      throw Error("cannot be encoded: {}", text.data());
    };
    jpeg_create_compress(&state);
    state.client_data = this;
    state.dest = &destination_;
  }
  ~JpegCompressor() { jpeg_destroy_compress(&state); }

  std::string finish() {
    jpeg_finish_compress(&state);
    bytes_.resize(bytes_.size() - destination_.free_in_buffer);
    return std::move(bytes_);
  }

  jpeg_compress_struct state{};

 private:
  static boolean grow(j_compress_ptr full) {
    constexpr std::size_t step = 1 << 16;
    std::string& bytes = static_cast<JpegCompressor*>(full->client_data)->bytes_;
    bytes.resize(bytes.size() + step);
    full->dest->next_output_byte = reinterpret_cast<JOCTET*>(&bytes[bytes.size() - step]);
    full->dest->free_in_buffer = step;
    return TRUE;
  }

  jpeg_error_mgr errors_{};
  jpeg_destination_mgr destination_{.init_destination = [](j_compress_ptr empty) { grow(empty); },
                                    .empty_output_buffer = grow,
                                    .term_destination = [](j_compress_ptr /*finished*/) {}};
  std::string bytes_;
};

/// Interleaves one row's components. Chroma is repeated, which libjpeg's averaging undoes exactly.
void copy_jpeg_row(const HostPicture& picture, int y, std::vector<JSAMPLE>& row) {
  const PixelFormat& pixel = picture.format.pixel;
  const std::size_t components = row.size() / picture.format.size.width;
  for (std::size_t component = 0; component < components; ++component) {
    const Size block = component > 0 ? pixel.subsampling : Size{1, 1};
    const std::uint8_t* samples = pixel.is_packed()
                                      ? picture.planes[0].row(y) + component
                                      : picture.planes.at(component).row(y / block.height);
    const std::size_t step = std::max(pixel.packed_channels(), 1);
    const unsigned halving = block.width / 2;
    for (std::size_t x = 0, at = component; at < row.size(); ++x, at += components) {
      row[at] = samples[(x >> halving) * step];
    }
  }
}

}  // namespace

std::string encode_jpeg(const HostPicture& picture, int quality, Ratio pixel_aspect) {
  const auto& [pixel, size, colour] = picture.format;
  JpegCompressor compressor;
  jpeg_compress_struct& state = compressor.state;
  state.image_width = size.width;
  state.image_height = size.height;
  state.input_components = pixel.layout == Layout::grey ? 1 : 3;
  const J_COLOR_SPACE of_planes = pixel.has_chroma() ? JCS_YCbCr : JCS_GRAYSCALE;
  state.in_color_space = pixel.is_packed() ? JCS_RGB : of_planes;
  jpeg_set_defaults(&state);
  jpeg_set_quality(&state, quality, TRUE);
  state.optimize_coding = TRUE;
  state.comp_info->h_samp_factor = pixel.subsampling.width;
  state.comp_info->v_samp_factor = pixel.subsampling.height;
  // FFmpeg writes and reads the two densities as the pixel's width and height.
  AVRational density{};
  av_reduce(&density.num, &density.den, pixel_aspect.numerator, pixel_aspect.denominator,
            std::numeric_limits<std::uint16_t>::max());
  state.X_density = static_cast<UINT16>(density.num);
  state.Y_density = static_cast<UINT16>(density.den);

  jpeg_start_compress(&state, TRUE);
  if (const IccProfile& profile = colour.icc_profile) {
    jpeg_write_icc_profile(&state, profile.bytes->data(),
                           static_cast<unsigned>(profile.bytes->size()));
  }
  std::vector<JSAMPLE> row(static_cast<std::size_t>(size.width) * state.input_components);
  for (int y = 0; y < size.height; ++y) {
    copy_jpeg_row(picture, y, row);
    JSAMPROW start = row.data();
    jpeg_write_scanlines(&state, &start, 1);
  }
  return compressor.finish();
}

}  // namespace blitlens
