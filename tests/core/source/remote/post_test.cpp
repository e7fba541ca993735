// Tests what imshow sends besides plain images: tensors, annotations, keys and clicks.

#include <future>
#include <limits>
#include <list>
#include <type_traits>
#include <vector>

#include "tests/core/api/memory_fixtures.hpp"
#include "tests/core/source/remote/sender_and_receiver.hpp"

namespace blitlens::test {
namespace {

template <class Fixture>
class ImshowPost : public Fixture {
 protected:
  static constexpr bool is_on_cuda = std::is_same_v<Fixture, OnCuda>;

  /// The values in the fixture's memory, for the rest of the test.
  Tensor tensor_of(const cv::Mat& values) {
    return Tensor::of(kept_.emplace_back(Fixture::put(values)));
  }

  /// Throws unless the frame is in the fixture's memory.
  static cv::Mat pixels_in(const Frame& frame) {
    if constexpr (is_on_cuda) {
      return received_on_cuda(frame);
    } else {
      return blitlens::as_mat(std::get<HostPicture>(frame.picture), 0).clone();
    }
  }

  SenderAndReceiver both;

 private:
  std::list<typename Fixture::View> kept_;
};

using PostMemories = testing::Types<OnHost, OnCuda>;
TYPED_TEST_SUITE(ImshowPost, PostMemories);

cv::Mat as_floats(const cv::Mat& values) {
  cv::Mat floats;
  values.convertTo(floats, CV_32F);
  return floats;
}

TYPED_TEST(ImshowPost, PacksATensorOfAnyLayoutAndType) {
  const cv::Mat rgb = noise_mat({33, 21}, CV_8UC3, 1);
  std::vector<cv::Mat> planes;
  cv::split(rgb, planes);
  cv::Mat stacked;
  cv::vconcat(planes, stacked);
  Tensor chw = this->tensor_of(stacked);
  chw.height = rgb.rows;
  chw.channels = 3;
  chw.channel_stride = chw.row_stride * rgb.rows;
  this->both.send({chw.mirrored(), ChannelOrder::bgr});
  Frame frame = this->both.receive();
  cv::Mat mirrored;
  cv::flip(rgb, mirrored, 1);
  EXPECT_TRUE(agrees(this->pixels_in(frame), mirrored));
  EXPECT_EQ(frame.format().pixel.layout, Layout::bgr);
  EXPECT_EQ(frame.annotations, nullptr);

  Tensor flags = this->tensor_of((cv::Mat_<std::uint8_t>(1, 3) << 0, 1, 1));
  flags.type = ElementType::boolean;
  this->both.send({flags});
  EXPECT_TRUE(
      agrees(this->pixels_in(this->both.receive()), (cv::Mat_<std::uint8_t>(1, 3) << 0, 255, 255)));

  const cv::Mat doubles = (cv::Mat_<double>(1, 2) << -0.5, 3);
  this->both.send({this->tensor_of(doubles)});
  frame = this->both.receive();
  EXPECT_TRUE(agrees(this->pixels_in(frame), as_floats(doubles)));
  EXPECT_EQ(frame.annotations, nullptr);
}

TYPED_TEST(ImshowPost, ShowsIntegersAsLabelsUnlessTheCallerSaysOtherwise) {
  const cv::Mat labels = (cv::Mat_<int>(1, 3) << -100, 0, 70000);
  const auto hints_of = [&](const TensorImage& image) {
    this->both.send(image);
    const Frame frame = this->both.receive();
    EXPECT_TRUE(agrees(this->pixels_in(frame).reshape(1), as_floats(labels)));
    return frame.annotations ? frame.annotations->display : DisplayHints{};
  };
  EXPECT_EQ(hints_of({this->tensor_of(labels)}), DisplayHints{.colormap = Colormap::labels});
  EXPECT_EQ(hints_of({this->tensor_of(labels.reshape(3))}).range, (ValueRange{0, 255}));
  for (const DisplayHints& given :
       {DisplayHints{ValueRange{-1, 9}, Colormap::turbo}, DisplayHints{.fits_range = true}}) {
    EXPECT_EQ(hints_of({.pixels = this->tensor_of(labels), .options = {.display = given}}), given);
  }
}

TYPED_TEST(ImshowPost, AnnotationsArriveWithTheirImageAndNoOther) {
  const cv::Mat mask = noise_mat({5, 4}, CV_16UC1, 2);
  // The points outgrow the first buffer.
  const Annotations given{
      .boxes = {{{1.5F, 2, 3, 4}, {"<b>é</b>", 7, cv::Vec3b(1, 2, 3)}}, {{0, 0, 1, 1}}},
      .points = std::vector<LabelledPoint>(5000, {{3, 4}, {std::string(300, 'a')}}),
      .mask = TypeParam::put(mask),
      .mask_kind = MaskKind::soft,
      .mask_labels = {{}, {"road"}}};
  const cv::Mat image = noise_mat({8, 8}, CV_8UC3, 1);
  this->both.send(image, {given});
  const Frame frame = this->both.receive();
  ASSERT_TRUE(frame.annotations && frame.annotations->mask);
  const FrameAnnotations& annotations = *frame.annotations;
  EXPECT_EQ(annotations.boxes, given.boxes);
  EXPECT_TRUE(annotations.points == given.points);
  EXPECT_EQ(annotations.mask_kind, MaskKind::soft);
  EXPECT_EQ(annotations.mask_labels, given.mask_labels);
  EXPECT_TRUE(agrees(this->pixels_in(annotations.mask.value_or(Frame{})), mask));

  this->both.send(image, {given});
  this->both.send(image);
  EXPECT_EQ(this->both.receive().annotations, nullptr);
}

TYPED_TEST(ImshowPost, TakesBoxesPointsAndMasksAsTensors) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const cv::Mat pixels = noise_mat({9, 7}, CV_8UC1, 1);
  const cv::Mat mask = (cv::Mat_<int>(1, 2) << 0, 70000);
  TensorImage image{.pixels = this->tensor_of(pixels),
                    .options = {{.boxes = {{.label = {"cat"}}, {}}}},
                    .mask = this->tensor_of(mask),
                    .boxes = this->tensor_of((cv::Mat_<double>(2, 4) << 1, 2, 4, 6, 8, 7, 3, 1)),
                    .points = Tensor::of((cv::Mat_<int>(0, 2))),
                    .box_classes = this->tensor_of((cv::Mat_<int>(2, 1) << 3, 12))};
  this->both.send(image);
  Frame frame = this->both.receive();
  ASSERT_TRUE(frame.annotations && frame.annotations->mask);
  EXPECT_TRUE(agrees(this->pixels_in(frame), pixels));
  EXPECT_THAT(frame.annotations->boxes,
              testing::ElementsAre(LabelledBox{{1, 2, 3, 4}, {"cat", 3}},
                                   LabelledBox{{3, 1, 5, 6}, {"12", 12}}));
  EXPECT_THAT(frame.annotations->points, testing::IsEmpty());
  EXPECT_EQ(frame.annotations->mask_kind, MaskKind::labels);
  EXPECT_TRUE(agrees(this->pixels_in(frame.annotations->mask.value_or(Frame{})), as_floats(mask)));

