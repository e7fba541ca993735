#include "core/media/index/frame_reader.hpp"

#include <algorithm>
#include <utility>

#include "core/base/path_in_errors.hpp"
#include "core/media/decode/frame_import.hpp"
#include "core/media/decode/nvdec_limits.hpp"
#include "core/media/decode/repacker.hpp"
#include "core/media/decode/tags.hpp"
#include "core/media/index/numbered_frames.hpp"
#include "core/timing/nvtx.hpp"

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

Presentation presentation_of(const NumberedFrames::Found& found, FrameNumber number) {
  const Decoded& decoded = *found.decoded;
  const VideoTrack& track = *decoded.track;
  const StreamHeaders::Shared& headers = decoded.packet.headers;
  const Crop* crop = crop_for(decoded);
  const std::optional<Orientation> own =
      track.orientation ? track.orientation : decoded.packet.image.orientation;
  return {.number = number,
          .time = found.time,
          .duration = found.duration,
          .orientation = own.value_or(ffmpeg::orientation_of(
              *track.stream, *decoded.frame, headers ? headers->orientation() : std::nullopt)),
          .pixel_aspect = crop != nullptr && crop->pixel_aspect
                              ? *crop->pixel_aspect
                              : ffmpeg::pixel_aspect_of(*track.stream, *decoded.frame)};
}

}  // namespace

/// Runs `work`. If NVDEC fails, switches to software decoding and runs it again.
template <class Work>
auto FrameReader::falling_back(const Work& work) {
  return with_path_in_errors(info_.input.path, [&] {
    try {
      return work();
    } catch (const Unavailable& nvdec) {
      frames_->close();
      if (!fall_back(nvdec.what())) {
        throw;
      }
      return work();
    } catch (const Error&) {
      frames_->close();
      throw;
    }
  });
}

FrameReader::FrameReader(Input input, DecoderOptions options)
    : info_{.input = std::move(input)},
      options_(std::move(options)),
      frames_(std::make_unique<NumberedFrames>(info_.input)),
      repacker_(std::make_unique<Repacker>()) {
  frames_->use_decoder({options_.nvdec, options_.pool, options_.frames_held});
  info_ = falling_back([this] { return frames_->demuxer().info(); });
  is_images_ = frames_->demuxer().plain_frames() && !info_.input.raw;
  if (const std::optional<int> stream = frames_->demuxer().track()->alpha_stream) {
    Input alpha = info_.input;
    alpha.stream = stream;
    alpha_ = std::make_unique<FrameReader>(alpha, DecoderOptions{.pool = options_.pool});
    alpha_->index_now();
  }
}

FrameReader::~FrameReader() = default;

void FrameReader::use_index(SharedIndex index) {
  frames_->use_index(std::move(index));
}

FrameNumber FrameReader::index_now() {
  if (!frames_->index()) {
    use_index(index_of(info_.input));
  }
  return frames_->index()->count();
}

bool FrameReader::has_met_a_false_keyframe() const {
  return frames_->has_met_a_false_keyframe();
}

std::optional<FrameNumber> FrameReader::count() const {
  return frames_->count();
}

Damage FrameReader::damage() const {
  return frames_->damage();
}

FrameNumber FrameReader::start_for(FrameNumber number) const {
  return frames_->start_for(number);
}

void FrameReader::plan_to_read(std::span<const FrameNumber> numbers) {
  frames_->plan_to_read(numbers);
}

std::int64_t FrameReader::frames_skipped() const {
  return frames_->frames_skipped();
}

std::optional<Frame> FrameReader::read(FrameNumber number, const std::function<bool()>& give_up) {
  const NvtxRange range("decode");
  std::optional<Frame> frame = read_own_stream(number, give_up);
  if (!frame || !alpha_) {
    return frame;
  }
  // An alpha track that ends early keeps its last picture.
  const std::optional<Frame> alpha =
      alpha_->read_own_stream(std::min(number, alpha_->index_now() - 1), give_up);
  if (!alpha) {
    return std::nullopt;
  }
  with_path_in_errors(info_.input.path, [&] { ffmpeg::attach_alpha(*frame, *alpha); });
  return frame;
}

