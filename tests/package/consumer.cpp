// A program that uses Blitlens as a dependency. It inverts a video, and checks the file written.

#include <iostream>

#include <blitlens/filters.hpp>
#include <blitlens/gl_interop.hpp>
#include <blitlens/video.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) {
    return 2;
  }
  auto frame = blitlens::VideoReader<cv::Mat>(argv[1]).read();
  if (!frame) {
    return 1;
  }
  const cv::Mat expected = frame->picture ^ cv::Scalar(255, 255, 255, 0);
  blitlens::Filters({"invert"}).run(frame->picture);
  blitlens::VideoWriter writer(argv[2], {.codec = "ffv1", .overwrite = true});
  writer.write(*frame);
  writer.finish();
  const auto written = blitlens::VideoReader<cv::Mat>(argv[2]).read();
  return written && cv::norm(written->picture, expected, cv::NORM_INF) == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
