#include "core/compare/offset_finder.hpp"

#include <cmath>

#include <gmock/gmock.h>
#include <opencv2/core.hpp>

namespace blitlens::test {
namespace {

/// A video as the number of the scene's moment that each frame shows.
struct Footage {
  FrameNumber count = 0;
  std::function<FrameNumber(FrameNumber)> moment;
  Ratio rate{25, 1};
  double noise = 0;
  bool has_logo = false;
  double motion = 0.05;  ///< of a pattern that is new at each moment
  double drift = 0;      ///< of a pattern that comes and goes slowly

  LumaThumbnail thumbnail(FrameNumber number) const {
    LumaThumbnail result;
    cv::Mat means(static_cast<int>(result.means.size()), 1, CV_32F, result.means.data());
    cv::Mat layer(means.size(), CV_32F);
    const auto add = [&](std::int64_t seed, double amplitude) {
      cv::RNG(static_cast<std::uint64_t>(seed + 1000) * 0x9e3779b97f4a7c15U)
          .fill(layer, cv::RNG::UNIFORM, 0, amplitude);
      means += layer;
    };
    add(-1, 0.6);  // the background, which is far stronger than what moves
    add(moment(number), motion);
    add(-2, drift * (1 + std::sin(static_cast<double>(moment(number)) / 8)));
    add((100000 * count) + number, noise);
    if (has_logo) {
      means = (means * 0.8) + 0.1;
      means.rowRange(0, 40) = 1;
    }
    return result;
  }
};

Footage footage_from(FrameNumber start, FrameNumber count) {
  return {count, [=](FrameNumber number) { return start + number; }};
}

struct OffsetSearch {
  OffsetSearch(const Footage& a, const Footage& b, Size size = {3840, 2160}) {
    const auto timing_of = [](const Footage& video) {
      return VideoTiming{video.rate, true, std::make_shared<FrameIndex>(video.count, video.rate)};
    };
    const auto extend = [&](const Footage& video, ThumbnailRun& run, FrameNumber end) {
      EXPECT_LE(end, video.count);
      for (; run.end() < end; ++frames_read) {
        run.thumbnails.push_back(video.thumbnail(run.end()));
      }
    };
    const OffsetEstimate estimate = find_offset(
        Pairing(timing_of(a), timing_of(b), 0), size,
        [&](ThumbnailRun& run_a, FrameNumber end_a, ThumbnailRun& run_b, FrameNumber end_b) {
          extend(a, run_a, end_a);
          extend(b, run_b, end_b);
        });
    if (estimate.basis == OffsetEstimate::Basis::found) {
      offset = estimate.frames;
    } else {
      EXPECT_EQ(estimate.frames, 0);
    }
  }

  std::optional<FrameNumber> offset;
  int frames_read = 0;
};

TEST(FindingTheOffset, InEitherDirectionThroughNoiseAndALogo) {
  for (const FrameNumber offset : {0, 1, -2, 45, -60}) {
    Footage encode = footage_from(100 - offset, 90);
    encode.noise = 0.05;
    encode.has_logo = true;
    EXPECT_EQ(OffsetSearch(footage_from(100, 100), encode).offset, offset);
  }
  EXPECT_EQ(OffsetSearch(footage_from(0, 3), footage_from(0, 3)).offset, 0);
  EXPECT_EQ(OffsetSearch(footage_from(17, 1), footage_from(0, 40)).offset, 17);
}

TEST(FindingTheOffset, AClearMatchOfLargeFramesNeedsFewOfThem) {
  const OffsetSearch search(footage_from(0, 3000), footage_from(5, 3000));
  EXPECT_EQ(search.offset, -5);
  EXPECT_EQ(search.frames_read, 64);
}

TEST(FindingTheOffset, ALongMissingBeginningIsFoundFromTheEnds) {
  EXPECT_EQ(OffsetSearch(footage_from(0, 5000), footage_from(4980, 18)).offset, -4980);
}

TEST(FindingTheOffset, AStillBeginningIsLookedPast) {
  const auto after_a_title = [](FrameNumber length) {
    return Footage{110,
                   [=](FrameNumber number) { return std::max<FrameNumber>(number - length, 0); }};
  };
  EXPECT_EQ(OffsetSearch(after_a_title(80), after_a_title(87)).offset, 7);
}

TEST(FindingTheOffset, StillLoopingOrUnrelatedPicturesAreUncertain) {
  Footage still{40, [](FrameNumber) { return 0; }};
  EXPECT_EQ(OffsetSearch(still, still).offset, std::nullopt);
  still.noise = 0.05;
  EXPECT_EQ(OffsetSearch(still, {38, still.moment, still.rate, still.noise}).offset, std::nullopt);
  EXPECT_EQ(OffsetSearch(footage_from(0, 40), footage_from(500, 40)).offset, std::nullopt);
  EXPECT_EQ(OffsetSearch(footage_from(99, 1), footage_from(0, 40)).offset, std::nullopt);

  const auto loop = [](FrameNumber start, FrameNumber count) {
    return Footage{count, [=](FrameNumber number) { return (start + number) % 10; }};
  };
  EXPECT_EQ(OffsetSearch(loop(0, 60), loop(3, 60)).offset, std::nullopt);
  // A loop is settled if the videos begin or end together.
  EXPECT_EQ(OffsetSearch(loop(0, 60), loop(0, 55)).offset, 0);
  EXPECT_EQ(OffsetSearch(loop(0, 60), loop(3, 57)).offset, -3);
}

TEST(FindingTheOffset, InNoisySlowMotionIsRightOrUncertain) {
  const auto offset_found = [](FrameNumber start, FrameNumber count, double noise) {
    Footage master = footage_from(0, 60);
    Footage encode = footage_from(start, count);
    master.drift = encode.drift = 1;
    master.motion = encode.motion = 0;
    encode.noise = noise;
    return OffsetSearch(master, encode).offset;
  };
  // The pictures count for more than the lengths, which suggest 0 and -2.
  EXPECT_EQ(offset_found(1, 58, 0.08), -1);
  EXPECT_EQ(offset_found(1, 60, 0.08), -1);
  EXPECT_EQ(offset_found(2, 50, 0.2), std::nullopt);
  EXPECT_EQ(offset_found(0, 60, 0.2), 0);
}

TEST(FindingTheOffset, AcrossDifferentRates) {
  const Footage fast{80, [](FrameNumber number) { return number; }, {50, 1}};
  const auto halved = [](FrameNumber start) {
    return Footage{30, [=](FrameNumber number) { return start + (2 * number); }};
  };
  for (const FrameNumber start : {0, 4, 7}) {
    EXPECT_EQ(OffsetSearch(fast, halved(start)).offset, -start);
    EXPECT_EQ(OffsetSearch(halved(start), fast).offset, start);
  }
  const Footage doubled{80, [](FrameNumber number) { return number / 2; }, {50, 1}};
  EXPECT_EQ(OffsetSearch(footage_from(0, 40), doubled).offset, 0);
  EXPECT_EQ(OffsetSearch(doubled, footage_from(0, 40)).offset, 0);
}

}  // namespace
}  // namespace blitlens::test
