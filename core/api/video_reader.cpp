#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "blitlens/video.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/file_or_live.hpp"
#include "core/api/frame_output.hpp"
#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/source/decoder_choice.hpp"

namespace blitlens {
namespace {

template <class Kind>
constexpr bool is_on_device =
    std::is_same_v<Kind, cuda::View> || std::is_same_v<Kind, cuda::Planes>;

template <class Kind>
constexpr bool is_image = std::is_same_v<Kind, cv::Mat> || std::is_same_v<Kind, cuda::View>;

Input input_for(const std::filesystem::path& file, const ReaderOptions& options) {
  if (options.type != ReaderOptions::unchanged && !api::pixel_format_of(options.type)) {
    api::reject("a reader's type is {}, and not {}", api::image_types, options.type);
  }
  Input input(file);
  input.stream = options.stream;
  input.is_sequence = options.sequence;
  input.rate = api::checked_rate(options.rate);
  if (options.raw_size != cv::Size()) {
    const RawFormat raw{api::size_of(options.raw_size), pixel_format_named(options.raw_format)};
    api::errors_as_invalid_argument([&] { frame_bytes(raw); });
    input.raw = raw;
  }
  return input;
}

DecoderOptions decoder_for(const ReaderOptions& options, bool for_device) {
  if (for_device) {
    api::require_primary_context();
    Backends backends({.cuda = api::current_cuda_device()});
    return decoder_options(options.decoder, backends);
  }
  if (options.decoder == DecoderChoice::nvdec) {
    api::reject("NVDEC decodes only for a reader of cuda::View or cuda::Planes");
  }
  return {.why_not_nvdec = "the frames are wanted on the host"};
}

}  // namespace

template <class Kind>
class VideoReader<Kind>::State {
 public:
  State(const std::filesystem::path& file, const ReaderOptions& options)
      : reader(input_for(file, options), decoder_for(options, is_on_device<Kind>), options.stop),
        type_(options.type),
        colour_{options.matrix, options.range, options.transfer} {}

  const std::filesystem::path& path() const { return reader.info().input.path; }

  std::optional<Frame> decode(FrameNumber number) {
    require_context();
    std::optional<Frame> frame = reader.read(number);
    if (frame && number == 0) {
      first_frame_ = FirstFrame{frame->format(), frame->presentation.orientation};
    }
    return frame ? std::optional(with_callers_colour(std::move(*frame))) : std::nullopt;
  }

  /// Calls `use(frame, position)` for each position in the list, in the order of decoding.
  void decode_each(const std::vector<FrameNumber>& numbers, const auto& use) {
    require_context();
    reader.index_for(numbers);
    std::multimap<FrameNumber, std::size_t> positions;
    for (const FrameNumber number : numbers) {
      check_number(number);
      positions.emplace(number, positions.size());
    }
    reader.read_each(numbers, [&](const Frame& decoded) {
      const Frame frame = with_callers_colour(decoded);
      const auto [first, last] = positions.equal_range(frame.presentation.number);
      for (auto each = first; each != last; ++each) {
        use(frame, each->second);
      }
    });
  }

  void check_number(FrameNumber number) {
    if (const FrameNumber count = reader.index().count(); number < 0 || number >= count) {
      api::reject("{}: there is no frame {}; the last is {}", path().string(), number, count - 1);
    }
  }

  struct FirstFrame {
    PictureFormat format;
    Orientation orientation;
  };

  FirstFrame first_frame() {
    if (!first_frame_) {
      decode(0);
    }
    return first_frame_.value_or(FirstFrame{});
  }

  VideoFrame<Kind> copy(const Frame& frame, cudaStream_t stream) {
    if constexpr (is_image<Kind>) {
      const api::OutputFormat format = api::image_output_for(frame.format(), type_);
      return {output_.image(frame, format, stream),
              info_of(frame, format, api::asks_for_source_values(type_))};
    } else {
      const api::OutputFormat format = api::planes_output_for(frame.format(), type_);
      return {output_.planes(frame, format, stream), info_of(frame, format, false)};
    }
  }

