#include "core/media/frame_reader.hpp"

#include <utility>

#include "core/base/naming_file.hpp"
#include "core/media/frame_import.hpp"
#include "core/media/repacker.hpp"
#include "core/media/sequence.hpp"
#include "core/media/tags.hpp"
#include "core/timing/nvtx.hpp"

namespace blitlens {
namespace {

bool agrees_with(const FrameIndex& index, FrameNumber number,
                 const std::optional<Decoded>& decoded) {
  return number >= index.count() || (decoded && decoded->packet.ordinal == index.packets[number]);
}

}  // namespace

/// Runs `work`, and once more with a software decoder if NVDEC gives out.
template <class Work>
auto FrameReader::falling_back(const Work& work) {
  return naming_file(info_.input.path, [&] {
    try {
      return work();
    } catch (const Unavailable& nvdec) {
      sequence_.reset();
      if (!fall_back(nvdec.what())) {
        throw;
      }
      return work();
    } catch (const Error&) {
      sequence_.reset();  // it may have lost a packet
      throw;
    }
  });
}

FrameReader::FrameReader(Input input, DecoderOptions options)
    : info_{.input = std::move(input)},
      options_(std::move(options)),
      repacker_(std::make_unique<Repacker>()) {
  falling_back([this] { reopen(); });
  info_ = sequence_->demuxer().info();
}

FrameReader::~FrameReader() = default;

void FrameReader::use_index(SharedIndex index) {
  if (index == index_) {
    return;
  }
  if (index_ && index_->is_complete) {  // what has been counted since a jump rests on it
    sequence_.reset();
    counted_.reset();
  }
  index_ = std::move(index);
  index_is_refuted_ = false;
  has_met_a_false_keyframe_ = false;
}

std::optional<FrameNumber> FrameReader::count() const {
  return counted_ || !index_ || !index_->is_complete ? counted_ : index_->count();
}

Damage FrameReader::damage() const {
  Damage all = index_ ? index_->damage : Damage{};
  all.add(damage_);
  const std::optional<FrameNumber> frames = index_is_refuted_ ? counted_ : count();
  all.last_frame = frames ? std::optional(*frames - 1) : std::nullopt;
  return all;
}

FrameNumber FrameReader::start_for(FrameNumber number) const {
  const SeekPoint* nearest = seek_point_for(number);
  const FrameNumber restart = nearest != nullptr ? nearest->number : 0;
  const FrameNumber next = sequence_ ? sequence_->next_number() : 0;
  return next <= number ? std::max(next, restart) : restart;
}

std::optional<Frame> FrameReader::read(FrameNumber number, const std::function<bool()>& give_up) {
  const NvtxRange range("decode");
  return falling_back([&] {
    const bool exists = number >= 0 && number < count().value_or(number + 1);
    std::optional<Frame> frame = exists ? decode_up_to(number, give_up) : std::nullopt;
    if (count() == 0) {
      throw Error("no frame of its {} stream can be decoded", info_.codec);
    }
    return frame;
  });
}

FrameNumber FrameReader::index_now() {
  if (!index_) {
    use_index(index_of(info_.input));
  }
  return index_->count();
}

std::optional<Frame> FrameReader::read_exactly(FrameNumber number) {
  std::optional<Frame> frame = read(number);
  if (index_is_refuted_ && !index_->is_decoded) {
    use_index(index_by_decoding(info_.input));
    frame = read(number);
  }
  return frame;
}

bool FrameReader::fall_back(const std::string& why) {
  if (!options_.nvdec || options_.insist_on_nvdec) {
    return false;
  }
  sequence_.reset();
  options_ = {.why_not_nvdec = why, .pool = options_.pool};
  return true;
}

void FrameReader::reopen() {
  sequence_.reset();  // first, so that two decoders never hold GPU memory at once
  sequence_ =
      std::make_unique<Sequence>(info_.input, options_.nvdec, options_.pool, options_.frames_held);
  jumped_to_ = 0;
}

/// Puts the sequence on the last seek point at or before the frame that works, or at the start.
void FrameReader::restart_for(FrameNumber number) {
  // A container may mark as a keyframe what is none.
  constexpr int attempts = 3;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const SeekPoint* point = seek_point_for(number);
    if (point == nullptr) {
      break;
    }
    if (sequence_->jump(*point, index_->times.at(point->number))) {
      jumped_to_ = point->number;
      return;
    }
    has_met_a_false_keyframe_ = true;
    number = point->number - 1;
  }
  reopen();
}

