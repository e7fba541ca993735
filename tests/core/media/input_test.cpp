// Opening inputs: image sequences, raw frames, stream selection and playlists.
#include <fstream>

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using std::filesystem::path;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// The frame numbers that are encoded in the input's pictures, which come from the counting clip.
std::vector<int> counted_in(const Input& input) {
  FrameReader reader(input, {});
  std::vector<int> numbers;
  while (const std::optional<Frame> frame = reader.read(std::ssize(numbers))) {
    numbers.push_back(frame_number_from_level(reference::convert(*frame).at(0, 0)[0]));
  }
  return numbers;
}

void expect_refusal(const Input& input, const std::string& cause) {
  EXPECT_THAT([&] { FrameReader(input, {}).read(0); }, ThrowsMessage<Error>(HasSubstr(cause)));
}

std::string counting_frames(int count) {
  return fmt::format("-i {} -frames:v {} ", quoted(counting_clip()), count);
}

TEST(ImageSequence, GoesByNumberFromAnyStartAndOverGaps) {
  make_clip("take2_%d.png", counting_frames(5) + "-start_number 998");
  ASSERT_EQ(run("mkdir '50% é' && mv take2_* '50% é' && cd '50% é' && rm take2_1001.png && "
                "touch take2_x.png take3_999.png take2_1000.png.bak")
                .status,
            0);
  const path folder = scratch_folder() / "50% é";
  EXPECT_THAT(counted_in(folder / "take2_%d.png"), ElementsAre(0, 1, 2, 4));
  EXPECT_THAT(counted_in(folder / "take2_%04d.png"), ElementsAre(2, 4));

  Input member(folder / "take2_999.png");
  EXPECT_THAT(counted_in(member), ElementsAre(1));
  member.is_sequence = true;
  member.rate = {10, 1};
  EXPECT_THAT(counted_in(member), ElementsAre(0, 1, 2, 4));
  EXPECT_EQ(index_by_scanning(member)->length(), std::chrono::milliseconds(400));
  EXPECT_THAT(FrameReader(member, {}).info().warning, HasSubstr("first after take2_1000.png"));
}

TEST(ImageSequence, TakesOtherKindsOfImage) {
  for (const std::string kind : {"jpg", "tiff", "bmp", "tga", "dpx"}) {
    EXPECT_THAT(counted_in(make_clip("kind%02d." + kind, counting_frames(3) + "-q:v 1")),
                ElementsAre(0, 1, 2))
        << kind;
  }
}

TEST(ImageSequence, SaysWhyThereIsNoSequence) {
  expect_refusal(scratch_folder() / "none%03d.png", "no numbered images fit the name");
  for (const auto& [name, cause] : {std::pair("unnumbered.png", "has no number in its name"),
                                    {"reel1.mp4", "only still images make a sequence"}}) {
    Input input(make_clip(name, counting_frames(1)));
    input.is_sequence = true;
    expect_refusal(input, cause);
  }
}

TEST(RawFrames, NeedTheirSizeAndFormat) {
  Input input(make_clip("three.yuv", counting_frames(3) + "-pix_fmt p010le"));
  EXPECT_TRUE(is_headerless(input.path));
  expect_refusal(input, "has no header");
  input.raw = {{320, 240}, "p010le"};
  EXPECT_THAT(counted_in(input), ElementsAre(0, 1, 2));
  EXPECT_EQ(FrameReader(input, {}).info().warning, "");
  input.raw = {{1920, 1080}, "p010le"};
  expect_refusal(input, "691200 bytes are less than one 1920x1080 p010le frame");
  input.raw = {{320, 240}, "yuv420"};
  expect_refusal(input, "there is no pixel format 'yuv420'");
}

TEST(Content, CountsForMoreThanTheExtension) {
  for (const auto& [kind, frames] :
       {std::pair("mp4", 4), {"ts", 4}, {"h264", 4}, {"gif", 4}, {"jpg", 1}, {"png", 1}}) {
    const path made = make_clip(std::string("content.") + kind, test_source(64, 48, frames));
    for (const char* name : {"is.png", "is%d.jpg", "is.yuv", "is.h264", "is.mkv"}) {
      copy_file(made, scratch_folder() / name, std::filesystem::copy_options::overwrite_existing);
      EXPECT_EQ(counted_in(scratch_folder() / name).size(), frames) << kind << " as " << name;
    }
  }
}

