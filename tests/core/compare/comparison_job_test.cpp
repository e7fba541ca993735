#include "core/compare/comparison_job.hpp"

#include <cmath>
#include <regex>

#include <gmock/gmock.h>

#include "tests/core/process/each_backend.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using JobStage = ComparisonResult::Stage;

/// The job's result once it has ended, with the pairs in order.
ComparisonResult final_result(ComparisonJob& job) {
  EXPECT_TRUE(job.wait(std::chrono::minutes(3)));
  ComparisonResult result = job.update();
  std::ranges::sort(result.frames, {}, [](const FrameQuality& frame) { return frame.a.number; });
  return result;
}

ComparisonResult finished_comparison(const ComparisonRequest& request) {
  ComparisonJob job(request);
  ComparisonResult result = final_result(job);
  EXPECT_EQ(result.failure, "");
  EXPECT_EQ(std::ssize(result.frames), result.total());
  return result;
}

ComparisonRequest on_the_cpu(const Input& a, const Input& b) {
  return {.a = a, .b = b, .decoder = DecoderChoice::software, .backend = &cpu_backend};
}

/// Two encodes of one picture sequence, and what FFmpeg's filters print about them.
struct JudgedEncodes {
  /// B lacks the first `trimmed` frames.
  JudgedEncodes(const std::string& name, const std::string& source, const std::string& encoder,
                int trimmed = 0, const std::string& filters_of_b = "")
      : a(scratch_folder() / (name + "-a.mkv")),
        b(make_clip(name + "-b.mkv",
                    fmt::format("{0} {1} -threads 1 -crf 12 -g 12 {2} {1} -threads 1 -crf 36 -g 10 "
                                "-vf trim=start_frame={3},setpts=PTS-STARTPTS{4}",
                                source, encoder, quoted(a), trimmed, filters_of_b))) {
    // The x86 assembly of `ssim` is wrong at some widths.
    log = run(fmt::format("ffmpeg -cpuflags 0 -i {} -i {} -filter_complex '[0]trim=start_frame={},"
                          "settb=1,setpts=N[a];[1]settb=1,setpts=N,split[b][c];[a][b]psnr[p];"
                          "[p][c]ssim,metadata=print' -f null -",
                          quoted(a), quoted(b), trimmed))
              .err;
  }

  /// The numbers that follow each match of `pattern`.
  std::vector<double> figures(const std::string& pattern) const {
    const std::regex expression(pattern + "([0-9.]+)", std::regex::icase);
    std::vector<double> values;
    for (std::sregex_iterator match(log.begin(), log.end(), expression), end; match != end;
         ++match) {
      values.push_back(std::stod((*match)[1]));
    }
    return values;
  }

  void expect_in(const ComparisonResult& result) const {
    constexpr double decibels = 0.002;
    constexpr double of_ssim = 0.0001;
    const auto expect_overall = [&](const std::string& psnr_name, const std::string& ssim_name,
                                    const Quality& quality) {
      EXPECT_NEAR(quality.psnr, figures("] PSNR.* " + psnr_name + ":").at(0), decibels)
          << psnr_name;
      EXPECT_NEAR(quality.ssim, figures("] SSIM.* " + ssim_name + ":").at(0), of_ssim) << ssim_name;
    };
    ASSERT_EQ(result.planes.size(), 3);
    for (std::size_t plane = 0; plane < 3; ++plane) {
      const std::string letter = result.planes.substr(plane, 1);
      expect_overall(letter, letter, result.overall_planes.at(plane));
    }
    expect_overall("average", "All", result.overall);

    const std::vector<double> psnr = figures("psnr_avg=");
    const std::vector<double> ssim = figures("ssim.All=");
    ASSERT_EQ(result.frames.size(), psnr.size());
    for (std::size_t i = 0; i < psnr.size(); ++i) {
      EXPECT_NEAR(result.frames[i].average.psnr, psnr[i], decibels) << i;
      EXPECT_NEAR(result.frames[i].average.ssim, ssim.at(i), of_ssim) << i;
    }
    EXPECT_THAT(result.worst_frames(1),
                testing::ElementsAre(
                    result.frames.at(std::ranges::min_element(psnr) - psnr.begin()).a.number));
    EXPECT_THAT(result.conversions, testing::IsEmpty());
    EXPECT_THAT(result.warnings, testing::IsEmpty());
  }

  std::filesystem::path a;
  std::filesystem::path b;
  std::string log;
};

constexpr int trimmed_frames = 7;

