// URLs, against servers on loopback.
#include <cstdlib>

#include "core/base/interrupt_scope.hpp"
#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/library.hpp"
#include "tests/support/live_reading.hpp"
#include "tests/support/servers.hpp"

namespace blitlens::test {
namespace {

constexpr LiveOptions brief_connecting{.connect_timeout = std::chrono::milliseconds(200)};
constexpr LiveOptions brief_silence{std::chrono::seconds(100), std::chrono::seconds(1)};

void read_until_the_end(LiveDemuxer& demuxer) {
  while (demuxer.next()) {
  }
}

std::filesystem::path hls_playlist(const std::string& name, const std::string& segment) {
  return write_file(
      name, "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1.2,\n" + segment + "\n#EXT-X-ENDLIST\n");
}

/// Reads from a sender that may not be listening yet.
std::unique_ptr<LiveReader> reader_once_it_answers(const std::string& url) {
  for (int tries = 0;; ++tries) {
    try {
      return std::make_unique<LiveReader>(Input(url), DecoderOptions{}, std::stop_token(),
                                          patient_limits);
    } catch (const Error&) {
      if (tries == 2000) {
        throw;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
    }
  }
}

/// Expects consecutive frames of `camera_clip`, from a keyframe on.
void expect_camera_frames(LiveReader& reader) {
  const std::vector<Frame> frames = frames_read_by(reader, 5);
  ASSERT_EQ(frames.size(), 5);
  const auto number = [](const Frame& frame) { return (samples_of(frame).at(0) - 29) / 2; };
  EXPECT_EQ(number(frames[0]) % 10, 0);
  for (int i = 0; i < 5; ++i) {
    EXPECT_EQ(number(frames[i]), number(frames[0]) + i);
    EXPECT_NEAR(in_ms(frames[i].presentation.time), 40 * i, 10);
  }
}

TEST(Rtsp, PlaysAndNamesEachFailure) {
  RtspServer server({.has_sound = true, .needs_login = true});
  const Input input(server.url());
  {
    LiveReader reader(input, {}, {}, patient_limits);
    expect_camera_frames(reader);
    EXPECT_EQ(reader.info().audio_streams.size(), 1);
  }
  try {
    const LiveDemuxer refused(
        Input(fmt::format("rtsp://ada:wrong@127.0.0.1:{}/camera", server.port())), {},
        patient_limits);
    ADD_FAILURE() << "a wrong password was accepted";
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr("401"));
    EXPECT_EQ(dynamic_cast<const Unreachable*>(&error), nullptr);
  }

  LateStop reading;
  LateStop connecting;
  LiveDemuxer timed(input, {}, brief_silence);
  LiveDemuxer stopped(input, reading.token(), patient_limits);
  LiveDemuxer cut_off(input, {}, patient_limits);
  server.stall();
  EXPECT_THAT([&] { read_until_the_end(timed); }, fails_with("has sent nothing for 1 s"));
  reading.schedule();
  EXPECT_NO_THROW(read_until_the_end(stopped));
  EXPECT_THAT([&] { LiveDemuxer(input, {}, brief_connecting); },
              fails_with<Unreachable>("has not answered for 0.2 s"));
  connecting.schedule();
  EXPECT_THAT([&] { LiveDemuxer(input, connecting.token(), patient_limits); },
              fails_with("was stopped"));

  server.kill();
  try {
    read_until_the_end(cut_off);
  } catch (const Error& error) {  // the system closes the connection, or resets it
    EXPECT_THAT(error.what(), testing::HasSubstr("the connection is lost"));
  }
  EXPECT_THAT([&] { LiveDemuxer(input, {}); }, fails_with<Unreachable>("Connection refused"));
}

TEST(Sockets, CarryAStreamByTcpUdpRtpAndSrt) {
  for (const auto& [sender, receiver] :
       {std::pair("mpegts 'tcp://127.0.0.1:{}?listen'", "tcp://127.0.0.1:{}"),
        {"mpegts 'udp://127.0.0.1:{}?pkt_size=1316&localaddr=127.0.0.1'",
         "udp://127.0.0.1:{}?localaddr=127.0.0.1"},
        {"rtp_mpegts 'rtp://127.0.0.1:{}?localaddr=127.0.0.1'",
         "rtp://127.0.0.1:{}?localaddr=127.0.0.1"},
        {"mpegts 'srt://127.0.0.1:{}?mode=listener&passphrase=invented-words'",
         "srt://127.0.0.1:{}?passphrase=invented-words"}}) {
    SCOPED_TRACE(receiver);
    if (avio_find_protocol_name(receiver) == nullptr) {
      continue;  // SRT is optional in FFmpeg
    }
    const int port = free_port();
    const BackgroundProcess process(
        fmt::format("exec ffmpeg -v error -readrate 4 -i {} -an -c copy -f {}",
                    quoted(camera_clip()), fmt::format(fmt::runtime(sender), port)));
    expect_camera_frames(*reader_once_it_answers(fmt::format(fmt::runtime(receiver), port)));
  }
}

TEST(Http, AFileOnAServerBehavesAsAFile) {
  HttpServer server;
  // Noise, so that the file spans many blocks.
  const std::filesystem::path file = make_clip(
      "served.mp4", test_source(160, 120, 40) +
                        "-vf noise=alls=80:allf=t -pix_fmt yuv420p -preset ultrafast -qp 5 -g 10");
  const std::vector<Frame> all = frames_in_file(file);
  const Input input(server.url("private/served.mp4"));
  EXPECT_EQ(kind_of(input), InputKind::remote_file);
  {
    FrameReader reader(input, {});
    EXPECT_EQ(reader.index_now(), 40);
    for (const FrameNumber number : {35, 2, 39, 17}) {
      EXPECT_TRUE(samples_of(reader.read(number).value_or(Frame{})) == samples_of(all.at(number)));
    }
    EXPECT_EQ(describe(reader.damage()), "");
  }
  for (const std::filesystem::path& other :
       {streamed_clip("streamed.ts"), make_clip("served.tif", test_source(64, 48, 1)),
        make_clip("served.png", test_source(64, 48, 1))}) {
    const Input remote(server.url("files/" + other.filename().string() + "?version=2"));
    expect_same_video(frames_in_file(remote), frames_in_file(other));
  }
  EXPECT_THAT([&] { frames_in_file(Input(server.url("files/absent.mp4"))); }, fails_with("404"));

  // A connection that breaks is made again once, and a second break is not taken for damage.
  const std::string redirect = "redirect/x?" + server.url("breaking-once/served.mp4");
  expect_same_video(frames_in_file(Input(server.url(redirect))), all);
  EXPECT_THAT([&] { frames_in_file(Input(server.url("breaking/served.mp4"))); },
              fails_with("the connection is lost"));

  const auto reopen = [&] { const FrameReader reader(input, {}); };
  server.stall();
  {
    LateStop stop;
    const InterruptScope scope(stop.token());
    stop.schedule();
    EXPECT_THAT(reopen, fails_with("was stopped"));
  }
  server.kill();
  EXPECT_THAT(reopen, fails_with("Connection refused"));
  server.restart();
  std::string other = read_file(file);
  ++other.at(1000);
  write_file("served.mp4", other);
  EXPECT_THAT(reopen, fails_with("has changed since it was opened"));
}

TEST(Http, AStreamIsAskedForOnceAndItsStallIsNamed) {
  const HttpServer server;
  const std::filesystem::path file = streamed_clip("streamed.ts");
  const Input input(server.url("stream/streamed.ts"));
  EXPECT_EQ(kind_of(input), InputKind::stream);
  expect_same_video(frames_read_live(input), frames_in_file(file));
  EXPECT_EQ(server.requests(), "/stream/streamed.ts\n");

  LiveReader stalling(Input(server.url("stalling/streamed.ts")), {}, {}, brief_silence);
  EXPECT_EQ(frames_read_by(stalling, 30).size(), 30);
  EXPECT_THAT([&] { stalling.read(); }, fails_with("streamed.ts: has sent nothing for 1 s"));

  make_clip("served.mpjpeg", test_source(64, 48, 8) + "-f mpjpeg");
  const Input camera(server.url("camera/served.mpjpeg"));
  EXPECT_EQ(kind_of(camera), InputKind::real_time);
  EXPECT_EQ(frames_read_live(camera).size(), 8);
}

TEST(Http, ListsStayOnTheirOwnSideOfTheNetwork) {
  const HttpServer server;
  const std::filesystem::path file = streamed_clip("streamed.ts");
  const std::string segment = server.url("files/streamed.ts");
  for (const std::filesystem::path& local :
       {hls_playlist("local.m3u8", segment),
        write_file("local.ffconcat", "ffconcat version 1.0\nfile '" + segment + "'\n"),
        write_file("local.sdp",
                   fmt::format("v=0\nc=IN IP4 127.0.0.1\nm=video {} RTP/AVP 33\n", server.port())),
        write_file("local.mpd",
                   "<MPD profiles='urn:mpeg:dash:profile:isoff-on-demand:2011' type='static' "
                   "mediaPresentationDuration='PT1S'>"
                   "<Period><AdaptationSet contentType='video'><Representation id='0' "
                   "mimeType='video/mp2t'><BaseURL>" +
                       segment + "</BaseURL></Representation></AdaptationSet></Period></MPD>")}) {
    EXPECT_THROW(frames_in_file(local), Error) << local;
    Input followed(local);
    followed.follows = true;
    EXPECT_THROW(LiveDemuxer(followed, {}, {.growth_timeout = {}}), Error) << local;
  }
  EXPECT_EQ(server.requests(), "");

  const auto playing = [&](const std::string& path) {
    return [=, &server] { frames_read_live(Input(server.url(path))); };
  };
  hls_playlist("to-local.m3u8", "file://" + file.string());
  EXPECT_THAT(playing("files/to-local.m3u8"), fails_with("may name only HTTP URLs"));
  hls_playlist("to-nothing.m3u8", "absent.ts");
  EXPECT_THAT(playing("files/to-nothing.m3u8"),
              fails_with("absent.ts: cannot be opened: Server returned 404"));
  EXPECT_THAT(playing("redirect/x?file://" + file.string()), fails_with("cannot be opened"));
  EXPECT_THAT(playing("stream/local.ffconcat"), fails_with("is a list of other inputs"));
  EXPECT_THAT([&] { frames_in_file(Input(server.url("files/local.mpd"))); },
              testing::Throws<Error>());
  EXPECT_THAT(server.requests(), testing::Not(testing::HasSubstr("/files/streamed.ts")));

  write_file("served.key", "sixteen letters.");
  write_file("served.keyinfo", "served.key\nserved.key\n");
  streamed_clip("served.m3u8", "-hls_time 0.4 -hls_list_size 0 -hls_key_info_file served.keyinfo");
  expect_same_video(frames_read_live(Input(server.url("private/served.m3u8"))),
                    frames_in_file(file));
}

TEST(Https, EveryCertificateOnTheWayIsVerified) {
  const Certificate own("localhost");
  const Certificate foreign("camera.invalid");
  const HttpServer plain;
  const HttpServer good(own);
  const HttpServer misnamed(foreign);
  const std::filesystem::path file = streamed_clip("streamed.ts");
  const auto expect_refusals = [&](const HttpServer& server) {
    const std::string url = server.url("stream/streamed.ts");
    hls_playlist("to-tls.m3u8", url);
    for (const std::string& way :
         {url, plain.url("redirect/x?" + url), plain.url("files/to-tls.m3u8")}) {
      EXPECT_THAT([&] { frames_read_live(Input(way)); }, fails_with("TLS certificate")) << way;
    }
  };
  expect_refusals(good);
  EXPECT_EQ(good.requests(), "");

  const char* variable = "SSL_CERT_FILE";
  const char* set = std::getenv(variable);
  const std::string before = set != nullptr ? set : "";
  setenv(variable, write_file("trusted.pem", read_file(own.file) + read_file(foreign.file)).c_str(),
         1);
  expect_refusals(misnamed);
  const std::string by_address = fmt::format("https://127.0.0.1:{}/files/streamed.ts", good.port());
  EXPECT_THAT([&] { frames_in_file(Input(by_address)); }, fails_with("TLS certificate"));
  hls_playlist("tls.m3u8", "streamed.ts");
  EXPECT_NO_THROW(
      expect_same_video(frames_read_live(Input(good.url("files/tls.m3u8"))), frames_in_file(file)));
  EXPECT_NO_THROW(expect_same_video(frames_in_file(Input(good.url("files/streamed.ts"))),
                                    frames_in_file(file)));
  setenv(variable, before.c_str(), 1);
}

TEST(Passwords, AreInNoErrorAndNoLineOfFfmpegsLog) {
  const HttpServer server;
  hls_playlist("secret.m3u8", "absent.ts");
  const int level = av_log_get_level();
  av_log_set_level(AV_LOG_TRACE);
  ffmpeg::capture_log(false);
  testing::internal::CaptureStderr();
  std::string said;
  for (const std::string& url :
       {server.url("private/secret.m3u8"), server.url("files/absent.ts?token=s3cr"),
        fmt::format("rtsp://ada:{}@127.0.0.1:{}/a", test_password, free_port())}) {
    said += refusal_from([&] { frames_read_live(Input(url)); }).value_or(Refusal{}).reason + "\n";
  }
  said += testing::internal::GetCapturedStderr();
  ffmpeg::capture_log();
  av_log_set_level(level);
  EXPECT_THAT(said, testing::HasSubstr("Authorization: ***"));
  EXPECT_THAT(said, testing::Not(testing::HasSubstr("s3cr")));
  EXPECT_THAT(said, testing::Not(testing::HasSubstr("YWRhOnMzY3Iv")));  // the same in Base64
}

}  // namespace
}  // namespace blitlens::test
