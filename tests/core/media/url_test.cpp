#include "core/media/io/url.hpp"

#include "core/media/io/cameras.hpp"
#include "tests/support/live_reading.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

TEST(Urls, AreShownWithoutTheirSecrets) {
  for (const auto& [typed, shown] : std::initializer_list<std::pair<std::string, std::string>>{
           {"rtsp://ada:hunter2@cam:554/a", "rtsp://ada:***@cam:554/a"},
           {"rtsp://ada:h@n#t: er2@cam.lan/a@b", "rtsp://ada:***@cam.lan/a@b"},
           {"rtsp://ada:hun/t?er2@cam/a", "rtsp://ada:***@cam/a"},
           {"rtsp://ada:123/er2@127.0.0.1/a", "rtsp://ada:***@127.0.0.1/a"},
           {"rtsp://a.da:123?er2@cam", "rtsp://a.da:***@cam"},
           {"http://ada:123/er2@cam.lan/a.cgi", "http://ada:***@cam.lan/a.cgi"},
           {"http://ada:123/er2@cam.lan", "http://ada:***@cam.lan"},
           {"https://ada:123/er2@cam.example.org?a=b", "https://ada:***@cam.example.org?a=b"},
           {"http://ada:h@n.t/er2@cam:80", "http://ada:***@cam:80"},
           {"https://ada@example.org:hunter2@cam/a", "https://ada@example.org:***@cam/a"},
           {"http://:hunter2@[::1]:80/a", "http://:***@[::1]:80/a"},
           {"srt://cam:9000?passphrase=hunter2 hunter2&latency=20",
            "srt://cam:9000?passphrase=***&latency=20"},
           {"http://cam/a.cgi?user=ada&PWD=hunter2", "http://cam/a.cgi?user=ada&PWD=***"},
           {"rtsp://cam/user=ada_password=hunter2_channel=1", "rtsp://cam/user=ada_password=***"},
           {"ftp://ada:hunter2@cam/a", "ftp://ada:***@cam/a"}}) {
    const Input input(typed);
    EXPECT_EQ(input.path.native(), shown);
    EXPECT_EQ(input.url_with_secrets(), typed);
    EXPECT_TRUE(lacks_its_secrets(shown) && !lacks_its_secrets(typed)) << typed;
    EXPECT_THAT(text_without_secrets("Opening '" + normalised_url(typed) + "' for reading"),
                testing::AllOf(testing::EndsWith("' for reading"),
                               testing::Not(testing::HasSubstr("er2")), testing::HasSubstr("***")));
  }
  for (const char* plain :
       {"http://cam:8000/clip@2x.mp4", "http://[::1]/a@b", "rtsp://ada@cam/a?bypass=1&monkey=2",
        "http://127.0.0.1:8000/a@b/c.m3u8", "http://cam:80/a?from=a@b&to=c", "udp://@:5000",
        "http://", "http://:"}) {
    EXPECT_EQ(Input(plain).path.native(), plain);
  }
  // This could be a valid URL, so it is opened as one, but more of it is hidden.
  EXPECT_EQ(url_without_secrets("rtsp://ada:hu@n/ter2@cam/a"), "rtsp://ada:***@cam/a");
  EXPECT_EQ(host_of("rtsp://ada:hu@n/ter2@cam/a"), "n");
  EXPECT_EQ(text_without_secrets("http://cam/a?token=abc: failed"),
            "http://cam/a?token=***: failed");
  EXPECT_EQ(
      text_without_secrets("GET /a?token=abc HTTP/1.1\r\nAuthorization: Basic YWRh\r\nHost: cam"),
      "GET /a?token=*** HTTP/1.1\r\nAuthorization: ***\r\nHost: cam");
}

TEST(Urls, KeepASecretOnlyForTheirOwnAddress) {
  Input input("rtsp://ada:hunter2@cam/a");
  input.set_path("rtsp://ada:***@cam/a");
  EXPECT_EQ(input.afresh().url_with_secrets(), "rtsp://ada:hunter2@cam/a");
  EXPECT_NE(input, Input("rtsp://ada:other@cam/a"));
  input.path = "rtsp://ada:***@127.0.0.1:1/a";
  EXPECT_THAT([&] { frames_read_live(input); }, fails_with("its password is not stored"));
}

