// Tests which frames are paired, and how they are shared out among workers.
#include "core/compare/pairing.hpp"

#include <functional>

#include <gmock/gmock.h>

#include "core/compare/frame_shares.hpp"
#include "core/compare/worker_plan.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using PairingRule = Pairing::Rule;

/// A video whose frames start at `seconds(number)`, rounded to milliseconds as in Matroska.
VideoTiming timed_video(FrameNumber count, Ratio rate, FrameNumber gop,
                        const std::function<double(double)>& seconds) {
  const auto time_of = [&](FrameNumber number) {
    return std::chrono::round<std::chrono::milliseconds>(
        std::chrono::duration<double>(seconds(static_cast<double>(number))));
  };
  const auto index = std::make_shared<FrameIndex>();
  for (FrameNumber number = 0; number < count; ++number) {
    const PacketMark key{.ordinal = number};
    index->append(number, time_of(number), time_of(number + 1) - time_of(number),
                  number % gop == 0 ? &key : nullptr);
  }
  return {rate, true, index};
}

VideoTiming steady_video(FrameNumber count, Ratio rate, FrameNumber gop = 1) {
  return timed_video(count, rate, gop, [=](double number) { return number / rate.value(); });
}

std::vector<FrameNumber> first_partners(const Pairing& pairing, FrameNumber count) {
  std::vector<FrameNumber> partners;
  partners.reserve(count);
  for (FrameNumber number = 0; number < count; ++number) {
    partners.push_back(pairing.partner_of(number).value_or(-1));
  }
  return partners;
}