const SeekPoint* FrameReader::seek_point_for(FrameNumber number) const {
  return index_ ? index_->seek_point_for(number) : nullptr;
}

std::optional<Frame> FrameReader::decode_up_to(FrameNumber number,
                                               const std::function<bool()>& give_up) {
  if (!sequence_) {
    reopen();
  }
  if (start_for(number) != sequence_->next_number()) {
    restart_for(number);
  }

  std::optional<FrameNumber> strayed_at;
  while (!give_up || !give_up()) {
    const FrameNumber next = sequence_->next_number();
    const auto started = Clock::now();
    std::optional<Decoded> decoded = sequence_->next();
    if (index_ && !index_is_refuted_ && !agrees_with(*index_, next, decoded)) {
      // Started at a late open GOP, FFmpeg's H.264 decoder loses frames that it still holds at the
      // end. So after a jump the index is believed, unless an earlier start goes the same way.
      if (jumped_to_ > 0 && std::exchange(strayed_at, next) != next) {
        restart_for(jumped_to_ - 1);
        continue;
      }
      index_is_refuted_ = true;
    }
    damage_.add(sequence_->damage());
    if (!decoded) {
      counted_ = next;
      break;
    }
    if (next == number) {
      return finish(std::move(*decoded), started);
    }
  }
  return std::nullopt;
}

/// One figure for the whole stream. Decoders pass the frames' own on or not as they were started,
/// which would make a picture depend on the way taken to it.
int FrameReader::peak_nits(const Decoded& decoded) {
  if (!peak_nits_) {
    const std::optional<Decoded> first =
        decoded.number > 0 ? Sequence(info_.input, nullptr).next() : std::nullopt;
    peak_nits_ =
        ffmpeg::peak_nits_of(sequence_->demuxer().stream(), *(first ? *first : decoded).frame);
  }
  return *peak_nits_;
}

Frame FrameReader::finish(Decoded decoded, Clock::time_point started) {
  const Demuxer& demuxer = sequence_->demuxer();
  Presentation presentation{.number = decoded.number,
                            .time = decoded.time,
                            .duration = decoded.duration,
                            .orientation = ffmpeg::orientation_of(demuxer.stream(), *decoded.frame),
                            .pixel_aspect = ffmpeg::pixel_aspect_of(
                                demuxer.container(), demuxer.stream(), *decoded.frame)};
  if (index_ && !index_is_refuted_ && decoded.number < index_->count()) {
    presentation.time = index_->times[decoded.number];
    presentation.duration = index_->times[decoded.number + 1] - presentation.time;
  }

  if (options_.nvdec) {
    options_.nvdec->wait();
  }
  const AVPixelFormat coded_format = options_.nvdec
                                         ? sequence_->decoder().context().sw_pix_fmt
                                         : static_cast<AVPixelFormat>(decoded.frame->format);
  const Coding coding = ffmpeg::coding_of(*decoded.frame, coded_format);
  const int peak = ffmpeg::colour_of(*decoded.frame).transfer == Transfer::pq
                       ? peak_nits(decoded)
                       : Colour::assumed_peak_nits;
  const auto decoded_at = Clock::now();
  Frame frame;
  if (options_.nvdec) {
    frame = ffmpeg::import_nvdec_frame(std::move(decoded.frame), coded_format, options_.nvdec);
  } else if (Repacker::is_needed_for(*decoded.frame)) {
    frame = ffmpeg::import_host_frame(repacker_->repack(*decoded.frame, options_.pool.get()));
    frame.repack_time = Clock::now() - decoded_at;
  } else {
    frame = ffmpeg::import_host_frame(std::move(decoded.frame));
  }
  frame.format().colour.peak_nits = peak;
  frame.presentation = presentation;
  frame.coding = coding;
  frame.decode_start = started;
  frame.decode_time = decoded_at - started;
  return frame;
}

}  // namespace blitlens
