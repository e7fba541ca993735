// HEIC and AVIF stills through libheif.
#include <algorithm>
#include <array>
#include <utility>

#include <libheif/heif.h>

#include "core/media/io/size_limit.hpp"
#include "core/media/stills/still_file.hpp"
#include "core/media/syntax/mp4.hpp"

namespace blitlens {
namespace {

using HeifContext = Owned<heif_context, heif_context_free>;
using HeifHandle = Owned<heif_image_handle, heif_image_handle_release>;
using HeifImage = Owned<heif_image, heif_image_release>;
using HeifNclx = Owned<heif_color_profile_nclx, heif_nclx_color_profile_free>;

void check_heif(const heif_error& status) {
  if (status.code == heif_error_Ok) {
    return;
  }
  std::string detail = status.message != nullptr ? status.message : "";
  std::erase(detail, '\n');
  if (status.subcode == heif_suberror_Unsupported_codec ||
      status.code == heif_error_Plugin_loading_error) {
    throw Error(
        "libheif has no decoder for it; HEIC needs libheif-plugin-libde265, and AVIF "
        "libheif-plugin-dav1d ({})",
        detail);
  }
  if (status.code == heif_error_Invalid_input || status.code == heif_error_Decoder_plugin_error) {
    throw Error("libheif finds it damaged, or of a kind that it does not know ({})", detail);
  }
  throw Error("it is not supported by libheif {} ({})", heif_get_version(), detail);
}

/// Calls a libheif function that returns an object through its last parameter. Null on failure.
template <class Pointer>
Pointer heif_result(const auto& function, auto... arguments) {
  typename Pointer::pointer object = nullptr;
  const heif_error status = function(arguments..., &object);
  Pointer owned(object);
  return status.code == heif_error_Ok ? std::move(owned) : nullptr;
}

/// Stops the libheif versions that have this option from converting the samples to sRGB's tags.
void keep_colour_encoding([[maybe_unused]] auto& options) {
  if constexpr (requires { options.output_image_nclx_profile_passthrough; }) {
    options.output_image_nclx_profile_passthrough = 1;
  }
}

HeifImage decode_heif(const heif_image_handle& handle, heif_colorspace space, heif_chroma chroma) {
  const Owned<heif_decoding_options, heif_decoding_options_free> options(
      ffmpeg::allocated(heif_decoding_options_alloc()));
  keep_colour_encoding(*options);
  heif_image* image = nullptr;
  check_heif(heif_decode_image(&handle, &image, space, chroma, options.get()));
  return HeifImage(image);
}

/// Copies the image's planes. Returns false for a layout that no FFmpeg pixel format has, or that
/// must become RGB before it is divided by alpha.
bool take_heif_planes(heif_image& image, bool is_premultiplied, Still& still) {
  const heif_chroma chroma = heif_image_get_chroma_format(&image);
  std::vector channels{heif_channel_Y};
  still.model = Still::Model::grey;
  if (heif_image_get_colorspace(&image) == heif_colorspace_RGB) {
    channels = {heif_channel_R, heif_channel_G, heif_channel_B};
    still.model = Still::Model::rgb;
  } else if (chroma != heif_chroma_monochrome) {
    channels = {heif_channel_Y, heif_channel_Cb, heif_channel_Cr};
    still.model = Still::Model::yuv;
  }
  const bool is_yuv = still.model == Still::Model::yuv;
  still.subsampling = {is_yuv && chroma != heif_chroma_444 ? 2 : 1,
                       is_yuv && chroma == heif_chroma_420 ? 2 : 1};
  still.depth = heif_image_get_bits_per_pixel_range(&image, channels.front());
  still.has_alpha = heif_image_has_channel(&image, heif_channel_Alpha) != 0;
  if (still.has_alpha) {
    channels.push_back(heif_channel_Alpha);
  }
  if (still.depth < 8 || still.depth > 16 ||
      (still.has_alpha && is_yuv && (is_premultiplied || still.depth > 10))) {
    return false;
  }

  still.planes.clear();
  for (const heif_channel channel : channels) {
    int pitch = 0;
    std::uint8_t* samples = heif_image_get_plane(&image, channel, &pitch);
    const int bits = heif_image_get_bits_per_pixel_range(&image, channel);
    if (samples == nullptr || bits < 1 || bits > 16) {
      return false;
    }
    const cv::Mat plane(heif_image_get_height(&image, channel),
                        heif_image_get_width(&image, channel), bits > 8 ? CV_16U : CV_8U, samples,
                        pitch);
    plane.convertTo(still.planes.emplace_back(), still.depth > 8 ? CV_16U : CV_8U,
                    ((1 << still.depth) - 1.0) / ((1 << bits) - 1));
  }
  return true;
}

void take_heif_colour(const heif_image_handle& handle, const heif_image& image, Still& still) {
  // The file's tags describe the light. The decoded image's describe the samples as they now are.
  const auto of_file = heif_result<HeifNclx>(heif_image_handle_get_nclx_color_profile, &handle);
  const auto of_image = heif_result<HeifNclx>(heif_image_get_nclx_color_profile, &image);
  if (const auto* tags = of_file ? of_file.get() : of_image.get()) {
    still.codes = {tags->color_primaries, tags->transfer_characteristics};
  }
  const bool has_matrix = of_image && of_image->matrix_coefficients != ColourCodes::unspecified;
  if (const auto* tags = has_matrix || !of_file ? of_image.get() : of_file.get()) {
    still.codes.matrix = tags->matrix_coefficients;
    still.range = tags->full_range_flag != 0 ? Range::full : Range::limited;
  }
  if (still.model == Still::Model::yuv && still.codes.matrix == AVCOL_SPC_RGB &&
      still.subsampling.area() == 1) {  // a lossless file, whose planes are G, B and R
    std::rotate(still.planes.begin(), still.planes.begin() + 2, still.planes.begin() + 3);
    still.model = Still::Model::rgb;
  } else if (still.codes.matrix == ColourCodes::unspecified) {
    still.codes.matrix = AVCOL_SPC_SMPTE170M;  // HEIF's default
  }
  still.icc_profile.resize(heif_image_handle_get_raw_color_profile_size(&handle));
  if (!still.icc_profile.empty()) {
    check_heif(heif_image_handle_get_raw_color_profile(&handle, still.icc_profile.data()));
  }
}

void take_heif_light_levels(const heif_image& image, Still& still) {
  if (heif_image_has_content_light_level(&image) != 0) {
    heif_content_light_level level{};
    heif_image_get_content_light_level(&image, &level);
    still.light_level = {level.max_content_light_level, level.max_pic_average_light_level};
  }
  if (heif_image_has_mastering_display_colour_volume(&image) != 0) {
    heif_mastering_display_colour_volume volume{};
    heif_image_get_mastering_display_colour_volume(&image, &volume);
    constexpr int per_coordinate = 50000;
    constexpr int per_nit = 10000;
    AVMasteringDisplayMetadata& display = still.mastering_display.emplace();
    for (int colour = 0; colour < 3; ++colour) {
      const int stored = (colour + 2) % 3;  // the file lists green, blue and red
      display.display_primaries[colour][0] = {volume.display_primaries_x[stored], per_coordinate};
      display.display_primaries[colour][1] = {volume.display_primaries_y[stored], per_coordinate};
    }
    display.white_point[0] = {volume.white_point_x, per_coordinate};
    display.white_point[1] = {volume.white_point_y, per_coordinate};
    display.min_luminance = {static_cast<int>(volume.min_display_mastering_luminance), per_nit};
    display.max_luminance = {static_cast<int>(volume.max_display_mastering_luminance), per_nit};
    display.has_primaries = display.has_luminance = 1;
  }
}

class HeifFile final : public StillFile {
 public:
  HeifFile(const FileBytes& file, bool is_avif)
      : bytes_(file.bytes_at(0, file.size())),
        orientations_(mp4::item_orientations(file)),
        summary_{is_avif ? "avif" : "heif", is_avif ? "av1" : "hevc"} {
    // Pictures are turned when they are drawn, so their rotation and mirroring are hidden from
    // libheif. Version 1.15 cannot mirror deep images, and later ones too misplace an alpha channel
    // that libavif has given no rotation of its own.
    for (const std::int64_t tie : orientations_.ties) {
      if (tie < std::ssize(bytes_)) {
        bytes_[tie] = 0;
      }
    }
    const HeifContext context = parse();
    images_.resize(heif_context_get_number_of_top_level_images(context.get()));
    heif_context_get_list_of_top_level_image_IDs(context.get(), images_.data(),
                                                 static_cast<int>(images_.size()));
    heif_item_id primary = 0;
    check_heif(heif_context_get_primary_image_ID(context.get(), &primary));
    std::erase(images_, primary);
    images_.insert(images_.begin(), primary);
    summary_.count = std::ssize(images_);
    summary_.size = size_of(*handle_of(*context, 0));
  }