TEST(FramePairing, AnOffsetLeavesFramesWithoutAPartner) {
  const Pairing early(steady_video(10, {25, 1}), steady_video(5, {25, 1}), -2);
  EXPECT_THAT(first_partners(early, 8), ElementsAre(-1, -1, 0, 1, 2, 3, 4, -1));
  EXPECT_EQ(describe(early.unpaired_in_a()), "frames 0 to 1 and 7 to 9");
  EXPECT_EQ(describe(early.unpaired_in_b()), "");
  EXPECT_EQ(early.describe_rule(), "");

  const Pairing late(steady_video(10, {25, 1}), steady_video(5, {25, 1}), 1);
  EXPECT_EQ(late.paired(), (FrameRange{0, 3}));
  EXPECT_EQ(describe(late.unpaired_in_b()), "frame 0");

  const Pairing apart(steady_video(10, {25, 1}), steady_video(5, {30, 1}), 2'000'000'000);
  EXPECT_EQ(apart.paired(), std::nullopt);
  EXPECT_EQ(describe(apart.unpaired_in_a()), "frames 0 to 9");
}

TEST(FramePairing, TheSameFramesPairByNumberWhateverTheirTimestamps) {
  const VideoTiming exact{
      {30000, 1001}, true, std::make_shared<FrameIndex>(20000, Ratio{30000, 1001})};
  EXPECT_EQ(Pairing(exact, steady_video(19000, {2997, 100}), -7).rule(), PairingRule::by_number);

  const auto uneven = [](double number) { return number * (number + 20) / 2000; };
  const VideoTiming trimmed =
      timed_video(90, {17, 1}, 1, [&](double number) { return uneven(number + 10) - uneven(10); });
  EXPECT_EQ(Pairing(timed_video(100, {60, 1}, 1, uneven), trimmed, -10).rule(),
            PairingRule::by_number);

  const Pairing retimed(steady_video(50, {24, 1}), steady_video(50, {25, 1}), 0);
  EXPECT_EQ(retimed.partner_of(49), 49);
  EXPECT_THAT(retimed.describe_rule(), HasSubstr("by number, although A has 24"));

  VideoTiming raw = steady_video(100, {25, 1});
  raw.has_own_rate = false;
  EXPECT_EQ(Pairing(raw, steady_video(60, {60, 1}), 0).partner_of(59), 59);
}

TEST(FramePairing, ANearRateIsAChangeOfSpeedUnlessItKeepsTheDuration) {
  const VideoTiming film = steady_video(3000, {24000, 1001});
  EXPECT_EQ(Pairing(film, steady_video(2990, {24, 1}), -10).partner_of(2999), 2989);
  EXPECT_EQ(Pairing(film, steady_video(2980, {25, 1}), 0).partner_of(2979), 2979);
  EXPECT_EQ(Pairing(film, steady_video(3003, {24, 1}), 0).partner_of(2999), 3002);
  EXPECT_EQ(Pairing(film, steady_video(1000, {25, 1}), 0).rule(), PairingRule::by_time);
}

TEST(FramePairing, DifferentRatesPairByTime) {
  const Pairing slower(steady_video(60, {60, 1}), steady_video(30, {30, 1}), -2);
  EXPECT_THAT(first_partners(slower, 7), ElementsAre(-1, -1, 0, 0, 1, 1, 2));
  EXPECT_THAT(slower.describe_rule(), HasSubstr("by time, since A has 60 frames a second"));

  // FFmpeg's fps filter first shows frame n of 24 as frame round(2.5 n) of 60.
  const Pairing faster(steady_video(24, {24, 1}), steady_video(60, {60, 1}), 0);
  EXPECT_THAT(first_partners(faster, 5), ElementsAre(0, 3, 5, 8, 10));
  EXPECT_THAT(faster.unpaired_in_b(), testing::IsEmpty());

  const VideoTiming lacks_frame_3 = timed_video(
      9, {25, 1}, 1, [](double number) { return (number + (number > 2 ? 1 : 0)) / 25; });
  EXPECT_THAT(first_partners(Pairing(steady_video(10, {25, 1}), lacks_frame_3, 0), 6),
              ElementsAre(0, 1, 2, 2, 3, 4));

  const Pairing unindexed({{30, 1}}, {{60, 1}}, 1);
  EXPECT_EQ(unindexed.partner_of(1000), 2001);
}

TEST(FramePairing, AStillGoesWithEveryFrameOrWithOne) {
  const VideoTiming still = steady_video(1, {25, 1});
  EXPECT_THAT(first_partners(Pairing(steady_video(3, {30, 1}), still, 5), 4),
              ElementsAre(0, 0, 0, -1));
  EXPECT_THAT(first_partners(Pairing(still, steady_video(9, {30, 1}), 5), 2), ElementsAre(5, -1));
}

/// Lets workers take frames at their real speeds, and counts the frames that they have to decode.
struct SharedWork {
  SharedWork(const Pairing& pairing, FrameNumber gop, const std::vector<double>& real_speeds) {
    FrameShares shares(pairing, std::vector(real_speeds.size(), 1.0));
    std::vector<double> busy_until(real_speeds.size());
    std::vector<FrameNumber> next(real_speeds.size(), -1);
    constexpr double for_ever = 1e18;
    for (auto first = busy_until.begin(); *first < for_ever;
         first = std::ranges::min_element(busy_until)) {
      const auto worker = static_cast<std::size_t>(first - busy_until.begin());
      const std::optional<FrameNumber> number = shares.next_for(worker);
      if (!number) {
        time = std::max(time, std::exchange(*first, for_ever));
        continue;
      }
      const FrameNumber frames = *number == next[worker] ? 1 : 1 + (*number % gop);
      decoded += frames;
      *first += static_cast<double>(frames) / real_speeds[worker];
      next[worker] = *number + 1;
      taken.push_back(*number);
    }
    std::ranges::sort(taken);
  }

  std::vector<FrameNumber> taken;
  FrameNumber decoded = 0;
  double time = 0;
};

TEST(SharingFrames, EachFrameIsTakenOnceAndFewAreDecodedTwice) {
  const std::vector<double> speeds{1, 1, 0.9, 1.1, 1, 0.3};
  for (const auto& [gop, allowance] : {std::pair(1, 1.03), {18, 1.08}, {60, 1.15}, {250, 1.35}}) {
    const VideoTiming video = steady_video(3000, {60, 1}, gop);
    const SharedWork work(Pairing(video, video, 0), gop, speeds);
    ASSERT_EQ(work.taken.size(), 3000) << gop;
    EXPECT_EQ(std::ranges::adjacent_find(work.taken), work.taken.end()) << gop;
    EXPECT_LT(work.decoded, 3000 * allowance) << gop;
    EXPECT_LT(work.time, 3000 / 5.3 * allowance) << gop;
  }
  const VideoTiming one_gop = steady_video(500, {60, 1}, 500);
  EXPECT_EQ(SharedWork(Pairing(one_gop, one_gop, 0), 500, {1, 1, 1}).decoded, 500);
}

TEST(SharingFrames, WhatAWorkerGivesBackGoesToAnother) {
  const VideoTiming video = steady_video(8, {25, 1}, 4);
  FrameShares shares(Pairing(video, video, 0), std::vector{1.0, 1.0});
  EXPECT_EQ(shares.next_for(1), 4);
  EXPECT_EQ(shares.next_for(1), 5);
  shares.give_back(1, std::vector<FrameNumber>{5});
  std::vector<FrameNumber> taken;
  while (const std::optional<FrameNumber> number = shares.next_for(0)) {
    taken.push_back(*number);
  }
  EXPECT_THAT(taken, ElementsAre(0, 1, 2, 3, 5, 6, 7));
}

TEST(SharingFrames, TheWorkersFitTheMachineAndTheWork) {
  const WorkerLimits large{2, 7, 16, 3000.0 * 3840 * 2160};
  EXPECT_EQ(plan_workers({}, large), (WorkerPlan{5, 1}));
  EXPECT_EQ(plan_workers({.decoder = DecoderChoice::nvdec}, large), (WorkerPlan{5, 0}));
  EXPECT_EQ(plan_workers({.is_background = true}, large), (WorkerPlan{2, 0}));
  EXPECT_EQ(plan_workers({.workers = {3, 2}}, large), (WorkerPlan{3, 2}));
  EXPECT_EQ(plan_workers({}, {2, 7, 16, 1e6}), (WorkerPlan{1, 0}));
  EXPECT_EQ(plan_workers({}, {2, 1, 4, large.pixels}), (WorkerPlan{1, 0}));
  EXPECT_EQ(plan_workers({.workers = {3, 0}}, {0, 0, 16, large.pixels}), (WorkerPlan{0, 1}));
}

}  // namespace
}  // namespace blitlens::test
