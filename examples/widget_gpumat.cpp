// Plays a video from NVDEC in the widget. The pixels never leave the GPU.

#include <iostream>

#include <QApplication>
#include <QTimer>
#include <blitlens/video_widget.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: example-widget-gpumat FILE\n";
    return 2;
  }
  QApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
  const QApplication application(argc, argv);
  blitlens::VideoWidget widget;
  blitlens::VideoReader<blitlens::cuda::View> video(argv[1]);
  QTimer timer;
  timer.callOnTimeout([&] {
    const auto frame = video.read();
    if (!frame) {
      QApplication::quit();
      return;
    }
    const cv::cuda::GpuMat& mat = frame->picture.gpu_mat();  // or any other GpuMat
    widget.set_image(mat, nullptr, blitlens::ChannelOrder::rgb);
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
