// Tests blitlensfilter on system memory, against the library's result.

#include <algorithm>
#include <array>
#include <thread>
#include <tuple>

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gst/video/video.h>

#include "tests/core/api/memory_fixtures.hpp"
#include "tests/gstreamer/harness.hpp"
#include "tests/support/misbehaving_kernels.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;

cv::Size odd_size() {
  return {37, 23};
}

/// Depends on the neighbours, the channel order, the matrix and the range.
std::vector<std::string> colour_chain() {
  return {"gaussian:size=5", "levels:saturation=1.4,gamma=1.3"};
}

std::string filter_with(const std::vector<std::string>& specs, const std::string& properties = "") {
  return fmt::format("blitlensfilter name=tested filters=\"{}\" {}", fmt::join(specs, ";"),
                     properties);
}

/// Fields that suit the format, and agree with the default ColourTags.
std::string caps_of(const RawFrame& frame) {
  return frame.planes.size() > 1 ? frame.caps() : frame.caps("");
}

TEST(GStreamerFilter, FiltersEveryFormatInPlaceHoweverItIsStored) {
  const Harness harness(filter_with(colour_chain()));
  unsigned seed = 0;
  for (const RawFormat& format : raw_formats()) {
    for (const Storage storage : {Storage::plain, Storage::padded, Storage::misaligned,
                                  Storage::bottom_up, Storage::memory_per_plane}) {
      SCOPED_TRACE(fmt::format("{} in storage {}", format.name, static_cast<int>(storage)));
      const RawFrame frame(format.name, odd_size() + cv::Size(1, 1) * static_cast<int>(seed % 2),
                           seed);
      ++seed;
      harness.set_caps(caps_of(frame));
      GstRef<GstBuffer> input = frame.buffer(storage);
      const GstMemory* memory = gst_buffer_peek_memory(input.get(), 0);
      const GstRef<GstBuffer> output = harness.process(std::move(input));
      EXPECT_EQ(gst_buffer_peek_memory(output.get(), 0), memory);
      EXPECT_TRUE(
          has_same_bytes(output.get(), frame.filtered(colour_chain()).buffer(storage).get()));
    }
  }
  EXPECT_EQ(harness.text_of("active-backend"), "cpu");
  EXPECT_EQ(harness.take_messages(), "");
}

TEST(GStreamerFilter, FollowsTheColorimetryOfTheCaps) {
  const Harness harness(filter_with(colour_chain()));
  const RawFrame frame("NV12", {32, 16}, 1);
  const RawFrame by_default = frame.filtered(colour_chain());
  const std::vector<std::pair<std::string, ColourTags>> cases{
      {",colorimetry=bt601", {Matrix::bt601}},
      {",colorimetry=bt2020", {Matrix::bt2020}},
      {",colorimetry=smpte240m", {Matrix::smpte240m}},
      {",colorimetry=1:4:5:4", {Matrix::bt601, Range::full}},
      {"", {Matrix::bt601}}};  // GStreamer's defaults for SD
  for (const auto& [fields, colour] : cases) {
    harness.set_caps(frame.caps(fields));
    const RawFrame result = harness.process(frame);
    EXPECT_TRUE(is_same_frame(result, frame.filtered(colour_chain(), colour))) << fields;
    EXPECT_FALSE(is_same_frame(result, by_default)) << fields;
  }
}

TEST(GStreamerFilter, KeepsGreyInItsRange) {
  const Harness harness(filter_with({"invert"}));
  RawFrame frame("GRAY8", odd_size(), 1);
  frame.planes[0] = 16;
  harness.set_caps(frame.caps(",colorimetry=2:4:0:0"));
  EXPECT_TRUE(agrees(harness.process(frame).planes[0], cv::Mat(odd_size(), CV_8U, 235)));
  harness.set_caps(frame.caps(""));
  EXPECT_TRUE(agrees(harness.process(frame).planes[0], cv::Mat(odd_size(), CV_8U, 239)));
}

