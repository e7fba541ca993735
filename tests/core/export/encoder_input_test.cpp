// The frames that NVENC would be sent, which a GPU without NVENC can make too.
#include "core/export/encoder_input.hpp"

#include <gmock/gmock.h>

#include "core/backends/cuda/services.hpp"
#include "core/media/decode/frame_import.hpp"
#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/conformance.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

namespace blitlens::test {
namespace {

class EncoderInputTest : public testing::Test {
 protected:
  void SetUp() override {
    skip_if_refused(cuda_strategy()->id, shared_pipeline().prober().refusal_of(*cuda_strategy()));
  }

  static const Strategy* cuda_strategy() { return find_strategy("cuda-pinned"); }

  /// The codes, without P010's unused bits.
  static std::vector<int> samples_sent(Processor& processor, const Frame& frame, Memory memory) {
    const StreamShape shape =
        shape_for({frame, processor.is_filtered(), processor.result_format(frame.format())}, {},
                  encoding_for("a.mp4", {.codec = "hevc"}));
    EncoderInput input(processor, shape_for_nvenc(shape).value_or(shape), memory);
    ffmpeg::FramePtr sent = input.make_frame(frame);
    if (memory == Memory::cuda) {
      EXPECT_EQ(sent->format, AV_PIX_FMT_CUDA);
      EXPECT_EQ(sent->hw_frames_ctx->data, input.frames().device_frames->data);
      ffmpeg::FramePtr fetched(av_frame_alloc());
      ffmpeg::check(av_hwframe_transfer_data(fetched.get(), sent.get(), 0), "cannot read it back");
      sent = std::move(fetched);
    }
    EXPECT_EQ(sent->format, frame.format().pixel.depth > 8 ? AV_PIX_FMT_P010 : AV_PIX_FMT_NV12);
    const bool is_p010 = sent->format == AV_PIX_FMT_P010;
    const std::vector<std::uint8_t> bytes = samples_of(ffmpeg::import_host_frame(std::move(sent)));
    std::vector<int> codes;
    for (std::size_t i = 0; i < bytes.size(); i += is_p010 ? 2 : 1) {
      codes.push_back(is_p010 ? (bytes[i] + (256 * bytes[i + 1])) / 64 : bytes[i]);
    }
    return codes;
  }
};

TEST_F(EncoderInputTest, DeviceFramesHoldWhatTheCpuWouldSend) {
  for (const FilterChain& filters : {FilterChain{}, {Filter::parse("invert")}}) {
    Processor on_cuda;
    on_cuda.configure_for_memory(&cuda_backend, filters);
    Processor on_cpu;
    on_cpu.configure_for_memory(&cpu_backend, filters);
    for (const PixelFormat& pixel : {rgba, nv12, yuv420p, PixelFormat{Layout::planar, {2, 2}, 10},
                                     PixelFormat{Layout::semi_planar, {2, 2}, 10, 6}}) {
      for (const Size size : {Size{320, 240}, {321, 241}}) {
        SCOPED_TRACE(
            fmt::format("{} {} wide, {} filters", describe(pixel), size.width, filters.size()));
        const Frame frame = next_frame({pixel, size}, 8);
        const std::vector<int> expected = samples_sent(on_cpu, frame, Memory::host);
        const int allowed = filters.empty() && pixel != rgba ? 0 : 1;
        const auto is_near = [&](int a, int b) { return std::abs(a - b) <= allowed; };
        for (const Frame& given : {frame, cuda::upload_frame(on_cuda.backends(), frame)}) {
          EXPECT_TRUE(
              std::ranges::equal(samples_sent(on_cuda, given, Memory::cuda), expected, is_near));
          EXPECT_TRUE(
              std::ranges::equal(samples_sent(on_cuda, given, Memory::host), expected, is_near));
        }
      }
    }
  }
}

TEST_F(EncoderInputTest, NvencRunsOrTheReportSaysWhyNot) {
  ExportSetup setup{.input = open_gop_clip(), .backend = &cuda_backend};
  const Exported exported = export_to("nvenc.mp4", setup);
  EXPECT_EQ(frames_of(exported.path).size(), 100);
  setup.encoding.codec = "h264_nvenc";
  if (const EncoderReport& encoder = exported.report.encoder; encoder.is_nvenc) {
    EXPECT_EQ(export_to("nvenc.mp4", setup).report.encoder.name, "h264_nvenc");
  } else {
    EXPECT_EQ(encoder.name, "libx264");
    // Its options have been accepted by then.
    EXPECT_THAT(encoder.why_not_nvenc, testing::HasSubstr("h264_nvenc does not open"));
    EXPECT_THROW(export_to("nvenc.mp4", setup), Unavailable);
  }
}

}  // namespace
}  // namespace blitlens::test
