#include <cstring>
#include <fstream>
#include <functional>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include <sys/mman.h>
#include <sys/socket.h>

#include "tests/core/api/memory_fixtures.hpp"
#include "tests/core/source/remote/sender_and_receiver.hpp"

namespace blitlens::test {
namespace {

cv::Mat received_plane(const Frame& frame, int plane = 0) {
  return blitlens::as_mat(std::get<HostPicture>(frame.picture), plane).clone();
}

/// The bytes of imshow's shared memory that this process has mapped.
std::size_t mapped_shared_bytes() {
  std::ifstream maps("/proc/self/maps");
  std::size_t bytes = 0;
  for (std::string line; std::getline(maps, line);) {
    if (line.find("blitlens-imshow") != std::string::npos) {
      bytes += std::stoull(line.substr(line.find('-') + 1), nullptr, 16) -
               std::stoull(line, nullptr, 16);
    }
  }
  return bytes;
}

TEST(ImshowConnection, CarriesEveryTypeOfImageUnchanged) {
  const SenderAndReceiver both;
  EXPECT_EQ(both.receiver->title(), "a title");
  std::vector<int> types{CV_8UC1, CV_8UC3, CV_8UC4};
  types.insert(types.end(), deep_types.begin(), deep_types.end());
  Duration time{-1};
  for (const int type : types) {
    for (const ChannelOrder order : {ChannelOrder::bgr, ChannelOrder::rgb}) {
      cv::Mat region = noise_mat({40, 30}, type, type)(cv::Rect(3, 2, 31, 17));
      const cv::Mat expected = region.clone();
      const Surface<cv::Mat> image(region, order, {.transfer = Transfer::pq, .peak_nits = 600});
      both.send(image);
      region = cv::Scalar::all(0);
      const Frame frame = both.receive();
      EXPECT_EQ(frame.format(), api::picture_of(image, order).format) << cv::typeToString(type);
      EXPECT_TRUE(agrees(received_plane(frame), expected)) << cv::typeToString(type);
      EXPECT_GT(frame.presentation.time, time);
      time = frame.presentation.time;
    }
  }
  EXPECT_EQ(both.receiver->status().live.dropped, 0);
}

TEST(ImshowConnection, CarriesPlanesWithTheirTagsAndGeometry) {
  const SenderAndReceiver both;
  const ColourTags tags{Matrix::bt2020, Range::full, Siting::top_left, Transfer::hlg,
                        Primaries::p3};
  const FrameInfo geometry{.rotation = 90, .pixel_aspect = {4, 3}};
  for (const int bits : {8, 10, 12, 16}) {
    const int depth = bits == 8 ? CV_8U : CV_16U;
    const auto chroma = [&](int channels, unsigned seed) {
      return noise_mat({17, 11}, CV_MAKETYPE(depth, channels), seed);
    };
    const cv::Mat y = noise_mat({33, 21}, depth, 1);
    for (const auto& planes : {YuvPlanes(y, chroma(2, 2), tags),
                               YuvPlanes<cv::Mat>::planar(y, chroma(1, 3), chroma(1, 4), tags)}) {
      const HostPicture sent = api::picture_of(planes.with_depth(bits), ChannelOrder::bgr);
      both.send(sent, {.info = geometry});
      const Frame frame = both.receive();
      ASSERT_EQ(frame.format(), sent.format) << describe(sent.format);
      for (int plane = 0; plane < sent.format.pixel.plane_count(); ++plane) {
        EXPECT_TRUE(agrees(received_plane(frame, plane), blitlens::as_mat(sent, plane)));
      }
      EXPECT_EQ(frame.presentation.orientation, api::presentation_of(geometry).orientation);
      EXPECT_EQ(frame.presentation.pixel_aspect, (Ratio{4, 3}));
    }
  }
}

TEST(ImshowConnection, CarriesAnIccProfile) {
  const SenderAndReceiver both;
  const cv::Mat image = noise_mat({4, 4}, CV_16UC3, 1);
  HostPicture picture = api::picture_of(image, ChannelOrder::bgr);
  picture.format.colour.icc_profile.bytes = std::make_shared<std::vector<std::uint8_t>>(5000, 7);
  picture.format.colour.has_srgb_curve = true;
  both.send(picture);
  EXPECT_EQ(both.receive().format(), picture.format);
}

TEST(ImshowConnection, AReceiverThatDoesNotReadCostsBoundedMemoryAndGetsTheNewest) {
  const std::size_t before = mapped_shared_bytes();
  {
    const SenderAndReceiver both;
    const cv::Mat whole = noise_mat({2048, 2500}, CV_8U, 1);
    const std::size_t at_first = mapped_shared_bytes();
    // More images than the socket has room for messages, and no two in a row of one size.
    constexpr int count = 2000;
    for (int index = 1; index < count; ++index) {
      both.send(whole(cv::Rect(0, 0, index % 100 == 0 ? whole.cols : 1 + (index % 7), index)));
    }
    both.send(whole);
    const Frame frame = both.receive();
    EXPECT_TRUE(agrees(received_plane(frame), whole));
    EXPECT_EQ(both.receiver->status().live.dropped, count - 1);
    // Each side maps each slot, and a buffer has less than twice the size of the largest image.
    EXPECT_LT(mapped_shared_bytes() - at_first, whole.total() * 2 * remote::slot_count * 2);
    EXPECT_GE(mapped_shared_bytes() - at_first, whole.total() * 2);
  }
  EXPECT_EQ(mapped_shared_bytes(), before);
}

TEST(ImshowConnection, NoImageIsTornOrChangedWhileThreadsKeepSending) {
  const SenderAndReceiver both;
  std::vector<Frame> frames;
  {
    const auto keep_sending = [&](const std::stop_token& stop, int level) {
      for (cv::Mat image(64, 64, CV_8U); !stop.stop_requested(); level += 2) {
        both.send(image.setTo(level % 250));
        std::this_thread::yield();
      }
    };
    const std::jthread even(keep_sending, 0);
    const std::jthread odd(keep_sending, 1);
    while (frames.size() < 40) {
      frames.push_back(both.receive());
    }
  }
  both.send(cv::Mat(64, 64, CV_8U, cv::Scalar(255)));
  EXPECT_EQ(received_plane(both.receive()).at<std::uint8_t>(0), 255);
  for (const Frame& frame : frames) {
    const cv::Mat image = received_plane(frame);
    EXPECT_EQ(cv::countNonZero(image != image.at<std::uint8_t>(0)), 0);
    EXPECT_LT(image.at<std::uint8_t>(0), 250);
  }
}

TEST(ImshowConnection, TheLastImageOutlivesItsSender) {
  int ends = 0;
  SenderAndReceiver both({.on_end = [&] { ++ends; }});
  const cv::Mat image = noise_mat({8, 8}, CV_8UC3, 1);
  both.send(image);
  both.sender.reset();  // with the receiver's `started` unread, which resets the connection
  const Frame frame = both.receive();
  EXPECT_EQ(both.receiver->status().live.connection, Connection::receiving);
  EXPECT_FALSE(next_received(*both.receiver));
  EXPECT_EQ(both.receiver->status().live.connection, Connection::ended);
  EXPECT_EQ(both.receiver->status().live.problem, "");
  EXPECT_EQ(ends, 1);
  const Frame kept = both.receiver->keep(frame);
  both.receiver.reset();
  EXPECT_TRUE(agrees(received_plane(kept), image));
}

TEST(ImshowConnection, ASenderOutlivesItsReceiverAndFreesItsMemory) {
  const std::size_t before = mapped_shared_bytes();
  SenderAndReceiver both;
  EXPECT_TRUE(both.sender->is_connected());
  EXPECT_TRUE(both.sender->has_viewer_started());
  EXPECT_FALSE(both.sender->wait_for_end(Clock::now()));
  both.receiver.reset();
  both.send(noise_mat({8, 8}, CV_8U, 1));  // SIGPIPE would end the test program here
  EXPECT_TRUE(both.sender->wait_for_end(never));
  EXPECT_FALSE(both.sender->is_connected());
  both.send(noise_mat({8, 8}, CV_8U, 1));
  EXPECT_EQ(both.sender->take_problem(), std::nullopt);
  EXPECT_EQ(mapped_shared_bytes(), before);
}

TEST(ImshowConnection, AStopLosesNothingAndANewSetupRepeatsTheImage) {
  int closes = 0;
  const SenderAndReceiver both({.on_close = [&] { ++closes; }});
  EXPECT_FALSE(next_received(*both.receiver, std::chrono::milliseconds(5)));
  EXPECT_EQ(both.receiver->status().live.connection, Connection::connecting);
  const cv::Mat image = noise_mat({8, 8}, CV_8U, 1);
  both.send(image);
  const Frame first = both.receive();
  both.receiver->configure({.is_cuda_usable = false});
  const Frame again = both.receive();
  EXPECT_TRUE(agrees(received_plane(again), image));
  EXPECT_GT(again.presentation.time, first.presentation.time);

  both.sender->close();
  EXPECT_FALSE(next_received(*both.receiver));
  EXPECT_EQ(closes, 1);
}

/// A sender whose every step a test can get wrong.
struct ScriptedSender {
  explicit ScriptedSender(
      std::pair<remote::Descriptor, remote::Descriptor> sockets = remote::make_socket_pair())
      : socket(sockets.first.get()), channel(std::move(sockets.first)) {
    const remote::Message hello{.descriptor = remote::create_shared_memory(sizeof *control)};
    mapping = std::make_unique<remote::SharedMemory>(hello.descriptor, sizeof *control);
    control = &mapping->as<remote::ControlBlock>();
    channel.send(hello);
    receiver =
        std::make_unique<remote::Receiver>(std::move(sockets.second), remote::Receiver::Options{});
    buffer.descriptor = remote::create_shared_memory(buffer.bytes);
  }