TEST(GStreamerFilter, FiltersOnlyTheCroppedPicture) {
  const Harness harness(filter_with(colour_chain()));
  const RawFrame stored("I420", {40, 30}, 1);
  const cv::Rect crop(6, 4, 20, 16);
  const auto cropped = [&](RawFrame frame) {
    const cv::Rect chroma(crop.tl() / 2, crop.size() / 2);
    frame.planes = {frame.planes[0](crop), frame.planes[1](chroma), frame.planes[2](chroma)};
    return frame;
  };
  harness.set_caps(cropped(stored).caps());
  GstRef<GstBuffer> input = stored.buffer(Storage::padded);
  GstVideoCropMeta* meta = gst_buffer_add_video_crop_meta(input.get());
  std::tie(meta->x, meta->y, meta->width, meta->height) = std::tuple(6U, 4U, 20U, 16U);
  const RawFrame result = stored.read(harness.process(std::move(input)).get());

  const RawFrame inside = cropped(stored).filtered(colour_chain());
  for (std::size_t index = 0; index < 3; ++index) {
    inside.planes[index].copyTo(cropped(stored).planes[index]);
  }
  EXPECT_TRUE(is_same_frame(result, stored));
}

TEST(GStreamerFilter, NeverWritesIntoWhatOthersHold) {
  const Harness harness(filter_with({"invert"}));
  const RawFrame frame("NV12", odd_size(), 1);
  harness.set_caps(frame.caps());
  for (const Storage storage : {Storage::plain, Storage::padded, Storage::memory_per_plane}) {
    const GstRef<GstBuffer> held = frame.buffer(storage);
    const GstRef<GstBuffer> read_only = frame.buffer(storage);
    GST_MINI_OBJECT_FLAG_SET(gst_buffer_peek_memory(read_only.get(), 0), GST_MEMORY_FLAG_READONLY);
    for (GstBuffer* input : {gst_buffer_ref(held.get()), gst_buffer_copy(held.get()),
                             gst_buffer_ref(read_only.get())}) {
      const GstRef<GstBuffer> output = harness.process(GstRef<GstBuffer>(input));
      EXPECT_TRUE(is_same_frame(frame.read(output.get()), frame.filtered({"invert"})));
    }
    EXPECT_TRUE(is_same_frame(frame.read(held.get()), frame));
    EXPECT_TRUE(is_same_frame(frame.read(read_only.get()), frame));
  }

  harness.set("filters", " ; ");
  const GstRef<GstBuffer> held = frame.buffer();
  const GstRef<GstBuffer> output = harness.process(GstRef<GstBuffer>(gst_buffer_ref(held.get())));
  EXPECT_EQ(gst_buffer_peek_memory(output.get(), 0), gst_buffer_peek_memory(held.get(), 0));
  EXPECT_EQ(harness.text_of("active-backend"), "none");
}

TEST(GStreamerFilter, KeepsHistoryOverAChangeOfSettingsButNotOverABreak) {
  const Harness harness(filter_with({"difference"}));
  const RawFrame first("RGB", odd_size(), 1);
  const RawFrame second("RGB", odd_size(), 2);
  const RawFrame alone = second.filtered({"difference:gain=2"});
  Filters reference({"difference:gain=2"});
  first.filtered(reference);
  const RawFrame compared = second.filtered(reference);
  ASSERT_FALSE(is_same_frame(alone, compared));

  harness.set_caps(first.caps(""));
  const auto second_after = [&](const auto& between) {
    harness.process(first);
    between();
    return harness.process(second);
  };
  EXPECT_TRUE(
      is_same_frame(second_after([&] { harness.set("filters", "difference:gain=2"); }), compared));
  EXPECT_TRUE(is_same_frame(second_after([&] { harness.flush(); }), alone));
  EXPECT_TRUE(is_same_frame(
      second_after([&] { harness.set_caps(first.caps(",pixel-aspect-ratio=2/1")); }), alone));
  const auto start_stream = [&] {
    gst_harness_push_event(harness.get(), gst_event_new_stream_start("next"));
  };
  EXPECT_TRUE(is_same_frame(second_after(start_stream), alone));
  const auto pass_one_unfiltered = [&] {
    harness.set("filters", "");
    harness.process(second);
    harness.set("filters", "difference:gain=2");
  };
  EXPECT_TRUE(is_same_frame(second_after(pass_one_unfiltered), alone));
}