/// Large enough for NVDEC, and long enough for several workers.
const JudgedEncodes& trimmed_encodes() {
  static const JudgedEncodes encodes("trimmed", test_source(176, 144, 60),
                                     "-c:v libx264 -preset veryfast", trimmed_frames);
  return encodes;
}

using ComparingFiles = OnEachBackend;

TEST_P(ComparingFiles, TheFiguresAreFfmpegs) {
  const auto vp9_in = [](const char* format) {
    return fmt::format("-c:v libvpx-vp9 -deadline realtime -b:v 0 -pix_fmt {}", format);
  };
  static const std::array cases{
      JudgedEncodes("odd", test_source(71, 43, 4), vp9_in("yuv420p")),
      JudgedEncodes("deep", test_source(64, 48, 4), "-c:v libx264 -pix_fmt yuv420p10le"),
      JudgedEncodes("444", test_source(65, 49, 4), "-c:v libx264 -pix_fmt yuv444p"),
      JudgedEncodes("rgb", test_source(64, 48, 4), "-c:v libx264rgb"),
      JudgedEncodes("png", test_source(64, 48, 4), "-c:v png -pix_fmt rgb24", 0, ",noise=alls=9")};
  for (const JudgedEncodes& encodes : cases) {
    SCOPED_TRACE(encodes.a);
    const ComparisonResult result = finished_comparison({.a = encodes.a,
                                                         .b = encodes.b,
                                                         .offset = 0,
                                                         .decoder = DecoderChoice::software,
                                                         .backend = GetParam().backend});
    EXPECT_EQ(result.backend, GetParam().backend->id);
    encodes.expect_in(result);
  }
}

TEST_P(ComparingFiles, FromNvdecAndBesideIt) {
  nvdec_or_skip(processor().backends());
  if (IsSkipped() || HasFailure()) {
    return;
  }
  const JudgedEncodes& encodes = trimmed_encodes();
  const ComparisonResult mixed = finished_comparison(
      {.a = encodes.a, .b = encodes.b, .backend = GetParam().backend, .workers = {2, 1}});
  EXPECT_EQ(mixed.decoders, "NVDEC and software");
  encodes.expect_in(mixed);

  static const JudgedEncodes deep("hevc", test_source(176, 144, 6),
                                  "-c:v libx265 -pix_fmt yuv420p10le");
  deep.expect_in(finished_comparison(
      {.a = deep.a, .b = deep.b, .decoder = DecoderChoice::nvdec, .backend = GetParam().backend}));

  // One frame is on the device and has to be scaled, and the other is on the host.
  const auto large = make_clip("larger.mkv", test_source(352, 288, 6) + "-c:v ffv1");
  const ComparisonRequest request{.a = large, .b = deep.b, .backend = GetParam().backend};
  const ComparisonResult scaled = finished_comparison(request);
  EXPECT_THAT(scaled.decoders, HasSubstr("B: NVDEC"));
  EXPECT_NEAR(scaled.overall.psnr, finished_comparison(on_the_cpu(large, deep.b)).overall.psnr,
              0.01);
}

INSTANTIATE_TEST_SUITE_P(On, ComparingFiles, backends_without_gl(), backend_name);

TEST(ComparisonJobs, SeveralWorkersFindTheOffsetAndStartAgainWhenItIsChanged) {
  const JudgedEncodes& encodes = trimmed_encodes();
  ComparisonRequest request = on_the_cpu(encodes.a, encodes.b);
  request.workers.software = 3;
  ComparisonJob job(request);
  const ComparisonResult found = final_result(job);
  EXPECT_EQ(found.offset, (OffsetEstimate{-trimmed_frames, OffsetEstimate::Basis::found}));
  encodes.expect_in(found);
  const FrameQuality& first = found.frames.at(0);
  EXPECT_EQ(std::pair(first.a.number, first.b.number), std::pair(7L, 0L));
  EXPECT_EQ(first.b.picture_type, 'I');
  EXPECT_GT(first.b.bytes, 3 * found.frames.at(1).b.bytes);

  job.set_offset(60);
  EXPECT_THAT(final_result(job).failure, HasSubstr("no frame of A has a partner"));
  job.set_offset(3);
  job.set_offset(50);
  const ComparisonResult nudged = final_result(job);
  EXPECT_EQ(nudged.offset, OffsetEstimate{50});
  EXPECT_EQ(nudged.frames.size(), 3);
  job.set_offset(std::nullopt);
  encodes.expect_in(final_result(job));
}

