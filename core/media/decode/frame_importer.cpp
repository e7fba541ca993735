#include "core/media/decode/frame_importer.hpp"

#include <algorithm>

#include "core/image/annotations.hpp"
#include "core/media/decode/frame_import.hpp"
#include "core/media/decode/tags.hpp"

namespace blitlens {
namespace {

/// The container's crop. Null if there is none, or if it is for pictures of another size.
const Crop* crop_for(const Decoded& decoded) {
  const AVFrame& frame = *decoded.frame;
  const Size size{frame.width - static_cast<int>(frame.crop_left),
                  frame.height - static_cast<int>(frame.crop_top)};
  const std::optional<Crop>& crop = decoded.track->crop;
  return crop && crop->whole == size ? &*crop : nullptr;
}

bool splits_chroma(const Crop& crop, AVPixelFormat format) {
  const AVPixFmtDescriptor& described = *av_pix_fmt_desc_get(format);
  return crop.kept.x % (1 << described.log2_chroma_w) != 0 ||
         crop.kept.y % (1 << described.log2_chroma_h) != 0;
}

}  // namespace

/// The peak luminance, taken from the first frame for the whole stream. Whether a decoder reports a
/// frame's own value depends on where it started, which would make a picture depend on earlier
/// seeks.
int FrameImporter::peak_nits(const Decoded& decoded) {
  if (!peak_nits_) {
    const std::optional<Decoded> first =
        decoded.packet.ordinal > 0 && first_picture_ ? first_picture_() : std::nullopt;
    const Decoded& told = first ? *first : decoded;
    peak_nits_ = ffmpeg::peak_nits_of(*told.track->stream, *told.frame);
  }
  return *peak_nits_;
}

/// Frames with equal profiles share one copy, which makes comparing their colours cheap.
IccProfile FrameImporter::icc_profile(std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) {
    return {};
  }
  if (!icc_profile_ || !std::ranges::equal(*icc_profile_.bytes, bytes)) {
    icc_profile_ = {std::make_shared<std::vector<std::uint8_t>>(bytes.begin(), bytes.end())};
  }
  return icc_profile_;
}

Frame FrameImporter::import(const Decoded& decoded, const DecoderOptions& decoder) {
  const AVFrame& source = *decoded.frame;
  const Crop* crop = crop_for(decoded);
  const bool needs_full_chroma = crop != nullptr && splits_chroma(*crop, decoded.coded_format);
  const auto shared = [&] { return ffmpeg::FramePtr(ffmpeg::allocated(av_frame_clone(&source))); };
  Frame frame;
  if (decoder.nvdec) {
    if (needs_full_chroma) {
      throw Unavailable({"the file is cropped between two chroma samples", use_software_decoding});
    }
    decoder.nvdec->wait();
    frame = ffmpeg::import_nvdec_frame(shared(), decoded.coded_format, decoder.nvdec);
  } else if (needs_full_chroma || Repacker::is_needed_for(source)) {
    const auto began = Clock::now();
    frame =
        ffmpeg::import_host_frame(repacker_.repack(source, decoder.pool.get(), needs_full_chroma));
    frame.repack_time = Clock::now() - began;
  } else {
    frame = ffmpeg::import_host_frame(shared());
  }
  if (crop != nullptr) {
    std::visit([&](auto& picture) { picture = picture.region(crop->kept); }, frame.picture);
  }
  if (decoded.integers) {
    const auto annotations = std::make_shared<FrameAnnotations>();
    annotations->picture_integers = decoded.integers;
    frame.annotations = annotations;
  }
  frame.coding = ffmpeg::coding_of(source, decoded.coded_format);
  if (const int depth = decoded.packet.image.depth; depth > 0) {
    frame.format().pixel.depth = depth;
  }
  Colour& colour = frame.format().colour;
  if (colour.transfer == Transfer::pq) {
    colour.peak_nits = peak_nits(decoded);
  } else if (colour.transfer == Transfer::sdr) {
    colour.icc_profile = icc_profile(ffmpeg::icc_profile_of(*decoded.track->stream, source));
    // Images are sRGB unless they say otherwise.
    colour.has_srgb_curve |= source.color_trc == AVCOL_TRC_UNSPECIFIED && is_images_;
  }
  colour.has_field_chroma =
      frame.coding.scan != Scan::progressive && frame.format().pixel.subsampling.height == 2;
  const VideoTrack& track = *decoded.track;
  const StreamHeaders::Shared& headers = decoded.packet.headers;
  const std::optional<Orientation> own =
      track.orientation ? track.orientation : decoded.packet.image.orientation;
  frame.presentation.orientation = own.value_or(ffmpeg::orientation_of(
      *track.stream, source, headers ? headers->orientation() : std::nullopt));
  frame.presentation.pixel_aspect = crop != nullptr && crop->pixel_aspect
                                        ? *crop->pixel_aspect
                                        : ffmpeg::pixel_aspect_of(*track.stream, *decoded.frame);
  return frame;
}

}  // namespace blitlens
