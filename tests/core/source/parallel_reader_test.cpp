// Checks that several decoders, and leaving out frames that nothing refers to, change no picture.
#include "core/source/parallel/parallel_reader.hpp"

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <numeric>
#include <set>

#include <gmock/gmock.h>

#include "core/media/io/library.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/three_decoder_policy.hpp"

namespace blitlens::test {
namespace {

class ParallelReaderTest : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    ffmpeg::capture_log();
    if (GetParam()) {
      options = nvdec_or_skip(backends_);
    }
  }

  static std::filesystem::path clip_of(const std::string& name, const std::string& encoder) {
    return make_clip(name, test_source(176, 144, 90) + "-g 18 -c:v " + encoder);
  }
  static std::filesystem::path h264_clip() {
    return clip_of("listed.mp4", "libx264 -bf 3 -x264-params b-adapt=0:scenecut=0");
  }

  /// Reads the clip in order with one decoder, for `expect_right` to compare with.
  void learn(const Input& clip) {
    in_order_.clear();
    FrameReader reader(clip, options);
    for (FrameNumber n = 0; const std::optional<Frame> frame = reader.read(n); ++n) {
      in_order_.push_back(samples_on_host(*frame, backends_));
    }
  }

  std::unique_ptr<ParallelReader> open_without_index(const Input& clip,
                                                     const std::stop_token& stop = {}) {
    learn(clip);
    return std::make_unique<ParallelReader>(
        clip, options,
        ReaderTuning{.frames_in_order = 4,
                     .least_saving = Duration::min(),
                     .bytes_per_decoder = 1,
                     .make_policy = [] { return std::make_unique<ThreeDecoderPolicy>(); }},
        stop);
  }

  std::unique_ptr<ParallelReader> open(const Input& clip) {
    auto reader = open_without_index(clip);
    reader->index();
    return reader;
  }

  void expect_right(const std::optional<Frame>& frame, FrameNumber number) {
    ASSERT_TRUE(frame.has_value()) << number;
    const Frame& read = frame.value_or(Frame{});
    EXPECT_EQ(read.presentation.number, number);
    EXPECT_TRUE(samples_on_host(read, backends_) == in_order_.at(number)) << "frame " << number;
  }

  void expect_list(ParallelReader& reader, const std::vector<FrameNumber>& numbers) {
    std::map<FrameNumber, int> times;
    reader.read_each(numbers, [&](const Frame& frame) {
      expect_right(frame, frame.presentation.number);
      ++times[frame.presentation.number];
    });
    EXPECT_EQ(times.size(), std::set(numbers.begin(), numbers.end()).size());
    for (const FrameNumber number : numbers) {
      EXPECT_EQ(times[number], 1) << number;
    }
  }

  /// A list does not wait for the decoders that are still opening, so this reads it repeatedly.
  void expect_list_until(ParallelReader& reader, const std::vector<FrameNumber>& numbers,
                         const std::function<bool()>& is_done) {
    const auto deadline = Clock::now() + std::chrono::seconds(60);
    do {
      expect_list(reader, numbers);
    } while (!is_done() && !HasFailure() && Clock::now() < deadline);
  }

  /// Reads every `step`th frame by a plan. Returns how many frames were not decoded.
  std::int64_t skipped_in(const Input& clip, FrameNumber step) {
    SCOPED_TRACE(clip.path);
    learn(clip);
    FrameReader reader(clip, options);
    std::vector<FrameNumber> numbers;
    for (FrameNumber n = step - 1, count = reader.index_now(); n < count; n += step) {
      numbers.push_back(n);
    }
    reader.plan_to_read(numbers);
    for (const FrameNumber n : numbers) {
      expect_right(reader.read(n), n);
    }
    const std::int64_t skipped = reader.frames_skipped();
    for (FrameNumber n = 0; n < 5; ++n) {  // against the plan
      expect_right(reader.read(n), n);
    }
    return skipped;
  }

  DecoderOptions options;

 private:
  Backends backends_;
  std::vector<std::vector<std::uint8_t>> in_order_;
};

TEST_P(ParallelReaderTest, HandsARunOverToSeveralDecodersAndTakesItBackAtASeek) {
  const auto reader = open(h264_clip());
  for (const auto& [first, end] : {std::pair(0, 50), {7, 9}, {20, 90}}) {
    for (FrameNumber n = first; n < end; ++n) {
      expect_right(reader->read(n), n);
    }
  }
  EXPECT_FALSE(reader->read(90).has_value());
  EXPECT_GT(reader->most_decoders_used(), 1);
  EXPECT_EQ(reader->parallel_failure(), "");
  EXPECT_EQ(describe(reader->damage()), "");
}

TEST_P(ParallelReaderTest, AStopEndsAListEarly) {
  std::stop_source stop;
  const auto reader = open_without_index(h264_clip(), stop.get_token());
  std::vector<FrameNumber> numbers(90);
  std::iota(numbers.begin(), numbers.end(), 0);
  int used = 0;
  const auto use_and_stop = [&](const Frame& /*frame*/) {
    ++used;
    stop.request_stop();
  };
  EXPECT_THROW(reader->read_each(numbers, use_and_stop), Error);
  EXPECT_LT(used, 10);
}

