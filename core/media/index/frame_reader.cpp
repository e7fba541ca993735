#include "core/media/index/frame_reader.hpp"

#include <algorithm>
#include <utility>

#include "core/base/path_in_errors.hpp"
#include "core/media/decode/frame_import.hpp"
#include "core/media/decode/frame_importer.hpp"
#include "core/media/decode/nvdec_limits.hpp"
#include "core/media/index/numbered_frames.hpp"
#include "core/timing/nvtx.hpp"

namespace blitlens {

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
      frames_(std::make_unique<NumberedFrames>(info_.input)) {
  frames_->use_decoder({options_.nvdec, options_.pool, options_.frames_held});
  info_ = falling_back([this] { return frames_->demuxer().info(); });
  importer_ =
      std::make_unique<FrameImporter>(frames_->demuxer().plain_frames() && !info_.input.raw,
                                      [this] { return LinearDecoder(info_.input, {}).next(); });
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
    Frame frame = importer_->import(*found->decoded, options_);
    frame.presentation.number = number;
    frame.presentation.time = found->time;
    frame.presentation.duration = found->duration;
    // A reason in the file comes before one in the machine, the settings or FFmpeg's log.
    if (!options_.nvdec) {
      options_.why_not_nvdec =
          why_never_nvdec(info_, frame.format()).value_or(options_.why_not_nvdec);
    }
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

}  // namespace blitlens
