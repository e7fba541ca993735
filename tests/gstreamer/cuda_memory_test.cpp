// Tests blitlensfilter on GStreamer's CUDA memory, against the library's result on CUDA.

#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>
#include <gst/video/video.h>

#include "tests/core/api/memory_fixtures.hpp"
#include "tests/gstreamer/harness.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

class GStreamerCuda : public testing::Test {
 protected:
  void SetUp() override { skip_without_cuda_elements({"cudaupload"}); }
};

/// Whether the newest pixels are on the device. A write through a host mapping leaves them on the
/// host, and a read leaves them in both places.
bool is_only_on_device(GstBuffer* buffer) {
  constexpr unsigned needs_download = GST_MEMORY_FLAG_LAST;
  constexpr unsigned needs_upload = GST_MEMORY_FLAG_LAST << 1;
  GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
  return gst_memory_is_type(memory, "gst.cuda.memory") == TRUE &&
         (memory->mini_object.flags & (needs_download | needs_upload)) == needs_download;
}

std::string filter_on_cuda(const std::string& specs) {
  return fmt::format("{}blitlensfilter name=tested filters=\"{}\"", upload_to_cuda, specs);
}

TEST_F(GStreamerCuda, FiltersEachFormatOnTheDevice) {
  const Harness harness(filter_on_cuda("gaussian:size=9;levels:saturation=1.4"));
  unsigned seed = 0;
  for (const char* name : {"NV12", "I420", "P010_10LE", "RGBA", "BGRA", "BGRx", "RGB"}) {
    for (const cv::Size size : {cv::Size(322, 182), cv::Size(64, 48)}) {
      const RawFrame frame(name, size, ++seed);
      harness.set_caps(frame.planes.size() > 1 ? frame.caps() : frame.caps(""));
      const GstRef<GstBuffer> output = harness.process(frame.buffer());
      EXPECT_TRUE(is_only_on_device(output.get())) << name;
      EXPECT_TRUE(
          is_same_frame(frame.read(output.get()),
                        frame.filtered_on_cuda({"gaussian:size=9", "levels:saturation=1.4"})));
      EXPECT_EQ(harness.text_of("active-backend"), "cuda");
    }
  }
}

TEST_F(GStreamerCuda, CopiesSharedMemoryOnTheDeviceAndResetsHistory) {
  const Harness harness(filter_on_cuda("invert"));
  const RawFrame frame("NV12", {1280, 720}, 1);
  GstRef<GstBuffer> held;
  harness.watch("sink", [&](GstBuffer* buffer) { held.reset(gst_buffer_ref(buffer)); });
  harness.set_caps(frame.caps());
  const GstRef<GstBuffer> output = harness.process(frame.buffer());
  EXPECT_TRUE(is_only_on_device(output.get()));
  EXPECT_TRUE(is_same_frame(frame.read(output.get()), frame.filtered_on_cuda({"invert"})));
  EXPECT_TRUE(is_same_frame(frame.read(held.get()), frame));

  harness.set("filters", "difference");
  const RawFrame other("NV12", {1280, 720}, 2);
  const RawFrame alone = other.filtered_on_cuda({"difference"});
  harness.process(frame);
  EXPECT_FALSE(is_same_frame(harness.process(other), alone));
  harness.process(frame);
  harness.flush();
  EXPECT_TRUE(is_same_frame(harness.process(other), alone));

  harness.set("filters", "invert");
  harness.set("backend", "cpu");
  EXPECT_TRUE(is_same_frame(harness.process(frame), frame.filtered({"invert"})));
  EXPECT_EQ(harness.text_of("active-backend"), "cpu");
}

TEST_F(GStreamerCuda, RunsAKernelOfYourOwnInEachPipelinesContext) {
  const auto kernel = write_file("gstreamer/mirror.cu", R"(
extern "C" __global__ void filter(const unsigned* src, int src_pitch, unsigned* dst, int dst_pitch,
                                  int width, int height, int frame) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) dst[y * dst_pitch / 4 + x] = src[y * src_pitch / 4 + width - 1 - x];
})");
  const RawFrame frame("RGBA", {96, 64}, 1);
  RawFrame mirrored = frame;
  mirrored.planes = {cv::Mat()};
  cv::flip(frame.planes[0], mirrored.planes[0], 1);
  for (int pipeline = 0; pipeline < 2; ++pipeline) {
    const Harness harness(filter_on_cuda("kernel:file=" + kernel.string()));
    harness.set_caps(frame.caps(""));
    EXPECT_TRUE(is_same_frame(harness.process(frame), mirrored));
  }
}

/// 1080 rows, which the decoder pads to 1088. BLITLENS_TEST_H264 names another MP4 file to use.
std::filesystem::path clip_for_nvh264dec() {
  const char* chosen = std::getenv("BLITLENS_TEST_H264");
  return chosen != nullptr
             ? chosen
             : make_clip("gstreamer-1080.mp4",
                         test_source(1920, 1080, 12) +
                             " -vf noise=alls=20 -c:v libx264 -preset ultrafast -pix_fmt yuv420p");
}

TEST_F(GStreamerCuda, BlursDecodedFramesInPlaceToTheirLastRow) {
  skip_without_cuda_elements({"qtdemux", "h264parse", "nvh264dec"});
  if (IsSkipped() || HasFailure()) {
    return;
  }
  const std::filesystem::path clip = clip_for_nvh264dec();
  const auto frames_with = [&](const std::string& specs) {
    std::vector<RawFrame> frames;
    const GstMemory* decoded = nullptr;
    const Elements elements(fmt::format(
        "filesrc location=\"{}\" ! qtdemux ! h264parse ! nvh264dec ! blitlensfilter name=tested "
        "filters=\"{}\" ! fakesink",
        clip.string(), specs));
    elements.watch("sink", [&](GstBuffer* buffer) { decoded = gst_buffer_peek_memory(buffer, 0); });
    elements.watch("src", [&](GstBuffer* buffer) {
      EXPECT_EQ(gst_buffer_peek_memory(buffer, 0), decoded) << "frame " << frames.size();
      ASSERT_TRUE(is_only_on_device(buffer)) << "frame " << frames.size();
      const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
      frames.push_back(
          RawFrame("NV12", cv::Size_<guint>(meta->width, meta->height), 0).read(buffer));
    });
    EXPECT_EQ(elements.play_to_end(), "");
    return frames;
  };
  const std::vector<RawFrame> plain = frames_with("");
  const std::vector<RawFrame> blurred = frames_with("gaussian:size=31,sigma=5");
  ASSERT_EQ(std::ssize(plain), frames_by_ffmpeg(clip));
  ASSERT_EQ(blurred.size(), plain.size());
  for (std::size_t index = 0; index < plain.size(); ++index) {
    const int last = plain[index].planes[0].rows - 1;
    EXPECT_TRUE(
        is_same_frame(blurred[index], plain[index].filtered_on_cuda({"gaussian:size=31,sigma=5"})))
        << "frame " << index;
    EXPECT_FALSE(agrees(blurred[index].planes[0].row(last), plain[index].planes[0].row(last)));
  }
}

}  // namespace
}  // namespace blitlens::test
