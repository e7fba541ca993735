// TIFF through libtiff: which pages a file has, and what colours their samples stand for.
#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include <lcms2.h>

#include "core/media/stills/still_file.hpp"
#include "core/media/stills/tiff_samples.hpp"
#include "core/media/syntax/image_tags.hpp"

namespace blitlens {
namespace {

/// What a page's channels mean.
struct TiffChannels {
  int photometric = PHOTOMETRIC_MINISBLACK;
  int colours = 1;
  bool has_alpha = false;
  bool is_premultiplied = false;

  int used() const { return colours + (has_alpha ? 1 : 0); }
};

TiffChannels channels_of(const TiffHandle& tiff, const TiffLayout& layout) {
  const std::uint16_t guess = layout.channels >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
  TiffChannels channels{tiff.field(TIFFTAG_PHOTOMETRIC, guess)};
  std::uint16_t extra_count = 0;
  const std::uint16_t* extras = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
  const int extra = extra_count > 0 ? *extras : EXTRASAMPLE_UNSPECIFIED;

  const bool is_one_channel = channels.photometric == PHOTOMETRIC_MINISBLACK ||
                              channels.photometric == PHOTOMETRIC_MINISWHITE ||
                              channels.photometric == PHOTOMETRIC_PALETTE ||
                              channels.photometric == PHOTOMETRIC_LOGL;
  if (channels.photometric == PHOTOMETRIC_SEPARATED) {
    channels.colours = 4;
  } else if (!is_one_channel) {
    channels.colours = std::min(layout.channels, 3);
  } else if (channels.photometric == PHOTOMETRIC_MINISBLACK && layout.channels >= 3 &&
             extra == EXTRASAMPLE_UNSPECIFIED) {
    channels.colours = 3;  // the bands of a scientific image, of which the first are shown as RGB
    return channels;
  }
  // OpenCV, among others, writes alpha without saying what the extra channel is.
  channels.has_alpha = layout.channels > channels.colours &&
                       (extra != EXTRASAMPLE_UNSPECIFIED || layout.channels == channels.used() + 1);
  channels.is_premultiplied = channels.has_alpha && extra == EXTRASAMPLE_ASSOCALPHA;
  return channels;
}

/// Has libtiff convert the page to 8-bit RGB, which it can for YCbCr, L*a*b* and LogLuv.
void read_converted(const TiffHandle& tiff, const TiffLayout& layout, Still& still) {
  std::array<char, 1024> why{};
  if (TIFFRGBAImageOK(tiff.get(), why.data()) == 0) {
    throw Error("this kind of TIFF is not supported ({})", why.data());
  }
  cv::Mat pixels = allocate_samples(layout.size, 4, {});
  // Asking for the page's own orientation leaves the pixels as they are stored.
  const auto stored = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  if (TIFFReadRGBAImageOriented(tiff.get(), pixels.cols, pixels.rows, pixels.ptr<std::uint32_t>(),
                                stored, 1) == 0) {
    tiff.reject();
  }
  still.planes = {pixels};
  still.model = Still::Model::rgb;
}

void apply_palette(const TiffHandle& tiff, const TiffLayout& layout, Still& still) {
  const std::uint16_t* red = nullptr;
  const std::uint16_t* green = nullptr;
  const std::uint16_t* blue = nullptr;
  if (still.planes.front().depth() == CV_32F ||
      TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0) {
    tiff.reject();
  }
  // Entries have 16 bits. Writers widen 8-bit colours by 257 or by 256, and old ones not at all.
  const std::array tables{red, green, blue};
  const auto all_entries = [&](const auto& test) {
    return std::ranges::all_of(tables, [&](const std::uint16_t* table) {
      return std::all_of(table, table + (1 << layout.bits), test);
    });
  };
  const bool is_unwidened = all_entries([](int entry) { return entry < 256; });
  const bool is_widened =
      all_entries([](int entry) { return entry % 257 == 0 || entry % 256 == 0; });

  still.split();
  cv::Mat_<std::uint16_t> indices;
  still.planes.front().convertTo(indices, CV_16U);
  still.planes.erase(still.planes.begin());
  const int depth = is_unwidened || is_widened ? CV_8U : CV_16U;
  for (cv::Mat& alpha : still.planes) {
    alpha.convertTo(alpha, depth, (depth == CV_8U ? 255.0 : 65535.0) / ((1 << layout.bits) - 1));
  }
  for (const std::uint16_t* table : {blue, green, red}) {
    cv::Mat_<std::uint16_t> colour(indices.size());
    std::transform(indices[0], indices[0] + indices.total(), colour[0], [&](std::uint16_t index) {
      return static_cast<std::uint16_t>(is_widened ? table[index] / 256 : table[index]);
    });
    colour.convertTo(*still.planes.emplace(still.planes.begin()), depth);
  }
  still.model = Still::Model::rgb;
}

/// Converts inks to sRGB by the picture's ICC profile. False if it has no usable profile.
bool convert_inks_by_profile(Still& still) {
  const Owned<void, cmsCloseProfile> press(
      still.icc_profile.empty()
          ? nullptr
          : cmsOpenProfileFromMem(still.icc_profile.data(),
                                  static_cast<cmsUInt32Number>(still.icc_profile.size())));
  if (!press) {
    return false;
  }
  const Owned<void, cmsCloseProfile> screen(ffmpeg::allocated(cmsCreate_sRGBProfile()));
  const Owned<void, cmsDeleteTransform> transform(cmsCreateTransform(
      press.get(), TYPE_CMYK_16, screen.get(), TYPE_RGB_16, INTENT_PERCEPTUAL, 0));
  if (!transform) {
    return false;
  }
  const double widening = 65535 / still.full_scale();
  cv::Mat inks;
  cv::merge(still.planes.data(), 4, inks);
  inks.convertTo(inks, CV_16U, widening);
  cv::Mat rgb(inks.size(), CV_16UC3);
  cmsDoTransform(transform.get(), inks.data, rgb.data, static_cast<cmsUInt32Number>(inks.total()));
  rgb.convertTo(rgb, still.planes.front().depth(), 1 / widening);
  cv::split(rgb, still.planes.data());
  return true;
}

void convert_inks(Still& still) {
  still.split();
  if (!convert_inks_by_profile(still)) {
    const double white = still.full_scale();
    const cv::Mat brightness = white - still.planes.at(3);
    for (cv::Mat& ink : std::span(still.planes).first(3)) {
      cv::multiply(cv::Mat(white - ink), brightness, ink, 1 / white);
    }
  }
  still.planes.erase(still.planes.begin() + 3);
  still.model = Still::Model::rgb;
}

void read_colours(const TiffHandle& tiff, Still& still) {
  const TiffLayout layout = TiffLayout::of(tiff);
  const TiffChannels channels = channels_of(tiff, layout);
  const bool is_inks = channels.photometric == PHOTOMETRIC_SEPARATED;
  if (is_inks && (layout.channels < 4 ||
                  tiff.field<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK)) {
    throw Error("TIFF with inks other than CMYK is not supported");
  }
  const bool is_direct = channels.photometric <= PHOTOMETRIC_PALETTE && channels.colours != 2;
  if (!is_direct && !is_inks) {
    read_converted(tiff, layout, still);
    return;
  }
  read_tiff_samples(tiff, layout, still);
  still.model = channels.colours == 1 ? Still::Model::grey : Still::Model::rgb;
  still.has_alpha = channels.has_alpha;
  if (channels.photometric == PHOTOMETRIC_PALETTE) {
    apply_palette(tiff, layout, still);
  } else if (layout.bits < 8) {
    for (cv::Mat& plane : still.planes) {
      plane *= 255.0 / ((1 << layout.bits) - 1);
    }
  } else if (layout.bits % 8 != 0) {
    still.depth = layout.bits;
  }
  // Floats and signed integers have no white, so they keep their values.
  if (channels.photometric == PHOTOMETRIC_MINISWHITE && still.planes.front().depth() != CV_32F) {
    still.split();
    still.planes.front() = still.full_scale() - still.planes.front();
  }
  if (is_inks || channels.is_premultiplied) {
    still.may_be_codes = false;
  }
  if (is_inks) {
    convert_inks(still);
  }
  if (channels.is_premultiplied) {
    still.unpremultiply();
  }
}

Ratio tiff_pixel_aspect(const TiffHandle& tiff) {
  const double ratio =
      double{tiff.field(TIFFTAG_YRESOLUTION, 0.0F)} / tiff.field(TIFFTAG_XRESOLUTION, 0.0F);
  if (!std::isfinite(ratio) || ratio < 0.1 || ratio > 10) {
    return {};
  }
  const AVRational aspect = av_d2q(ratio, 1000);
  return {aspect.num, aspect.den};
}

class TiffFile final : public StillFile {
 public:
  /// `tiff` must be on the file's first page.
  TiffFile(std::shared_ptr<const FileBytes> file, const TiffHandle& tiff) : file_(std::move(file)) {
    const std::uint64_t first = TIFFCurrentDirOffset(tiff.get());
    for (bool has_more = true; has_more;) {
      // Thumbnails, the levels of a pyramid and masks belong to another page.
      if ((tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) &
           unsigned{FILETYPE_REDUCEDIMAGE | FILETYPE_MASK}) == 0) {
        pages_.push_back(TIFFCurrentDirOffset(tiff.get()));
      }
      has_more = TIFFLastDirectory(tiff.get()) == 0;
      if (has_more && TIFFReadDirectory(tiff.get()) == 0) {
        summary_.warning = "it is cut short or damaged, and its last pages are missing";
        break;
      }
    }
    if (pages_.empty()) {
      pages_.push_back(first);
    }
    summary_.count = std::ssize(pages_);
    summarise_first_page();
  }