  const cv::Mat instances = (cv::Mat_<float>(1, 6) << 0, 0, 0.9, 0.9, 0, 1);
  image = {.pixels = Tensor::of(pixels),
           .points = this->tensor_of((cv::Mat_<float>(1, 2) << 2.5, 3)),
           .point_classes = this->tensor_of((cv::Mat_<double>(1, 1) << nan)),
           .instance_masks = this->tensor_of(instances.reshape(2))};
  this->both.send(image);
  frame = this->both.receive();
  ASSERT_TRUE(frame.annotations && frame.annotations->mask);
  EXPECT_EQ(frame.memory(), Memory::host);
  EXPECT_THAT(frame.annotations->points, testing::ElementsAre(LabelledPoint{{2.5, 3}}));
  EXPECT_EQ(frame.annotations->mask_kind, MaskKind::instances);
  EXPECT_TRUE(agrees(this->pixels_in(frame.annotations->mask.value_or(Frame{})),
                     (cv::Mat_<std::uint16_t>(1, 3) << 0, 1, 2)));
}

TYPED_TEST(ImshowPost, LargeIntegersAreDistinctAsLabelsAndOtherwiseRounded) {
  const cv::Mat ids = (cv::Mat_<int>(4, 1) << 16777216, 16777217, 2000000001, 2000000002);
  TensorImage image{.pixels = this->tensor_of(ids),
                    .mask = this->tensor_of(ids),
                    .points = this->tensor_of(cv::Mat::zeros(4, 2, CV_32F)),
                    .point_classes = this->tensor_of(ids)};
  this->both.send(image);
  const Frame frame = this->both.receive();
  ASSERT_TRUE(frame.annotations && frame.annotations->mask);
  const cv::Mat1f labels = this->pixels_in(frame);
  EXPECT_EQ(labels(0), 16777216);
  EXPECT_GT(labels(1), labels(0));
  EXPECT_NE(labels(2), labels(3));
  EXPECT_NEAR(labels(3), 2e9, 1e5);
  EXPECT_TRUE(agrees(this->pixels_in(frame.annotations->mask.value_or(Frame{})), labels));
  for (const auto& sent : {frame.annotations->picture_integers, frame.annotations->mask_integers}) {
    const cv::Mat bytes = this->pixels_in(sent.value_or(WideIntegers{}).elements);
    EXPECT_THAT(cv::Mat1i(bytes.rows, 1, reinterpret_cast<int*>(bytes.data)),
                testing::ElementsAre(16777216, 16777217, 2000000001, 2000000002));
  }
  EXPECT_EQ(frame.annotations->points.at(2).label, (Label{"2000000001", 2000000001}));

  image.options.display.fits_range = true;
  this->both.send(image);
  EXPECT_TRUE(agrees(this->pixels_in(this->both.receive()), as_floats(ids)));
}

TYPED_TEST(ImshowPost, ABatchArrivesWhole) {
  std::vector<cv::Mat> sent;
  std::vector<TensorImage> batch;
  for (int index = 0; index < 40; ++index) {
    sent.push_back(noise_mat({200 + index, 99}, index % 2 == 0 ? CV_8UC3 : CV_32FC1, index));
    batch.push_back({.pixels = this->tensor_of(sent.back()),
                     .points = this->tensor_of((cv::Mat_<int>(1, 2) << index, 0))});
  }
  this->both.send_batch(batch);
  const std::vector<Frame> frames =
      next_produced(*this->both.receiver).value_or(ProducedFrame{}).batch;
  ASSERT_EQ(frames.size(), sent.size());
  for (std::size_t index = 0; index < sent.size(); ++index) {
    EXPECT_TRUE(agrees(this->pixels_in(frames[index]), sent[index])) << index;
    EXPECT_EQ(frames[index].annotations->points.at(0).position.x, static_cast<float>(index));
  }
}

TEST(ImshowPostBuilder, NamesWhatIsWrongWithATensorImage) {
  const cv::Mat grey(4, 4, CV_8U);
  const cv::Mat pairs(4, 4, CV_8UC2);
  const Tensor table = Tensor::of(grey);
  const std::vector<std::pair<std::string, TensorImage>> mistakes{
      {"1, 3 or 4 channels, and not 2", {Tensor::of(pairs)}},
      {"width is from 1", {Tensor{}}},
      {"address is null", {Tensor{.height = 1, .width = 1}}},
      {"points are N x 2 values, and not 4 x 4", {.pixels = table, .points = table}},
      {"4 boxes and 1 labels", {.pixels = table, .options = {{.boxes = {{}}}}, .boxes = table}},
      {"4 boxes and 16 classes", {.pixels = table, .boxes = table, .box_classes = table}},
      {"one channel, and not 2", {.pixels = table, .mask = Tensor::of(pairs)}},
      {"either a mask or", {.pixels = table, .mask = table, .instance_masks = table}},
      {"display range", {.pixels = table, .options = {.display = {ValueRange{2, 2}}}}}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { api::PostBuilder(nullptr).add(mistake.second); },
                is_refused_for(mistake.first));
  }
}