TEST_P(ParallelReaderTest, SharesAListAmongDecoders) {
  const auto reader = open(h264_clip());
  expect_list_until(*reader, {89, 3, 3, 17, 18, 50, 0, 71, 51},
                    [&] { return reader->most_decoders_used() == 3; });
  expect_list(*reader, {4, 88, 36});
  expect_right(reader->read(37), 37);
  EXPECT_EQ(reader->most_decoders_used(), 3);
  EXPECT_EQ(reader->parallel_failure(), "");
  EXPECT_EQ(describe(reader->damage()), "");
}

TEST_P(ParallelReaderTest, PassesItsDecodersBetweenListsAndRunsThatBeginWithoutAnIndex) {
  const auto clip = make_clip("listed-long.mp4",
                              test_source(176, 144, 280) + "-g 18 -c:v libx264 -preset veryfast");
  for (const bool begins_with_a_list : {true, false}) {
    const auto reader = open_without_index(clip);
    if (begins_with_a_list) {
      expect_list(*reader, {270, 3, 140});
    }
    for (FrameNumber n = 0; n < 280; ++n) {
      expect_right(reader->read(n), n);
      if (n == 100) {
        EXPECT_EQ(reader->decoder().is_nvdec, GetParam());
        expect_list(*reader, {279, 99, 102, 0});
      }
    }
    EXPECT_FALSE(reader->read(280).has_value());
    EXPECT_GT(reader->most_decoders_used(), 1);
    EXPECT_EQ(reader->parallel_failure(), "");
    EXPECT_EQ(describe(reader->damage()), "");
  }
}

TEST_P(ParallelReaderTest, ReadsAListWithoutWaitingForADecoderThatHasNotOpened) {
  learn(h264_clip());
  const SharedIndex index = index_of(h264_clip());
  FrameReader first(h264_clip(), options);
  first.use_index(index);
  const auto reader_for = [&](int decoder, const std::stop_token& stop) {
    if (decoder == 0) {
      return &first;
    }
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds(60),
                                           [] { return false; });
    EXPECT_TRUE(stop.stop_requested());
    return static_cast<FrameReader*>(nullptr);
  };
  const std::vector<FrameNumber> numbers{1, 30, 53};
  std::vector<FrameNumber> delivered;
  EXPECT_EQ(read_in_parallel(group_by_gop(numbers, *index), 3, reader_for,
                             [&](const Frame& frame) {
                               expect_right(frame, frame.presentation.number);
                               delivered.push_back(frame.presentation.number);
                             }),
            "");
  EXPECT_THAT(delivered, testing::ElementsAre(53, 30, 1)) << "the longest GOP first";
}

TEST_P(ParallelReaderTest, GoesOnAloneAndSaysWhyIfOtherDecodersFail) {
  for (const bool reads_a_list : {true, false}) {
    const auto clip = scratch_folder() / "listed-going.mp4";
    std::filesystem::copy_file(h264_clip(), clip);
    const auto reader = open(clip);
    std::filesystem::remove(clip);  // only the first decoder has the file open
    if (reads_a_list) {
      expect_list_until(*reader, {5, 25, 45, 65, 85},
                        [&] { return !reader->parallel_failure().empty(); });
    }
    for (FrameNumber n = 0; !reads_a_list && n < 40; ++n) {
      expect_right(reader->read(n), n);
    }
    EXPECT_THAT(reader->parallel_failure(), testing::HasSubstr("no such file"));
  }
}

TEST_P(ParallelReaderTest, LeavesOutOnlyFramesThatNothingRefersTo) {
  // The GOPs are long, because a seek sends a packet to each of up to 16 decoding threads.
  const std::string x264 = "libx264 -g 45 -bf 3 -x264-params b-adapt=0:scenecut=0";
  const std::string x265 = "libx265 -g 45 -x265-params log-level=error:b-adapt=0:scenecut=0";
  EXPECT_GT(skipped_in(clip_of("listed-h264.mp4", x264), 7), 20);
  EXPECT_GT(skipped_in(clip_of("listed-hevc.mp4", x265), 7), 20);
  EXPECT_GT(skipped_in(clip_of("listed-layers.ts", x265 + ":temporal-layers=1"), 7), 0);
  EXPECT_EQ(skipped_in(clip_of("listed-p.mp4", "libx264 -bf 0"), 7), 0);
}

/// Only software conceals damage in the same way each time.
class SoftwareParallelReaderTest : public ParallelReaderTest {
 protected:
  void SetUp() override { ffmpeg::capture_log(); }
};

TEST_F(SoftwareParallelReaderTest, LeavingOutFramesChangesNoPictureOfADamagedFile) {
  for (const FrameNumber step : {3, 5, 7}) {
    EXPECT_GT(skipped_in(with_garbage(h264_clip()), step), 0);
  }
}

INSTANTIATE_TEST_SUITE_P(With, ParallelReaderTest, testing::Bool(),
                         [](const auto& each) { return each.param ? "nvdec" : "software"; });

}  // namespace
}  // namespace blitlens::test