TEST(GStreamerFilter, RunsAPresetBeforeItsFilters) {
  const auto preset = write_file("gstreamer/pre;set.json", R"({"version": 1, "filters": [
      {"name": "sobel"}, {"name": "median", "on": false}]})");
  const Harness harness(filter_with({"invert"}, fmt::format("preset=\"{}\"", preset.string())));
  const RawFrame frame("BGRA", odd_size(), 1);
  harness.set_caps(frame.caps(""));
  EXPECT_TRUE(is_same_frame(harness.process(frame), frame.filtered({"sobel", "invert"})));
  harness.set("preset", "");
  EXPECT_TRUE(is_same_frame(harness.process(frame), frame.filtered({"invert"})));
}

TEST(GStreamerFilter, GivesEachFrameOneWholeChainWhileAnotherThreadChangesIt) {
  const Harness harness(filter_with({"invert"}));
  const RawFrame frame("RGBA", odd_size(), 1);
  const std::array results{frame.filtered({"invert"}), frame.filtered({"sobel", "grayscale"})};
  harness.set_caps(frame.caps(""));
  const std::jthread changer([&](const std::stop_token& stop) {
    for (int turn = 0; !stop.stop_requested(); ++turn) {
      harness.set("filters", turn % 2 == 0 ? "sobel;grayscale" : "invert");
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  });
  for (std::array seen{0, 0}; std::ranges::min(seen) < 10;) {
    const RawFrame result = harness.process(frame);
    const std::size_t which = is_same_frame(result, results[0]) ? 0 : 1;
    ASSERT_TRUE(is_same_frame(result, results.at(which)));
    ++seen.at(which);
  }
}

TEST(GStreamerFilter, PostsBadSettingsAndKeepsTheWorkingOnes) {
  EXPECT_THAT(
      Elements("videotestsrc ! " + filter_with({"gaussian:size=4"}) + " ! fakesink").play_to_end(),
      HasSubstr("size must be an odd number"));

  const Harness harness(filter_with({"invert"}));
  const RawFrame frame("RGBA", odd_size(), 1);
  harness.set_caps(frame.caps(""));
  harness.set("filters", "sobel;gausian");
  EXPECT_THAT(harness.take_messages(), HasSubstr("there is no filter 'gausian'"));
  harness.set("preset", "/nonexistent/%s.json");
  EXPECT_THAT(harness.take_messages(), HasSubstr("/nonexistent/%s.json"));
  EXPECT_EQ(harness.text_of("filters"), "invert");
  EXPECT_TRUE(is_same_frame(harness.process(frame), frame.filtered({"invert"})));

  // A frame that cannot be filtered must not pass unfiltered.
  harness.set("filters", "pixelate:region=8x8+100+100");
  EXPECT_EQ(harness.push(frame.buffer()), GST_FLOW_ERROR);
  EXPECT_THAT(harness.take_messages(), HasSubstr("outside"));
  EXPECT_EQ(gst_harness_buffers_in_queue(harness.get()), 0U);
}

TEST(GStreamerFilter, PostsAnErrorForABufferThatDoesNotHoldItsFrame) {
  const Harness harness(filter_with({"invert"}));
  const RawFrame frame("NV12", {32, 16}, 1);
  harness.set_caps(frame.caps());
  const auto error_for = [&](Storage storage, const auto& spoil) {
    GstRef<GstBuffer> buffer = frame.buffer(storage);
    spoil(buffer.get());
    EXPECT_EQ(harness.push(std::move(buffer)), GST_FLOW_ERROR);
    return harness.take_messages();
  };
  const auto meta = gst_buffer_get_video_meta;
  EXPECT_THAT(error_for(Storage::plain, [](GstBuffer* some) { gst_buffer_set_size(some, 700); }),
              HasSubstr("has 700 bytes, and NV12 of 32x16 needs 768"));
  for (const int stride : {4000, 8, -56}) {
    EXPECT_THAT(
        error_for(Storage::padded, [&](GstBuffer* some) { meta(some)->stride[0] = stride; }),
        HasSubstr("do not fit"));
  }
  EXPECT_THAT(error_for(Storage::padded, [&](GstBuffer* some) { meta(some)->height = 8; }),
              HasSubstr("says NV12 of 32x8"));
  EXPECT_THAT(
      error_for(Storage::padded, [](GstBuffer* some) { gst_buffer_add_video_crop_meta(some); }),
      HasSubstr("GstVideoCropMeta is 0x0+0+0"));
  EXPECT_TRUE(is_same_frame(harness.process(frame), frame.filtered({"invert"})));
}

TEST(GStreamerFilter, StartsAfreshAfterAStop) {
  std::vector<RawFrame> results;
  const RawFrame layout("RGB", {32, 16}, 0);
  const Elements elements(fmt::format(
      "videotestsrc num-buffers=2 pattern=colors horizontal-speed=5 ! {} ! {} ! fakesink",
      layout.caps(""), filter_with({"difference"})));
  elements.watch("src", [&](GstBuffer* buffer) { results.push_back(layout.read(buffer)); });
  for (int round = 0; round < 2; ++round) {
    ASSERT_EQ(elements.play_to_end(), "");
    gst_element_set_state(elements.pipeline(), GST_STATE_READY);
  }
  ASSERT_EQ(results.size(), 4U);
  EXPECT_FALSE(is_same_frame(results[1], results[0]));
  EXPECT_TRUE(is_same_frame(results[2], results[0]));
  EXPECT_TRUE(is_same_frame(results[3], results[1]));
}

using GStreamerOpenCl = OnOpenCl;

TEST_F(GStreamerOpenCl, FiltersSystemMemoryOnRequest) {
  const Harness harness(filter_with({"invert"}, "backend=opencl"));
  for (const auto& [name, storage] : {std::pair("NV12", Storage::padded),
                                      {"I420", Storage::misaligned},
                                      {"RGBA", Storage::plain}}) {
    const RawFrame frame(name, odd_size(), 1);
    harness.set_caps(caps_of(frame));
    EXPECT_TRUE(has_same_bytes(harness.process(frame.buffer(storage)).get(),
                               frame.filtered({"invert"}).buffer(storage).get(), 1))
        << name;
    EXPECT_EQ(harness.text_of("active-backend"), "opencl");
  }

  const RawFrame frame("RGBA", odd_size(), 2);
  harness.set("backend", "auto");
  harness.process(frame);
  EXPECT_EQ(harness.text_of("active-backend"), "cpu");

  harness.set("backend", "opencl");
  harness.set("opencl-device", "99");
  EXPECT_EQ(harness.push(frame.buffer()), GST_FLOW_ERROR);
  EXPECT_THAT(harness.take_messages(), HasSubstr("opencl:99"));
}

TEST(GStreamerOnCpuOpenCl, RunsAKernelOfYourOwnAndWarnsOnceIfItWritesOutside) {
  const std::optional<DeviceChoice> device = cpu_opencl_device();
  if (!device) {
    GTEST_SKIP() << "there is no OpenCL device on the CPU";
  }
  const std::string spec =
      kernel_spec("gstreamer/stray.cl", copying_kernel(writing_amount_rows_off));
  const Harness harness(
      filter_with({spec, "invert"}, fmt::format("opencl-device={}", device->opencl.value_or(0))));
  const RawFrame frame("RGBA", odd_size(), 1);
  harness.set_caps(frame.caps(""));
  EXPECT_TRUE(is_same_frame(harness.process(frame), frame.filtered({"invert"})));
  EXPECT_EQ(harness.text_of("active-backend"), "opencl");
  EXPECT_EQ(harness.take_messages(GST_MESSAGE_WARNING), "");

  harness.set("filters", spec + ",amount=1");
  for (int turn = 0; turn < 3; ++turn) {
    EXPECT_TRUE(is_same_frame(harness.process(frame), frame));
  }
  const std::string warnings = harness.take_messages(GST_MESSAGE_WARNING);
  EXPECT_THAT(warnings, HasSubstr("stray.cl"));
  EXPECT_EQ(std::ranges::count(warnings, '\n'), 1);
}

}  // namespace
}  // namespace blitlens::test