  const Summary& summary() const override { return summary_; }

  Still read(std::int64_t number) const override {
    const HeifContext context = parse();  // libheif's objects are for one thread at a time
    const HeifHandle handle = handle_of(*context, number);
    const bool is_premultiplied = heif_image_handle_is_premultiplied_alpha(handle.get()) != 0;
    Still still;
    HeifImage image = decode_heif(*handle, heif_colorspace_undefined, heif_chroma_undefined);
    if (!take_heif_planes(*image, is_premultiplied, still)) {
      image = decode_heif(*handle, heif_colorspace_RGB, heif_chroma_444);
      if (!take_heif_planes(*image, is_premultiplied, still)) {
        throw Error("its layout of {}-bit samples is not supported", still.depth);
      }
    }
    if (heif_image_handle_has_alpha_channel(handle.get()) != 0 && !still.has_alpha) {
      throw Error("its alpha channel is not supported by libheif {}", heif_get_version());
    }
    if (const auto turn = orientations_.by_item.find(images_.at(number));
        turn != orientations_.by_item.end()) {
      still.orientation = turn->second;
    }
    take_heif_colour(*handle, *image, still);
    take_heif_light_levels(*image, still);
    if (is_premultiplied && still.has_alpha) {
      still.unpremultiply();
    }
    return still;
  }