TEST(ComparisonJobs, AGentleOrPausedJobLosesNoFrameAndCanBeCancelled) {
  const JudgedEncodes& encodes = trimmed_encodes();
  ComparisonRequest request = on_the_cpu(encodes.a, encodes.b);
  request.offset = 100;
  request.workers.software = 3;
  ComparisonJob job(request);
  const auto restart_paused = [&] {
    job.set_pace(ComparisonJob::Pace::paused);
    job.set_offset(-trimmed_frames);
    while (job.update().stage < JobStage::measuring) {
      job.wait(std::chrono::milliseconds(5));
    }
    EXPECT_FALSE(job.wait(std::chrono::milliseconds(100)));
    EXPECT_THAT(job.update().frames, testing::IsEmpty());
  };
  restart_paused();
  job.set_pace(ComparisonJob::Pace::gentle);
  encodes.expect_in(final_result(job));
  restart_paused();  // the destructor must not wait for the pause to end
}

TEST(ComparisonJobs, DifferentRatesAndAStill) {
  const std::filesystem::path source = trimmed_encodes().a;
  const auto halved = scratch_folder() / "halved.mkv";
  const auto still = make_clip(
      "frame-20.y4m",
      fmt::format("-i {} -vf trim=start_frame=4,setpts=PTS-STARTPTS,fps=12.5 -c:v ffv1 {} "
                  "-vf trim=start_frame=20 -frames:v 1",
                  quoted(source), quoted(halved)));
  const ComparisonResult by_time = finished_comparison(on_the_cpu(halved, source));
  EXPECT_EQ(by_time.pairing.rule(), Pairing::Rule::by_time);
  EXPECT_EQ(by_time.pairing.offset(), 4);
  EXPECT_EQ(by_time.frames.size(), 28);
  EXPECT_TRUE(std::isinf(by_time.overall.psnr));

  EXPECT_EQ(finished_comparison(on_the_cpu(still, source)).pairing.offset(), 20);
  const ComparisonResult against_still = finished_comparison(on_the_cpu(source, still));
  ASSERT_EQ(against_still.frames.size(), 60);
  EXPECT_EQ(against_still.worst_frames(60).back(), 20);
  EXPECT_TRUE(std::isinf(against_still.frames[20].average.psnr));
}

TEST(ComparisonJobs, ASizeThatChangesIsConvertedOnlyFromThere) {
  const auto resizing = resizing_clip();
  const auto steady = scratch_folder() / "steady.h264";
  run("cat a.h264 a.h264 > steady.h264");
  ComparisonRequest request = on_the_cpu(steady, resizing);
  request.offset = 0;
  const ComparisonResult result = finished_comparison(request);
  ASSERT_EQ(result.frames.size(), 40);
  EXPECT_TRUE(std::isinf(result.frames[19].average.psnr));
  EXPECT_NEAR(result.frames[20].average.psnr, 30, 5);
  EXPECT_THAT(result.conversions, Contains(HasSubstr("B is scaled from 176x144 to 320x240")));
}

TEST(ComparisonJobs, AnErrorInAnyWorkersRangeEndsTheJob) {
  const std::string image = "P5 8 8 255\n" + std::string(64, 'x');
  for (int number = 0; number < 12; ++number) {
    write_file(fmt::format("whole/{}.pgm", number), image);
    write_file(fmt::format("spoilt/{}.pgm", number), number == 10 ? "P5 8" : image);
  }
  ComparisonRequest request = on_the_cpu(scratch_folder() / "whole", scratch_folder() / "spoilt");
  request.offset = 0;
  request.workers.software = 2;
  ComparisonJob job(request);
  const ComparisonResult result = final_result(job);
  EXPECT_EQ(result.stage, JobStage::failed);
  EXPECT_THAT(result.failure, HasSubstr("10.pgm"));
}

TEST(ComparisonJobs, ALostFrameIsMarkedAndShiftsNoOther) {
  const auto damaged = damaged_clip(4);
  const ComparisonResult result =
      finished_comparison(on_the_cpu(scratch_folder() / "keyframes.mp4", damaged));
  ASSERT_EQ(result.frames.size(), 100);
  for (const FrameQuality& frame : result.frames) {
    EXPECT_EQ(frame.b.integrity != Integrity::intact, frame.a.number == 10) << frame.a.number;
    EXPECT_EQ(std::isfinite(frame.average.psnr), frame.a.number == 10) << frame.a.number;
  }
  EXPECT_THAT(result.warnings, Contains(HasSubstr("damaged-4.mp4: it is damaged near frame 10")));
}

}  // namespace
}  // namespace blitlens::test