std::optional<Frame> FrameReader::read_own_stream(FrameNumber number,
                                                  const std::function<bool()>& give_up) {
  return falling_back([&]() -> std::optional<Frame> {
    const std::optional<NumberedFrames::Found> found = frames_->find(number, give_up);
    if (count() == 0) {
      throw Error("no frame of its {} stream can be decoded", info_.codec);
    }
    if (!found) {
      return std::nullopt;
    }
    const Decoded& decoded = *found->decoded;
    Frame frame = import(decoded);
    frame.presentation = presentation_of(*found, number);
    if (found->is_lost) {
      frame.coding = {.pixel_format = frame.coding.pixel_format,
                      .scan = frame.coding.scan,
                      .codes = frame.coding.codes,
                      .integrity = Integrity::lost};
    }
    frame.decode_start = found->started;
    frame.decode_time = Clock::now() - found->started - frame.repack_time.value_or(Duration{});
    return frame;
  });
}

bool FrameReader::fall_back(const std::string& why) {
  if (!options_.nvdec || options_.insist_on_nvdec) {
    return false;
  }
  options_ = {.why_not_nvdec = why, .pool = options_.pool};
  frames_->use_decoder({.pool = options_.pool});
  return true;
}

/// The peak luminance, taken from the first frame for the whole stream. Whether a decoder reports a
/// frame's own value depends on where it started, which would make a picture depend on earlier
/// seeks.
int FrameReader::peak_nits(const Decoded& decoded) {
  if (!peak_nits_) {
    const std::optional<Decoded> first =
        decoded.packet.ordinal > 0 ? LinearDecoder(info_.input, {}).next() : std::nullopt;
    const Decoded& told = first ? *first : decoded;
    peak_nits_ = ffmpeg::peak_nits_of(*told.track->stream, *told.frame);
  }
  return *peak_nits_;
}

/// Frames with equal profiles share one copy, which makes comparing their colours cheap.
IccProfile FrameReader::icc_profile(std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) {
    return {};
  }
  if (!icc_profile_ || !std::ranges::equal(*icc_profile_.bytes, bytes)) {
    icc_profile_ = {std::make_shared<std::vector<std::uint8_t>>(bytes.begin(), bytes.end())};
  }
  return icc_profile_;
}

Frame FrameReader::import(const Decoded& decoded) {
  const AVFrame& source = *decoded.frame;
  const Crop* crop = crop_for(decoded);
  const bool needs_full_chroma = crop != nullptr && splits_chroma(*crop, decoded.coded_format);
  const auto shared = [&] { return ffmpeg::FramePtr(ffmpeg::allocated(av_frame_clone(&source))); };
  Frame frame;
  if (options_.nvdec) {
    if (needs_full_chroma) {
      throw Unavailable({"the file is cropped between two chroma samples", use_software_decoding});
    }
    options_.nvdec->wait();
    frame = ffmpeg::import_nvdec_frame(shared(), decoded.coded_format, options_.nvdec);
  } else if (needs_full_chroma || Repacker::is_needed_for(source)) {
    const auto began = Clock::now();
    frame = ffmpeg::import_host_frame(
        repacker_->repack(source, options_.pool.get(), needs_full_chroma));
    frame.repack_time = Clock::now() - began;
  } else {
    frame = ffmpeg::import_host_frame(shared());
  }
  if (crop != nullptr) {
    std::visit([&](auto& picture) { picture = picture.region(crop->kept); }, frame.picture);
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
  if (began_in_software_) {  // a reason in the file comes before one in the machine or the settings
    options_.why_not_nvdec =
        why_never_nvdec(info_, frame.format()).value_or(options_.why_not_nvdec);
  }
  return frame;
}

}  // namespace blitlens