/// Takes all the events that have come, after waiting for any until the deadline.
remote::UnreadEvents events_taken_by(remote::Sender& sender, Clock::time_point deadline = {}) {
  remote::UnreadEvents taken;
  const auto take = [&](remote::UnreadEvents& unread) {
    taken.keys.swap(unread.keys);
    taken.clicks.swap(unread.clicks);
    return !taken.keys.empty() || !taken.clicks.empty();
  };
  sender.wait_for_events(take, deadline);
  return taken;
}

TEST(ImshowEvents, TheLatestKeysAndClicksAreKeptEvenAfterTheViewerHasGone) {
  SenderAndReceiver both;
  const std::shared_ptr<remote::EventWriter> viewer = both.receiver->events();
  EXPECT_THAT(events_taken_by(*both.sender).keys, testing::IsEmpty());
  const Click click{{3, 4}, MouseButton::middle, {.shift = true, .alt = true}, 5};
  viewer->post(click);
  for (int index = 0; index < 2000; ++index) {
    viewer->post(KeyPress{"é", {.control = true}, index});
  }
  viewer->post(KeyPress{std::string(31, 'a') + "é"});
  both.receiver.reset();
  EXPECT_FALSE(both.sender->is_connected());

  const remote::UnreadEvents events = events_taken_by(*both.sender, never);
  EXPECT_THAT(events.clicks, testing::ElementsAre(click));
  ASSERT_EQ(events.keys.size(), 256U);
  EXPECT_EQ(events.keys.front(), (KeyPress{"é", {.control = true}, 2000 - 255}));
  EXPECT_EQ(events.keys.back().key, std::string(31, 'a'));
  EXPECT_THAT(events_taken_by(*both.sender, never).keys, testing::IsEmpty());
}

TEST(ImshowEvents, AKeyOrTheEndOfTheConnectionEndsAWait) {
  SenderAndReceiver both;
  const auto start_waiting = [&] {
    auto wait =
        std::async(std::launch::async, [&] { return events_taken_by(*both.sender, never); });
    EXPECT_EQ(wait.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
    return wait;
  };
  auto wait = start_waiting();
  both.receiver->events()->post(KeyPress{"q"});
  EXPECT_THAT(wait.get().keys, testing::ElementsAre(KeyPress{"q"}));
  wait = start_waiting();
  both.receiver.reset();
  EXPECT_THAT(wait.get().keys, testing::IsEmpty());
}

}  // namespace
}  // namespace blitlens::test
