#include <optional>
#include <vector>

#include "blitlens/video.hpp"
#include "core/api/chain_runner.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/cpu/backend.hpp"
#include "core/media/frame_reader.hpp"
#include "core/pipeline/decoder_choice.hpp"

namespace blitlens {
namespace {

bool is_420(const PixelFormat& pixel) {
  return (pixel.layout == Layout::planar || pixel.layout == Layout::semi_planar) &&
         pixel.subsampling == Size{2, 2};
}

/// Planes for a picture of this format, each from `allocate(size, type)`.
auto planes_for(const PictureFormat& source, const auto& allocate) {
  ColourTags tags = api::tags_of(source.colour);
  if (!is_420(source.pixel)) {
    tags.siting = Siting::left;
  }
  if (source.pixel.is_rgb()) {
    tags.matrix = assumed_matrix(source.size);
    tags.range = Range::limited;
  }
  const int depth = is_420(source.pixel) && source.pixel.depth > 8 ? CV_16U : CV_8U;
  const Size pairs = PictureFormat{nv12, source.size}.chroma_size();
  return YuvPlanes(allocate(api::cv_size(source.size), CV_MAKETYPE(depth, 1)),
                   allocate(api::cv_size(pairs), CV_MAKETYPE(depth, 2)), tags);
}

/// Makes the caller's copy of a frame that was decoded in software.
class HostCopier : Immovable {
 public:
  cv::Mat rgba(const HostPicture& source) {
    cv::Mat target(api::cv_size(source.format.size), CV_8UC4);
    converter_.run(source, api::picture_of(target));
    return target;
  }

  YuvPlanes<cv::Mat> planes(const HostPicture& source) {
    YuvPlanes target =
        planes_for(source.format, [](cv::Size size, int type) { return cv::Mat(size, type); });
    if (is_420(source.format.pixel)) {
      interleave(source, target);
    } else {
      converter_.run(source, api::picture_of(target));
    }
    return target;
  }

 private:
  static void interleave(const HostPicture& source, const YuvPlanes<cv::Mat>& target) {
    const PixelFormat& pixel = source.format.pixel;
    const double to_high_bits = 1 << ((8 * pixel.sample_bytes()) - pixel.depth - pixel.shift);
    as_mat(source, 0).convertTo(target.y(), -1, to_high_bits);
    if (pixel.layout == Layout::planar) {
      cv::merge(std::vector{as_mat(source, 1), as_mat(source, 2)}, target.uv());
    }
    (pixel.layout == Layout::planar ? target.uv() : as_mat(source, 1))
        .convertTo(target.uv(), -1, to_high_bits);
  }

  cpu::Backend backend_;
  api::ChainRunner<cpu::Backend> converter_{backend_, {}, {}};
};

/// Device memory whose blocks serve again once no view holds them.
class ViewPool {
 public:
  cuda::View operator()(cv::Size size, int type) {
    const auto is_free = [](const auto& block) { return block.use_count() == 1; };
    auto found = std::ranges::find_if(blocks_, [&](const auto& block) {
      return is_free(block) && block->size() == size && block->type() == type;
    });
    if (found == blocks_.end()) {
      if (std::ranges::count_if(blocks_, is_free) > most_spares) {
        std::erase_if(blocks_, is_free);  // the stream has changed its size
      }
      found = blocks_.insert(blocks_.end(),
                             std::make_shared<cuda::View>(cuda::View::allocate(size, type)));
    }
    return {(*found)->address(), size, type, (*found)->pitch(), *found};
  }

 private:
  static constexpr int most_spares = 4;
  std::vector<std::shared_ptr<cuda::View>> blocks_;
};

/// The same on the device. NVDEC has too few surfaces to give one away.
class DeviceCopier : Immovable {
 public:
  cuda::View rgba(const Frame& frame, cudaStream_t stream) {
    cuda::View target = pool_(api::cv_size(frame.format().size), CV_8UC4);
    if (const auto* decoded = std::get_if<HostPicture>(&frame.picture)) {
      cuda::copy(on_host_.rgba(*decoded), target, stream).wait();
    } else {
      converter_->run(std::get<CudaPicture>(frame.picture), api::picture_of(target), stream);
      hold(frame, stream);
    }
    return target;
  }

