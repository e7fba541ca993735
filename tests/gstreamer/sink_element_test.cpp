// Tests blitlenssink, by what appears on the X display.

#include <filesystem>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include "tests/core/api/imshow_window_fixture.hpp"
#include "tests/gstreamer/harness.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

class GStreamerSink : public ImshowWindow {
 protected:
  std::string sink() const {
    return fmt::format("blitlenssink name=tested sync=false async=false title=\"{}\"", title);
  }

  /// `upstream` is the start of the pipeline.
  void expect_each_kind_of_frame_to_appear(const std::string& upstream) {
    hide_opencl_from_viewers();
    const Harness harness(upstream + sink());
    const auto show = [&](const RawFrame& frame, const std::string& fields) {
      harness.set_caps(frame.caps(fields));
      EXPECT_EQ(harness.push(frame.buffer(Storage::padded)), GST_FLOW_OK)
          << harness.take_messages();
    };

    // The unused byte is 0, which as alpha would hide the picture.
    RawFrame bgrx("BGRx", {64, 48}, 0);
    cv::cvtColor(picture_of_quarters(quarters_for(1)), bgrx.planes[0], cv::COLOR_BGR2BGRA);
    bgrx.planes[0] -= cv::Scalar(0, 0, 0, 255);
    show(bgrx, "");
    ASSERT_TRUE(appears(quarters_for(1)));

    RawFrame rgba("RGBA", {90, 70}, 0);
    cv::cvtColor(picture_of_quarters(quarters_for(2), {90, 70}), rgba.planes[0],
                 cv::COLOR_BGR2RGBA);
    show(rgba, "");
    ASSERT_TRUE(appears(quarters_for(2)));

    // As from a phone: full-range BT.601, stored on its side, here also mirrored.
    cv::Mat stored;
    cv::transpose(picture_of_quarters(quarters_for(3)), stored);
    const RawFrame nv12("NV12", stored.size(), 0);
    Filters(std::vector<std::string>{})
        .run(stored, YuvPlanes(nv12.planes[0], nv12.planes[1], {Matrix::bt601, Range::full}));
    GstTagList* tags = gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "flip-rotate-270", nullptr);
    gst_harness_push_event(harness.get(), gst_event_new_tag(tags));
    show(nv12, ",colorimetry=1:4:5:1,chroma-site=mpeg2");
    ASSERT_TRUE(appears(quarters_for(3), 3));

    close_as_user();
    ASSERT_TRUE(eventually([&] { return !is_window_open(title); }));
    EXPECT_EQ(harness.push(nv12.buffer()), GST_FLOW_ERROR);
    EXPECT_THAT(harness.take_messages(), testing::HasSubstr("window was closed"));
  }

  /// Replaces the viewer with a script that ends, as if its window was closed, once the returned
  /// file exists or the tests have ended.
  std::filesystem::path use_stand_in_viewer() {
    const auto script = write_file("gstreamer/viewer", R"(#!/bin/sh
exec 2>/dev/null # ctest waits for every process that holds the tests' output
while kill -0 $PPID && [ ! -e "$0.closed" ]; do sleep 0.05; done)");
    permissions(script, std::filesystem::perms::owner_all);
    set_variable("BLITLENS_VIEWER", script);
    const std::filesystem::path closed = script.string() + ".closed";
    remove(closed);
    return closed;
  }
};

TEST_F(GStreamerSink, ShowsSystemMemoryUntilTheUserClosesTheWindow) {
  expect_each_kind_of_frame_to_appear("");
}

TEST_F(GStreamerSink, ShowsCudaMemoryUntilTheUserClosesTheWindow) {
  skip_without_cuda_elements({"cudaupload"});
  if (!IsSkipped() && !HasFailure()) {
    expect_each_kind_of_frame_to_appear(upload_to_cuda);
  }
}

TEST_F(GStreamerSink, GivesEachSinkAWindowAndClosesItOnStopping) {
  use_stand_in_viewer();
  const Elements first("videotestsrc num-buffers=2 ! " + sink());
  const Elements second("videotestsrc num-buffers=2 ! " + sink());
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(first.play_to_end(), "");
    EXPECT_EQ(second.play_to_end(), "");
    EXPECT_TRUE(is_window_open(title));
    gst_element_set_state(first.pipeline(), GST_STATE_READY);
    EXPECT_FALSE(is_window_open(title));
    EXPECT_TRUE(is_window_open(title + " (2)"));
    gst_element_set_state(second.pipeline(), GST_STATE_READY);
  }
}

TEST_F(GStreamerSink, WithKeepOpenEndsWhenTheWindowClosesOrThePipelineStops) {
  const std::filesystem::path closed = use_stand_in_viewer();
  const Elements elements("videotestsrc num-buffers=1 ! " + sink() + " keep-open=true");
  const GstRef<GstBus> bus(gst_element_get_bus(elements.pipeline()));
  for (const GstState interruption : {GST_STATE_READY, GST_STATE_PAUSED}) {
    gst_element_set_state(elements.pipeline(), GST_STATE_PLAYING);
    ASSERT_TRUE(eventually([&] { return is_window_open(title); }));
    EXPECT_FALSE(GstRef<GstMessage>(
        gst_bus_timed_pop_filtered(bus.get(), 200 * GST_MSECOND, GST_MESSAGE_EOS)));
    EXPECT_EQ(gst_element_set_state(elements.pipeline(), interruption), GST_STATE_CHANGE_SUCCESS);
  }
  write_file(closed.string(), "");
  EXPECT_EQ(elements.play_to_end(), "");
}

}  // namespace
}  // namespace blitlens::test