  FrameInfo write(const Frame& frame, std::size_t position, const PlaceFrame& place,
                  cudaStream_t stream) {
    const Size upright = frame.presentation.orientation.upright(frame.format().size);
    const Tensor target = place({.position = position,
                                 .size = cv_size(upright),
                                 .type = api::image_output_for(frame.format(), type_).type,
                                 .number = frame.presentation.number});
    api::check_frame_target(target, upright, is_on_device<Kind>);
    const api::OutputFormat format = api::image_output_for(frame.format(), target.image_type());
    FrameInfo info = info_of(frame, format, api::asks_for_source_values(format.type));
    // The inverse of the frame's orientation gives the target as the decoder's rows see it.
    const Tensor as_stored =
        (info.is_mirrored ? target.mirrored() : target).rotated(-info.rotation);
    output_.write(frame, format, as_stored, stream);
    if (info.rotation % 180 != 0) {
      std::swap(info.pixel_aspect.width, info.pixel_aspect.height);
    }
    info.rotation = 0;
    info.is_mirrored = false;
    return info;
  }

  api::FileOrLive reader;
  FrameNumber next = 0;

 private:
  static void require_context() {
    if constexpr (is_on_device<Kind>) {
      api::require_primary_context();
    }
  }

  static FrameInfo info_of(const Frame& frame, const api::OutputFormat& format, bool has_colour) {
    FrameInfo info = api::info_of(frame.presentation);
    info.codes = format.is_converted_to_srgb ? tone_mapped_codes : frame.coding.codes;
    info.is_damaged = frame.coding.integrity != Integrity::intact;
    if (has_colour) {
      info.colour = api::tags_of(format.colour);
    }
    return info;
  }

  Frame with_callers_colour(Frame frame) const {
    api::errors_as_invalid_argument([&] {
      with_path_in_errors(path(), [&] { check_override(frame.format().pixel, colour_); });
    });
    return overridden(std::move(frame), colour_);
  }