  std::optional<Frame> post() const {
    std::vector<std::uint8_t> description;
    remote::write_description({.images = std::vector(images, image)}, description);
    if (images > 0) {
      std::memcpy(&description.at(sizeof images), &header, sizeof header);
    }
    // This fails, rightly, for the mistakes that concern the descriptor.
    std::ignore =
        pwrite(buffer.descriptor.get(), description.data(), description.size(), description_offset);
    channel.send(buffer);
    control->headers.fill({.host_buffer = host_buffer,
                           .description_offset = description_offset,
                           .description_bytes = description.size() - cut_bytes,
                           .queued_buffer = queued_buffer});
    control->mailbox = slot | remote::unread;
    return next_received(*receiver);
  }

  int socket;
  remote::Channel channel;
  std::unique_ptr<remote::SharedMemory> mapping;
  remote::ControlBlock* control = nullptr;
  std::unique_ptr<remote::Receiver> receiver;
  std::uint32_t slot = remote::senders_first_slot;
  static constexpr off_t description_offset = 512;
  remote::Message buffer{remote::MessageKind::buffer, slot, 1, 2048};
  std::uint64_t host_buffer = 1;
  std::uint64_t queued_buffer = 0;
  std::size_t images = 1;
  std::size_t cut_bytes = 0;
  remote::PostedImage image{.format = {.size = {8, 8}}, .pixels = {.bytes = 256}};
  remote::PictureHeader header = remote::header_of({.size = {8, 8}}, {});
};

TEST(ImshowConnection, AReceiverRefusesWhatBreaksTheProtocol) {
  EXPECT_TRUE(ScriptedSender().post());
  const auto send_bytes = [](const ScriptedSender& sender, remote::MessageHeader header, int more) {
    std::vector<char> packet(sizeof header + remote::longest_text + 1);
    std::memcpy(packet.data(), &header, sizeof header);
    ASSERT_GT(::send(sender.socket, packet.data(), sizeof header + more, 0), 0);
  };
  using Mistake = std::function<void(ScriptedSender&)>;
  const std::vector<std::pair<std::string, Mistake>> mistakes{
      {"width is from 1 to 16384, not 0", [](auto& s) { s.header.width = 0; }},
      {"height is from 1 to 16384, not -8", [](auto& s) { s.header.height = -8; }},
      {"wrong number of bytes", [](auto& s) { s.header.height = 9; }},
      {"256 bytes at 2048 are outside", [](auto& s) { s.image.pixels.offset = 2048; }},
      {"outside a buffer of 0", [](auto& s) { s.image.pixels.is_queued = true; }},
      {"outside a buffer", [](auto& s) { s.image.box_corners = {.bytes = SIZE_MAX}; }},
      {"not aligned", [](auto& s) { s.image.pixels.offset = 1; }},
      {"cut short", [](auto& s) { s.cut_bytes = 1; }},
      {"no image", [](auto& s) { s.images = 0; }},
      {"from 1 to 1", [](auto& s) { s.image.annotations.display.range = ValueRange{1, 1}; }},
      {"layout", [](auto& s) { s.header.layout = 8; }},
      {"cannot be RGBA 12-bit", [](auto& s) { s.header.depth = 12; }},
      {"cannot be RGBA 8-bit float", [](auto& s) { s.header.is_float = 1; }},
      {"matrix", [](auto& s) { s.header.matrix = 99; }},
      {"ICC profile", [](auto& s) { s.header.icc_bytes = remote::largest_icc_profile + 1; }},
      {"pixel aspect", [](auto& s) { s.header.aspect_height = 0; }},
      {"never sent", [](auto& s) { s.host_buffer = 2; }},
      {"invalid slot 3", [](auto& s) { s.slot = 3; }},
      {"invalid slot 2", [](auto& s) { s.slot = remote::receivers_first_slot; }},
      {"about a buffer", [](auto& s) { s.buffer.slot = 3; }},
      {"about a buffer", [](auto& s) { s.buffer.descriptor = {}; }},
      {"2048 bytes instead of 8192", [](auto& s) { s.buffer.bytes = 8192; }},
      {"not sealed",
       [](auto& s) {
         s.buffer.descriptor = remote::Descriptor(memfd_create("open", MFD_CLOEXEC));
       }},
      {"out of place", [](auto& s) { s.buffer.kind = remote::MessageKind::hello; }},
      {"not in imshow's protocol", [&](auto& s) { send_bytes(s, {.magic = {}}, 0); }},
      {"unknown kind 77", [&](auto& s) { send_bytes(s, {.kind = 77}, 0); }},
      {"wrong length", [&](auto& s) { send_bytes(s, {}, -1); }},
      {"wrong length", [&](auto& s) { send_bytes(s, {}, int{remote::longest_text} + 1); }},
  };
  for (const auto& [cause, make_mistake] : mistakes) {
    ScriptedSender sender;
    make_mistake(sender);
    EXPECT_THAT(message_thrown_by([&] { sender.post(); }), testing::HasSubstr(cause));
  }
}

TEST(ImshowConnection, ACudaImageThatCannotBeReadIsReportedAndLaterImagesAreShown) {
  ScriptedSender sender;
  sender.channel.send({.kind = remote::MessageKind::buffer,
                       .slot = sender.slot,
                       .buffer = 7,
                       .bytes = 256,
                       .text = "no such GPU",
                       .descriptor = remote::create_shared_memory(256)});
  sender.queued_buffer = 7;
  EXPECT_FALSE(sender.post());
  const LiveStatus status = sender.receiver->status().live;
  EXPECT_EQ(status.connection, Connection::stalled);
  EXPECT_THAT(status.problem, testing::StartsWith("a CUDA image cannot be read: "));
  EXPECT_EQ(sender.channel.receive().value_or(remote::Message{}).text, status.problem);

  sender.buffer.slot = remote::receivers_first_slot;
  sender.buffer.buffer = 2;
  sender.slot = sender.buffer.slot;
  sender.host_buffer = 2;
  sender.queued_buffer = 0;
  EXPECT_TRUE(sender.post());
  EXPECT_EQ(sender.receiver->status().live.problem, "");
}

TEST(ImshowConnection, ASenderWakesOnlyAReceiverThatIsNotPolling) {
  auto [senders, receivers] = remote::make_socket_pair();
  SenderAndReceiver both;
  both.sender = std::make_unique<remote::Sender>(std::move(senders), "a title");
  remote::Channel channel(std::move(receivers));
  const remote::SharedMemory memory(channel.receive().value_or(remote::Message{}).descriptor,
                                    sizeof(remote::ControlBlock));
  auto& control = memory.as<remote::ControlBlock>();
  for (const bool is_polling : {true, false}) {
    control.is_receiver_polling = is_polling ? 1 : 0;
    control.mailbox &= ~remote::unread;
    both.send(noise_mat({8, 8}, CV_8U, 1));
    bool was_woken = false;
    while (const std::optional<remote::Message> message = channel.receive()) {
      was_woken = was_woken || message->kind == remote::MessageKind::picture;
    }
    EXPECT_NE(was_woken, is_polling);
  }
}

TEST(ImshowConnection, EitherSideNamesAnotherVersion) {
  const remote::MessageHeader newer{.version = remote::protocol_version + 1};
  const std::string cause =
      fmt::format("versions {} and {}", remote::protocol_version, newer.version);

  auto sockets = remote::make_socket_pair();
  ASSERT_GT(::send(sockets.first.get(), &newer, sizeof newer, 0), 0);
  EXPECT_THAT(message_thrown_by([&] { remote::Receiver(std::move(sockets.second), {}); }),
              testing::HasSubstr(cause));

  auto [senders, receivers] = remote::make_socket_pair();
  remote::Sender sender(std::move(senders), "a title");
  ASSERT_GT(::send(receivers.get(), &newer, sizeof newer, 0), 0);
  EXPECT_FALSE(sender.is_connected());
  EXPECT_THAT(sender.take_problem(), testing::Optional(testing::HasSubstr(cause)));
}

}  // namespace
}  // namespace blitlens::test
