#include "integrations/gstreamer/video_format.hpp"

#include "tests/gstreamer/video_frames.hpp"

namespace blitlens::test {
namespace {

ColourTags tags_in_caps(const std::string& fields) {
  gst_init(nullptr, nullptr);
  const RawFrame frame("P010_10LE", {4, 4}, 0);
  const GstRef<GstCaps> caps(gst_caps_from_string(frame.caps(fields).c_str()));
  const Surface surface = gstreamer::VideoFormat(caps.get()).surface(frame.planes);
  return std::get<YuvPlanes<cv::Mat>>(surface.pixels()).colour();
}

// These tags change only what the viewer shows, and not what a filter does in place.
TEST(GStreamerCaps, GiveTheSitingTransferPrimariesAndPeak) {
  EXPECT_EQ(tags_in_caps(",chroma-site=mpeg2").siting, Siting::left);
  EXPECT_EQ(tags_in_caps(",chroma-site=jpeg").siting, Siting::centre);
  EXPECT_EQ(tags_in_caps(",chroma-site=cosited").siting, Siting::top_left);
  EXPECT_EQ(tags_in_caps(",chroma-site=v-cosited").siting, Siting::top);
  EXPECT_EQ(tags_in_caps(",colorimetry=bt2100-hlg").transfer, Transfer::hlg);
  EXPECT_EQ(tags_in_caps(",colorimetry=2:3:1:11,chroma-site=mpeg2"),
            (ColourTags{.transfer = Transfer::linear, .primaries = Primaries::p3}));

  const std::string pq = ",colorimetry=bt2100-pq,chroma-site=mpeg2";
  const std::string display =
      ",mastering-display-info=(string)34000:16000:13250:34500:7500:3000:15635:16450:40000000:50";
  EXPECT_EQ(tags_in_caps(pq), (ColourTags{.matrix = Matrix::bt2020,
                                          .transfer = Transfer::pq,
                                          .primaries = Primaries::bt2020}));
  EXPECT_EQ(tags_in_caps(pq + display + ",content-light-level=(string)600:200").peak_nits, 600);
  EXPECT_EQ(tags_in_caps(pq + display + ",content-light-level=(string)0:0").peak_nits, 4000);
}

}  // namespace
}  // namespace blitlens::test