  cuda::Planes planes(const Frame& frame, cudaStream_t stream) {
    cuda::Planes target = planes_for(frame.format(), std::ref(pool_));
    if (const auto* decoded = std::get_if<HostPicture>(&frame.picture)) {
      const YuvPlanes<cv::Mat> source = on_host_.planes(*decoded);
      cuda::copy(source.y(), target.y(), stream).wait();
      cuda::copy(source.uv(), target.uv(), stream).wait();
      return target;
    }
    const auto& source = std::get<CudaPicture>(frame.picture);
    const CudaPicture into = api::picture_of(target);
    if (is_420(source.format.pixel)) {
      for (const int plane : {0, 1}) {
        const auto [from, from_pitch] = source.planes.at(plane);
        const auto [to, to_pitch] = into.planes.at(plane);
        api::cuda_copy_rows({from.pointer, from_pitch}, {to.pointer, to_pitch},
                            source.format.extent(plane), stream);
      }
    } else {
      converter_->run(source, into, stream);
    }
    hold(frame, stream);
    return target;
  }

 private:
  void hold(const Frame& frame, cudaStream_t stream) {
    reading_surface_ = PendingCopy([frame, wait = api::cuda_waiter(stream)] { wait(); });
  }

  HostCopier on_host_;
  ViewPool pool_;
  std::unique_ptr<api::CudaRunner> converter_ = api::open_cuda_runner({});
  std::optional<PendingCopy> reading_surface_;
};

template <class Kind>
constexpr bool is_on_device =
    std::is_same_v<Kind, cuda::View> || std::is_same_v<Kind, cuda::Planes>;

template <class Kind>
DecoderOptions options_to_read() {
  if constexpr (is_on_device<Kind>) {
    api::require_primary_context();
    Backends backends({.cuda = api::current_cuda_device()});
    return decoder_options(DecoderChoice::automatic, backends);
  } else {
    return {.why_not_nvdec = "the frames are wanted on the host"};
  }
}

}  // namespace

template <class Kind>
class VideoReader<Kind>::State {
 public:
  explicit State(const std::filesystem::path& file) : reader(file, options_to_read<Kind>()) {}

  Kind copy(const Frame& frame, [[maybe_unused]] cudaStream_t stream) {
    if constexpr (std::is_same_v<Kind, cv::Mat>) {
      return copier.rgba(std::get<HostPicture>(frame.picture));
    } else if constexpr (std::is_same_v<Kind, YuvPlanes<cv::Mat>>) {
      return copier.planes(std::get<HostPicture>(frame.picture));
    } else if constexpr (std::is_same_v<Kind, cuda::View>) {
      return copier.rgba(frame, stream);
    } else {
      return copier.planes(frame, stream);
    }
  }

  FrameReader reader;
  std::conditional_t<is_on_device<Kind>, DeviceCopier, HostCopier> copier;
  FrameNumber next = 0;
};

template <class Kind>
VideoReader<Kind>::VideoReader(const std::filesystem::path& file)
    : state_(std::make_unique<State>(file)) {}

template <class Kind>
VideoReader<Kind>::VideoReader(VideoReader&& other) noexcept = default;
template <class Kind>
VideoReader<Kind>& VideoReader<Kind>::operator=(VideoReader&& other) noexcept = default;
template <class Kind>
VideoReader<Kind>::~VideoReader() = default;

template <class Kind>
std::optional<VideoFrame<Kind>> VideoReader<Kind>::read(cudaStream_t stream) {
  auto& [reader, copier, next] = *state_;
  if constexpr (is_on_device<Kind>) {
    api::require_primary_context();
  }
  const std::optional<Frame> frame = reader.read(next);
  if (!frame) {
    return std::nullopt;
  }
  VideoFrame<Kind> copy{state_->copy(*frame, stream), api::info_of(frame->presentation)};
  constexpr bool is_rgba = std::is_same_v<Kind, cv::Mat> || std::is_same_v<Kind, cuda::View>;
  copy.info.codes =
      is_rgba && frame->format().colour.is_tone_mapped() ? tone_mapped_codes : frame->coding.codes;
  copy.info.is_damaged = frame->coding.integrity != Integrity::intact;
  ++next;
  return copy;
}

template <class Kind>
void VideoReader<Kind>::seek(std::int64_t number) {
  auto& [reader, copier, next] = *state_;
  if (const FrameNumber count = reader.index_now(); number < 0 || number >= count) {
    api::reject("{}: there is no frame {}; the last is {}", reader.info().input.path.string(),
                number, count - 1);
  }
  next = number;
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