 private:
  static Size size_of(const heif_image_handle& handle) {
    return {heif_image_handle_get_width(&handle), heif_image_handle_get_height(&handle)};
  }

  HeifContext parse() const {
    // This loads libheif's plugins. One that fails to load shows later, as a missing decoder.
    [[maybe_unused]] static const heif_error initialised = heif_init(nullptr);
    HeifContext context(ffmpeg::allocated(heif_context_alloc()));
    check_heif(heif_context_read_from_memory_without_copy(context.get(), bytes_.data(),
                                                          bytes_.size(), nullptr));
    return context;
  }

  HeifHandle handle_of(heif_context& context, std::int64_t number) const {
    heif_image_handle* opened = nullptr;
    check_heif(heif_context_get_image_handle(&context, images_.at(number), &opened));
    HeifHandle handle(opened);
    check_size(size_of(*handle));
    return handle;
  }

  std::vector<std::uint8_t> bytes_;
  mp4::ItemOrientations orientations_;
  std::vector<heif_item_id> images_;  // the primary image first
  Summary summary_;
};

}  // namespace

std::unique_ptr<const StillFile> open_heif(const std::shared_ptr<const FileBytes>& file) {
  const std::vector<std::string> brands = mp4::brands_of(*file);
  constexpr std::array still_brands{"avif", "heic", "heix", "heim", "heis", "mif1", "mif2"};
  // A file with tracks is an animation, which FFmpeg reads as it does any MP4 file.
  if (std::ranges::find_first_of(brands, still_brands) == brands.end() || mp4::has_tracks(*file)) {
    return nullptr;
  }
  return std::make_unique<HeifFile>(*file, std::ranges::count(brands, "avif") > 0);
}

}  // namespace blitlens