TEST(InputKinds, AreToldByTheName) {
  EXPECT_EQ(kind_of(Input("-")), InputKind::pipe);
  EXPECT_EQ(kind_of(make_fifo("kind.fifo")), InputKind::pipe);
  EXPECT_EQ(kind_of(Input("RTSP://127.0.0.1/a")), InputKind::real_time);
  EXPECT_EQ(kind_of(Input("tcp://127.0.0.1:1")), InputKind::stream);
  EXPECT_EQ(kind_of(Input("/dev/null")), InputKind::file);
  EXPECT_EQ(kind_of(Input("concat:a.ts|b.ts")), InputKind::file);
  EXPECT_THAT([] { kind_of(Input("file:///a.mp4")); }, fails_with("a URL must begin with rtsp,"));
  EXPECT_THAT([] { LiveDemuxer(Input("/dev/video9999"), {}); },
              fails_with<Unreachable>("no such camera"));
}

TEST(InputKinds, ALocalFileOpensWhateverItsNameLooksLike) {
  const std::string clip = read_file(streamed_clip("streamed.ts"));
  write_file("rtsp:/ada:b@127.0.0.1/c.ts", clip);
  write_file("pipe:0", clip);
  const std::filesystem::path before = std::filesystem::current_path();
  current_path(scratch_folder());
  for (const char* name : {"rtsp://ada:b@127.0.0.1/c.ts", "pipe:0"}) {
    EXPECT_EQ(Input(name).path.native(), name);
    EXPECT_NO_THROW(EXPECT_EQ(frames_in_file(Input(name)).size(), 30));
  }
  current_path(before);
}

TEST(Cameras, AreListedWithoutTheirMetadataDevices) {
  for (const auto& [device, index] :
       {std::pair("video10", "0\n"), {"video2", "0\n"}, {"video3", "1\n"}, {"vbi0", "0\n"}}) {
    const std::string folder = std::string("v4l/") + device;
    write_file(folder + "/name", fmt::format("Camera {}\n", device));
    write_file(folder + "/index", index);
    create_directory(scratch_folder() / folder / "device");
    create_symlink("../uvcvideo", scratch_folder() / folder / "device/driver");
  }
  using testing::FieldsAre;
  EXPECT_THAT(list_cameras(scratch_folder() / "v4l"),
              testing::ElementsAre(FieldsAre("/dev/video2", "Camera video2"),
                                   FieldsAre("/dev/video10", "Camera video10")));
  EXPECT_THAT(list_cameras(scratch_folder() / "absent"), testing::IsEmpty());
}

TEST(Cameras, GiveTheirPicturesAndAreNamedWhenTheyFail) {
  std::string pictures;
  for (const char* luma_and_chroma : {"\x20\x80", "\x40\x80", "\x60\x80", "\x80\x80"}) {
    for (int pixel = 0; pixel < 64 * 32; ++pixel) {
      pictures += luma_and_chroma;
    }
  }
  write_file("mock-camera", pictures);
  const std::string driver =
      fmt::format("{} ASAN_OPTIONS=\"$ASAN_OPTIONS:verify_asan_link_order=0\" LD_PRELOAD={}",
                  no_gpu_api, quoted(built_program_path("mock-camera.so")));
  const Outcome unplugged = blitlens("export mock-camera --codec ffv1 -o mock-camera.mkv", driver);
  EXPECT_EQ(unplugged.status, 1);
  EXPECT_THAT(unplugged.err,
              testing::HasSubstr("mock-camera: cannot be read any further: No such device"));
  const std::vector<Frame> frames = frames_in_file(scratch_folder() / "mock-camera.mkv");
  ASSERT_EQ(frames.size(), 4);
  for (int i = 0; i < 4; ++i) {
    EXPECT_NEAR(samples_of(frames[i]).at(0), 0x20 * (i + 1), 1);
  }
  expect_failure(blitlens("snapshot mock-camera --frame 9 --timeout 1 -o mock-camera.png",
                          "MOCK_CAMERA_STALLS=1 " + driver),
                 1, "for 1 s");
}

TEST(Cameras, LoadLibavdeviceOnlyWhenOneIsOpened) {
  const Outcome linked = run("ldd " + quoted(built_program_path("blitlens")));
  EXPECT_THAT(linked.out, testing::AllOf(testing::HasSubstr("libavformat"),
                                         testing::Not(testing::HasSubstr("libavdevice"))));
  EXPECT_THAT(camera_format().name, testing::HasSubstr("v4l2"));
}

}  // namespace
}  // namespace blitlens::test
