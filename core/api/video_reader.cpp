#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>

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
      : reader(input_for(file, options), decoder_for(options, is_on_device<Kind>)),
        type_(options.type),
        colour_{options.matrix, options.range, options.transfer} {}

  const std::filesystem::path& path() const { return reader.info().input.path; }

  std::optional<Frame> decode(FrameNumber number) {
    require_context();
    std::optional<Frame> frame = reader.read(number);
    if (frame && number == 0) {
      first_format_ = frame->format();
    }
    return frame ? std::optional(with_callers_colour(std::move(*frame))) : std::nullopt;
  }

  std::vector<VideoFrame<Kind>> read_frames(const std::vector<FrameNumber>& numbers,
                                            cudaStream_t stream) {
    require_context();
    reader.seekable().index_for(numbers);
    for (const FrameNumber number : numbers) {
      check_number(number);
    }
    const std::multiset wanted(numbers.begin(), numbers.end());
    std::multimap<FrameNumber, VideoFrame<Kind>> copies;
    reader.seekable().read_each(numbers, [&](const Frame& decoded) {
      const Frame frame = with_callers_colour(decoded);
      const FrameNumber number = frame.presentation.number;
      for (std::size_t left = wanted.count(number); left > 0; --left) {
        copies.emplace(number, copy(frame, stream));
      }
    });
    std::vector<VideoFrame<Kind>> frames;
    frames.reserve(numbers.size());
    for (const FrameNumber number : numbers) {
      frames.push_back(std::move(copies.extract(number).mapped()));
    }
    return frames;
  }

  void check_number(FrameNumber number) {
    if (const FrameNumber count = reader.seekable().index().count();
        number < 0 || number >= count) {
      api::reject("{}: there is no frame {}; the last is {}", path().string(), number, count - 1);
    }
  }

  PictureFormat first_format() {
    if (!first_format_) {
      decode(0);
    }
    return first_format_.value_or(PictureFormat{});
  }

  VideoFrame<Kind> copy(const Frame& frame, cudaStream_t stream) {
    const api::OutputFormat format = is_image<Kind> ? api::image_output_for(frame.format(), type_)
                                                    : api::planes_output_for(frame.format(), type_);
    FrameInfo info = api::info_of(frame.presentation);
    info.codes = format.is_converted_to_srgb ? tone_mapped_codes : frame.coding.codes;
    info.is_damaged = frame.coding.integrity != Integrity::intact;
    if constexpr (is_image<Kind>) {
      if (api::asks_for_source_values(type_)) {
        info.colour = api::tags_of(format.colour);
      }
      return {output_.image(frame, format, stream), info};
    } else {
      return {output_.planes(frame, format, stream), info};
    }
  }

  api::FileOrLive reader;
  FrameNumber next = 0;

 private:
  static void require_context() {
    if constexpr (is_on_device<Kind>) {
      api::require_primary_context();
    }
  }

  Frame with_callers_colour(Frame frame) const {
    api::errors_as_invalid_argument([&] {
      with_path_in_errors(path(), [&] { check_override(frame.format().pixel, colour_); });
    });
    return overridden(std::move(frame), colour_);
  }

  int type_;
  ColourOverride colour_;
  std::optional<PictureFormat> first_format_;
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
  return cv_size(state_->first_format().size);
}

template <class Kind>
int VideoReader<Kind>::bit_depth() const {
  return state_->first_format().pixel.depth;
}

template <class Kind>
std::int64_t VideoReader<Kind>::frame_count() const {
  return state_->reader.seekable().index().count();
}

template <class Kind>
std::chrono::nanoseconds VideoReader<Kind>::duration() const {
  return state_->reader.seekable().index().length();
}

template <class Kind>
void VideoReader<Kind>::seek(std::int64_t number) {
  state_->check_number(number);
  state_->next = number;
}

template <class Kind>
void VideoReader<Kind>::seek(std::chrono::duration<double> time) {
  const FrameIndex& index = state_->reader.seekable().index();
  // A time that was worked out in floating point may fall just short of the frame that is meant.
  const std::chrono::duration<double> wanted = time + std::chrono::microseconds(1);
  const bool is_within = wanted.count() >= 0 && wanted.count() < in_seconds(index.length());
  if (!is_within) {
    api::reject("{}: there is no frame at {} s; the video lasts {} s", state_->path().string(),
                time.count(), in_seconds(index.length()));
  }
  const auto numbers = std::views::iota(FrameNumber{0}, index.count());
  const auto first_later = std::ranges::partition_point(
      numbers, [&](FrameNumber number) { return index.time_of(number) <= wanted; });
  state_->next = static_cast<FrameNumber>(first_later - numbers.begin()) - 1;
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
  return state_->read_frames(numbers, stream);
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
