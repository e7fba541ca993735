#pragma once

#include "core/media/index/frame_reader.hpp"
#include "core/source/frame_copier.hpp"
#include "core/source/frame_queue.hpp"
#include "core/source/parallel/seek_cost_estimator.hpp"

namespace blitlens {

/// The options for a decoder that works beside `first`. It has its own CUDA stream, uses no pinned
/// memory, and fails instead of falling back to software.
DecoderOptions extra_decoder_options(const DecoderOptions& first, int frames_held);

/// Lends a decoder its reader, on that decoder's thread. Decoders are numbered from 0. It may block
/// while the reader opens, and returns null only if `stop` is requested meanwhile.
using ReaderFor = std::function<FrameReader*(int decoder, const std::stop_token& stop)>;

/// One of a FileSource's decoders. It does the slow part of a job (decoding and copying), which
/// runs on the decoder's own thread without the FileSource's lock.
class SourceDecoder : Immovable {
 public:
  /// `options` are those of decoder 0. Decoders with higher numbers do only parallel jobs, and
  /// never fall back to software. If `lent` is null, it opens a reader of its own.
  SourceDecoder(int number, const Input& input, const DecoderOptions& options, FrameCopier& copier,
                FrameReader* lent = nullptr);

  int number() const { return number_; }
  const FrameReader& reader() const { return *reader_; }
  /// Set if the latest `read` began by seeking from one segment to another.
  const std::optional<SegmentSeek>& segment_seek() const { return segment_seek_; }
  /// How long the latest `read` took, if it decoded the next frame without seeking and outside
  /// parallel decoding.
  std::optional<Duration> sequential_time() const { return sequential_time_; }

  /// Blocks to decode the next frame from `job.keep_from` up to `job.target`. Empty if there is no
  /// such frame or `give_up` returns true.
  std::optional<Frame> read(const FrameQueue::Job& job, const SharedIndex& index,
                            const std::function<bool()>& give_up);
  /// Copies a frame, and records the time taken as `cache_copy_time` in both original and copy.
  Frame copy(Frame& frame);

  bool fall_back(const std::string& why) { return reader_->fall_back(why); }

 private:
  int number_;
  DecoderOptions options_;
  std::unique_ptr<FrameReader> own_reader_;
  FrameReader* reader_;
  FrameCopier* copier_;
  FrameNumber next_ = 0;  // the frame that can be read next without seeking
  SegmentSeek segment_;   // frames and time of the current segment so far
  std::optional<SegmentSeek> segment_seek_;
  std::optional<Duration> sequential_time_;
};

}  // namespace blitlens
