#include "tests/support/conformance.hpp"
#include "tests/support/faulty_strategy.hpp"
#include "tests/support/playback_test.hpp"

namespace blitlens::test {
namespace {

/// What the paths of `batching_strategy` were asked to do: [ and ] for a batch's life, s for start
/// and f for finish.
std::string& batch_calls() {
  static std::string calls;
  return calls;
}

/// Like cpu-upload, but it accepts batches. It fails on a frame with a negative time.
const Strategy& batching_strategy() {
  struct LoggedBatch final : Batch {
    LoggedBatch() { batch_calls() += '['; }
    ~LoggedBatch() override { batch_calls() += ']'; }
  };
  struct BatchingPath final : ForwardingPath {
    using ForwardingPath::ForwardingPath;

    bool maps_batches() const override { return true; }
    std::unique_ptr<Batch> begin_batch(std::span<TransferPath* const> /*paths*/) override {
      return std::make_unique<LoggedBatch>();
    }
    const DeviceFence* start(const Frame& frame, const Work& work, Recorder& recorder) override {
      batch_calls() += 's';
      const bool fails = frame.presentation.time < Duration::zero();
      return ForwardingPath::start(fails ? out_of_memory(frame) : frame, work, recorder);
    }
    void finish(Recorder& recorder) override {
      batch_calls() += 'f';
      ForwardingPath::finish(recorder);
    }
  };

  static const Strategy strategy = [] {
    Strategy batching = faulty_strategy<no_fault>();
    batching.id = "batching";
    batching.open_path = [](Backends& backends,
                            const gl::Texture& texture) -> std::unique_ptr<TransferPath> {
      return std::make_unique<BatchingPath>(
          find_strategy("cpu-upload")->open_path(backends, texture));
    };
    return batching;
  }();
  return strategy;
}

/// Consecutive frames after `last`.
std::vector<Frame> frames_after(Frame last, std::size_t count) {
  std::vector<Frame> frames;
  while (frames.size() < count) {
    last = following(last);
    frames.push_back(last);
  }
  return frames;
}

/// Offers all the frames as one batch, and returns how many the pipeline took.
std::size_t submit_together(Pipeline& pipeline, std::span<const Frame> frames,
                            const std::function<void()>& on_published = {}) {
  std::size_t taken = 1;
  pipeline.submit_batch(frames[0], {[&] { return taken < frames.size(); },
                                    [&] { return frames[taken++]; }, on_published});
  return taken;
}

class Batches : public testing::TestWithParam<std::string_view> {
 protected:
  void SetUp() override { skip_if_refused(GetParam(), pipeline_.prober().refusal_of(strategy())); }

  static const Strategy& strategy() {
    return GetParam() == "batching" ? batching_strategy() : *find_strategy(GetParam());
  }

  Pipeline& pipeline() { return pipeline_; }
  const std::vector<FrameTimings>& timings() const { return timings_; }

 private:
  std::vector<FrameTimings> timings_;
  Pipeline pipeline_{{}, Recorder([this](const FrameTimings& each) { timings_.push_back(each); })};
};

TEST_P(Batches, GiveThePixelsAndStagesOfSingleFrames) {
  const Settings settings{&strategy(), {Filter::parse("difference"), Filter::parse("box:size=5")}};
  const Frame first = next_frame({nv12, {130, 67}});
  const std::vector<Frame> frames = frames_after(first, 14);
  std::vector<Image> expected;
  pipeline().configure(settings);
  pipeline().render(first);
  for (const Frame& frame : frames) {
    pipeline().render(frame);
    expected.push_back(pipeline().read_back());
  }

  pipeline().render(first);
  std::size_t shown = 0;
  const auto check = [&] {
    pipeline().swapchain().show([&](const Swapchain::Shown& showing) {
      EXPECT_EQ(showing.metadata.presentation.number, frames.at(shown).presentation.number);
      EXPECT_TRUE(is_within(0, showing.texture.read(), expected.at(shown))) << shown;
      ++shown;
    });
  };
  for (const std::size_t offered : {9, 4, 1, 2, 3}) {
    EXPECT_EQ(submit_together(pipeline(), std::span(frames).subspan(shown, offered), check),
              std::min(offered, Swapchain::longest_batch));
  }
  EXPECT_EQ(shown, frames.size());

  pipeline().finish();
  ASSERT_EQ(timings().size(), 2 * (frames.size() + 1));
  for (const FrameTimings& batched : std::span(timings()).last(frames.size())) {
    EXPECT_TRUE(std::ranges::equal(batched.stages, timings()[1].stages, {}, &StageTiming::stage,
                                   &StageTiming::stage))
        << batched.frame;
  }
}

TEST_P(Batches, FollowAChangeOfSize) {
  pipeline().configure({&strategy()});
  pipeline().render(next_frame({nv12, {64, 48}}));
  const std::array frames{next_frame({nv12, {64, 48}}), next_frame({nv12, {90, 33}})};
  EXPECT_EQ(submit_together(pipeline(), frames), 2);
  EXPECT_TRUE(is_within(1, pipeline().read_back(), reference::convert(frames[1])));
}

INSTANTIATE_TEST_SUITE_P(Each, Batches, testing::Values("batching", "cuda-texture"),
                         [](const auto& named) {
                           return named.index == 0 ? "mock" : "cuda_texture";
                         });

TEST(Batch, StartsEveryFrameBeforeFinishingAnyAndSurvivesAFailure) {
  Pipeline pipeline;
  pipeline.configure({&batching_strategy()});
  const Frame first = next_frame({nv12, {64, 48}});
  pipeline.render(first);
  std::vector<Frame> frames = frames_after(first, 4);

  frames[2].presentation.time = Duration(-1);
  batch_calls().clear();
  EXPECT_THROW(submit_together(pipeline, frames), Error);
  EXPECT_EQ(batch_calls(), "[sss]");
  EXPECT_EQ(pipeline.lost_frame(), frames[0].presentation.number);
  EXPECT_TRUE(is_within(1, pipeline.read_back(), reference::convert(first)));

  frames[2].presentation.time = {};
  pipeline.render(first);
  batch_calls().clear();
  submit_together(pipeline, frames);
  EXPECT_EQ(batch_calls(), "[ssssffff]");
  EXPECT_TRUE(is_within(1, pipeline.read_back(), reference::convert(frames.back())));
}

TEST(Batch, IsRefusedWhereFramesMustNotShareAMapping) {
  const Frame frame = next_frame({nv12, {64, 48}});
  for (const Settings& settings :
       {Settings{find_strategy("cpu-upload")}, Settings{&batching_strategy(), {}, false},
        Settings{.strategy = &batching_strategy(),
                 .filters = {Filter::parse("invert")},
                 .inspection = {.keeps_original = true}}}) {
    Pipeline pipeline;
    pipeline.configure(settings);
    pipeline.render(frame);
    EXPECT_EQ(submit_together(pipeline, frames_after(frame, 2)), 1);
  }
}

using BatchedPlayback = PlaybackTest;

TEST_F(BatchedPlayback, BatchesOnlyAboveRealTime) {
  playback.configure({&batching_strategy()});
  playback.open({counting_clip()});
  batch_calls().clear();
  run_until([&] { return shown.size() > 5; });
  EXPECT_EQ(batch_calls().find('['), std::string::npos);

  playback.set_speed(Pace::unpaced);
  run_until([&] {
    EXPECT_EQ(frame_number_from_level(level), shown.back());
    return batch_calls().find("[ss") != std::string::npos;
  });
  playback.set_playing(false);
  EXPECT_EQ(settled(), playback.position());
}

}  // namespace
}  // namespace blitlens::test