  int type_;
  ColourOverride colour_;
  std::optional<FirstFrame> first_frame_;
  std::conditional_t<is_on_device<Kind>, api::DeviceOutput, api::HostOutput> output_;
};

template <class Kind>
VideoReader<Kind>::VideoReader(const std::filesystem::path& file, const ReaderOptions& options)
    : state_(std::make_unique<State>(file, options)) {}

template <class Kind>
VideoReader<Kind>::VideoReader(VideoReader&& other) noexcept = default;
template <class Kind>
VideoReader<Kind>& VideoReader<Kind>::operator=(VideoReader&& other) noexcept = default;
template <class Kind>
VideoReader<Kind>::~VideoReader() = default;

template <class Kind>
double VideoReader<Kind>::frame_rate() const {
  return state_->reader.info().frame_rate.value();
}

template <class Kind>
cv::Size VideoReader<Kind>::size() const {
  return cv_size(state_->first_frame().format.size);
}

template <class Kind>
cv::Size VideoReader<Kind>::upright_size() const {
  const auto [format, orientation] = state_->first_frame();
  return cv_size(orientation.upright(format.size));
}

template <class Kind>
int VideoReader<Kind>::bit_depth() const {
  return state_->first_frame().format.pixel.depth;
}

template <class Kind>
bool VideoReader<Kind>::is_live() const {
  return !state_->reader.is_seekable();
}

template <class Kind>
std::int64_t VideoReader<Kind>::frame_count() const {
  return state_->reader.index().count();
}

template <class Kind>
std::chrono::nanoseconds VideoReader<Kind>::duration() const {
  return state_->reader.index().length();
}

template <class Kind>
void VideoReader<Kind>::seek(std::int64_t number) {
  state_->check_number(number);
  state_->next = number;
}

template <class Kind>
void VideoReader<Kind>::seek(std::chrono::duration<double> time) {
  state_->next = frame_at(time);
}

template <class Kind>
std::vector<std::chrono::nanoseconds> VideoReader<Kind>::frame_times() const {
  const FrameIndex& index = state_->reader.index();
  std::vector<std::chrono::nanoseconds> times;
  times.reserve(index.count());
  for (FrameNumber number = 0; number < index.count(); ++number) {
    times.push_back(index.time_of(number));
  }
  return times;
}

template <class Kind>
std::int64_t VideoReader<Kind>::frame_at(std::chrono::duration<double> time) const {
  const FrameIndex& index = state_->reader.index();
  // A time that was worked out in floating point may fall just short of the frame that is meant.
  const std::chrono::duration<double> wanted = time + std::chrono::microseconds(1);
  const bool is_within = wanted.count() >= 0 && wanted.count() < in_seconds(index.length());
  if (!is_within) {
    api::reject("{}: there is no frame at {} s; the video lasts {} s", state_->path().string(),
                time.count(), in_seconds(index.length()));
  }
  // n / fps means frame n, even if the container has rounded that frame's time to milliseconds.
  if (const double rate = frame_rate(), periods = time.count() * rate;
      std::abs(periods - std::round(periods)) < 1e-6 * rate) {
    return std::min(index.frame_at(std::chrono::round<Duration>(wanted)), index.count() - 1);
  }
  const auto numbers = std::views::iota(FrameNumber{0}, index.count());
  const auto first_later = std::ranges::partition_point(
      numbers, [&](FrameNumber number) { return index.time_of(number) <= wanted; });
  return static_cast<FrameNumber>(first_later - numbers.begin()) - 1;
}

template <class Kind>
std::optional<VideoFrame<Kind>> VideoReader<Kind>::read(cudaStream_t stream) {
  const std::optional<Frame> frame = state_->decode(state_->next);
  if (!frame) {
    return std::nullopt;
  }
  VideoFrame<Kind> copy = state_->copy(*frame, stream);
  ++state_->next;
  return copy;
}

template <class Kind>
std::vector<VideoFrame<Kind>> VideoReader<Kind>::read_frames(
    const std::vector<std::int64_t>& numbers, cudaStream_t stream) {
  std::map<std::size_t, VideoFrame<Kind>> copies;
  state_->decode_each(numbers, [&](const Frame& frame, std::size_t position) {
    copies.emplace(position, state_->copy(frame, stream));
  });
  std::vector<VideoFrame<Kind>> frames;
  frames.reserve(copies.size());
  for (auto& [position, copy] : copies) {
    frames.push_back(std::move(copy));
  }
  return frames;
}

template <class Kind>
std::optional<FrameInfo> VideoReader<Kind>::read_into(const PlaceFrame& place,
                                                      cudaStream_t stream) {
  const std::optional<Frame> frame = state_->decode(state_->next);
  if (!frame) {
    return std::nullopt;
  }
  const FrameInfo info = state_->write(*frame, 0, place, stream);
  ++state_->next;
  return info;
}

template <class Kind>
std::vector<FrameInfo> VideoReader<Kind>::read_frames_into(const std::vector<std::int64_t>& numbers,
                                                           const PlaceFrame& place,
                                                           cudaStream_t stream) {
  std::vector<FrameInfo> infos(numbers.size());
  state_->decode_each(numbers, [&](const Frame& frame, std::size_t position) {
    infos[position] = state_->write(frame, position, place, stream);
  });
  return infos;
}

template <class Kind>
int VideoReader<Kind>::decoders_used() const {
  return state_->reader.most_decoders_used();
}

template <class Kind>
std::string VideoReader<Kind>::parallel_failure() const {
  return state_->reader.parallel_failure();
}

template <class Kind>
std::string VideoReader<Kind>::why_not_nvdec() const {
  return state_->reader.decoder().why_not_nvdec;
}

template <class Kind>
std::string VideoReader<Kind>::damage() const {
  return describe(state_->reader.damage());
}

template <class Kind>
std::string VideoReader<Kind>::warning() const {
  return state_->reader.info().warning;
}

template class VideoReader<cv::Mat>;
template class VideoReader<YuvPlanes<cv::Mat>>;
template class VideoReader<cuda::View>;
template class VideoReader<cuda::Planes>;

}  // namespace blitlens