TEST(Content, ATransportStreamMayBeAFewPacketsLong) {
  const path made = make_clip("few.ts", "-f lavfi -i color=s=64x48 -frames:v 2 -c:v libx264");
  ASSERT_LT(file_size(made), 11 * 188);
  EXPECT_EQ(counted_in(made).size(), 2);
}

TEST(Content, APhotographIsOneFrameWhateverFollowsIt) {
  make_clip("photo.jpg", counting_frames(1));
  make_clip("preview.jpg", test_source(32, 24, 1));
  ASSERT_EQ(run("cat photo.jpg preview.jpg > both.jpg").status, 0);
  EXPECT_THAT(counted_in(scratch_folder() / "both.jpg"), ElementsAre(0));
}

TEST(Streams, AreListedAndChosenWithCoverArtLast) {
  const path cover = make_clip("large-cover.png", test_source(640, 640, 1));
  Input input(make_clip(
      "streams.mp4", fmt::format("{} {} -i {} -map 0 -map 1 -map 2 -c:v:2 copy -disposition:v:0 0 "
                                 "-disposition:v:2 attached_pic",
                                 test_source(64, 48, 2), test_source(96, 64, 3), quoted(cover))));
  const MediaInfo info = FrameReader(input, {}).info();
  ASSERT_EQ(info.streams.size(), 3);
  EXPECT_EQ(describe(info.streams[2]), "2: png 640x640, cover art");
  EXPECT_NE(info.stream, 2);
  for (int stream = 0; const std::size_t frames : {2, 3, 1}) {
    input.stream = stream++;
    EXPECT_EQ(counted_in(input).size(), frames);
  }
  input.stream = 3;
  expect_refusal(input, "has no video stream 3, only 0, 1, 2");
}

TEST(Coding, ReportsInterlacingAndPeakLuminance) {
  const auto frame_of = [](const path& clip, FrameNumber number) {
    FrameReader reader(clip, {});
    reader.use_index(index_of(clip));
    return reader.read(number).value_or(Frame{});
  };
  const Frame field =
      frame_of(make_clip("fields.mpg",
                         test_source(64, 48, 2) + "-c:v mpeg2video -flags +ildct -vf setfield=bff"),
               0);
  EXPECT_EQ(field.coding, (Coding{"yuv420p", 'I', true, Scan::bottom_field_first}));
  EXPECT_EQ(frame_of(counting_clip(), 1).coding.scan, Scan::progressive);
  EXPECT_EQ(frame_of(pq_clip(), 27).format().colour.peak_nits, 600);
}

/// Listens on a free loopback port, to detect any connection.
class Listener : Immovable {
 public:
  Listener() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, generic, length) != 0 || listen(socket_, 8) != 0 ||
        getsockname(socket_, generic, &length) != 0) {
      throw Error("cannot listen");
    }
    url_ = fmt::format("http://127.0.0.1:{}/a.ts", ntohs(address.sin_port));
  }
  ~Listener() { close(socket_); }

  const std::string& url() const { return url_; }
  bool was_called() const { return close(accept(socket_, nullptr, nullptr)) == 0; }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  std::string url_;
};

TEST(Playlists, AnUnfinishedPlaylistIsReadFromItsStartToWhereItStops) {
  const path list = make_clip(
      "unfinished.m3u8",
      test_source(320, 240, 125) + "-g 25 -hls_time 1 -hls_list_size 0 -hls_flags omit_endlist");
  EXPECT_EQ(counted_in(list).size(), 125);
}

TEST(Playlists, ReachLocalFilesAndNeverTheNetwork) {
  const Listener listener;
  const auto playlist = [](const std::string& entry) {
    return "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + entry + "\n#EXT-X-ENDLIST\n";
  };
  const auto written = [](const char* name, const std::string& text) {
    std::ofstream(scratch_folder() / name) << text;
    return scratch_folder() / name;
  };
  make_clip("segment.ts", test_source(320, 240, 5));
  EXPECT_EQ(counted_in(written("local.m3u8", playlist("segment.ts"))).size(), 5);

  for (const path& file :
       {written("remote.m3u8", playlist(listener.url())),
        written("remote.mp4", playlist(listener.url())),
        written("remote.ffconcat", "ffconcat version 1.0\nfile " + listener.url() + "\n")}) {
    expect_refusal(file, file.string());
    EXPECT_FALSE(listener.was_called()) << file;
  }
  run("ffmpeg -rw_timeout 100000 -protocol_whitelist file,http,tcp -i remote.m3u8");
  EXPECT_TRUE(listener.was_called()) << "this test could not have noticed";
}

}  // namespace
}  // namespace blitlens::test