  const Summary& summary() const override { return summary_; }

  Still read(std::int64_t number) const override {
    const TiffHandle tiff(*file_);
    turn_to(number, tiff);
    Still still{.orientation = exif_orientation(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, 1)),
                .pixel_aspect = tiff_pixel_aspect(tiff)};
    std::uint32_t profile_bytes = 0;
    const std::uint8_t* profile = nullptr;
    if (TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &profile_bytes, &profile) != 0) {
      still.icc_profile.assign(profile, profile + profile_bytes);
    }
    read_colours(tiff, still);
    return still;
  }

 private:
  void turn_to(std::int64_t number, const TiffHandle& tiff) const {
    const std::uint64_t offset = pages_.at(number);
    if (offset != TIFFCurrentDirOffset(tiff.get()) &&
        TIFFSetSubDirectory(tiff.get(), offset) == 0) {
      tiff.reject();
    }
  }

  void summarise_first_page() {
    const TiffHandle tiff(*file_);
    turn_to(0, tiff);
    const TiffLayout layout = TiffLayout::of(tiff);
    summary_.size = layout.size;
    summary_.is_converted = layout.type.is_converted();
    if (const int used = channels_of(tiff, layout).used();
        used < layout.channels && summary_.warning.empty()) {
      summary_.warning =
          fmt::format("only the first {} of its {} channels are read", used, layout.channels);
    }
  }

  std::shared_ptr<const FileBytes> file_;
  std::vector<std::uint64_t> pages_;  // the offset of each page's directory
  Summary summary_{"tiff_pipe", "tiff"};
};

}  // namespace

std::unique_ptr<const StillFile> open_tiff(const std::shared_ptr<const FileBytes>& file) {
  using namespace std::string_view_literals;
  constexpr std::array signatures{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};  // + is BigTIFF
  const std::vector<std::uint8_t> start = file->bytes_at(0, 4);
  if (std::ranges::count(signatures, std::string(start.begin(), start.end())) == 0) {
    return nullptr;
  }
  const TiffHandle tiff(*file);
  // A camera's DNG begins with a thumbnail, and only FFmpeg develops the raw picture behind it.
  if (tiff.field<const std::uint8_t*>(TIFFTAG_DNGVERSION, nullptr) != nullptr) {
    return nullptr;
  }
  return std::make_unique<TiffFile>(file, tiff);
}

}  // namespace blitlens
