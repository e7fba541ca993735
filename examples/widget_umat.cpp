// Shows the difference between consecutive frames, which OpenCV computes on UMats, without
// downloading the result.

#include <iostream>

#include <QApplication>
#include <QTimer>
#include <blitlens/video_widget.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: example-widget-umat FILE\n";
    return 2;
  }
  QApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
  const QApplication application(argc, argv);
  blitlens::VideoWidget widget;
  widget.share_with_opencv();  // before any UMat is made
  blitlens::VideoReader<cv::Mat> video(argv[1]);
  cv::UMat now;
  cv::UMat before;
  cv::UMat motion;
  QTimer timer;
  timer.callOnTimeout([&] {
    const auto frame = video.read();
    if (!frame) {
      QApplication::quit();
      return;
    }
    cv::swap(now, before);
    frame->picture.copyTo(now);
    cv::absdiff(now, before.size() == now.size() ? before : now, motion);
    cv::bitwise_or(motion, cv::Scalar(0, 0, 0, 255), motion);  // opaque
    widget.set_image(motion, blitlens::ChannelOrder::rgb);
    timer.start(std::chrono::round<std::chrono::milliseconds>(frame->info.duration));
  });
  timer.start();
  widget.show();
  QApplication::exec();
  const std::string why = widget.why_through_host().toStdString();
  std::cout << (why.empty() ? "Frames stayed on the GPU" : "Frames were downloaded: " + why)
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
