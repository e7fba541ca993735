// Renders GpuMats through a blur into a texture in this program's own GL context, using the
// strategy given on the command line, and draws the texture. At the end it prints the time of each
// stage of the last frame.

#include <iostream>
#include <optional>

#include <QGuiApplication>
#include <QOpenGLTextureBlitter>
#include <QOpenGLWindow>
#include <blitlens/renderer.hpp>
#include <blitlens/video.hpp>

namespace {

void print(const blitlens::FrameTimings& timings) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  for (const blitlens::StageTiming& timing : timings.stages) {
    std::cout << timing.stage.name << ": " << Milliseconds(timing.cost()).count() << " ms\n";
  }
  std::cout << "Bytes through the host: " << timings.host_bytes() << '\n';
}

class Window : public QOpenGLWindow {
 public:
  Window(const char* file, const char* strategy)
      : video_(file, {.type = CV_8UC3}), strategy_(strategy) {
    resize(960, 540);
  }

  ~Window() override { makeCurrent(); }  // the renderer's destructor needs its context

 protected:
  void paintGL() override try {
    if (!renderer_) {
      blitter_.create();
      renderer_.emplace(strategy_);
      renderer_->set_filters({"gaussian:size=31"});
    }
    blitlens::Renderer& renderer = *renderer_;

    const auto frame = video_.read();
    if (!frame) {
      renderer.finish();
      if (const auto timings = renderer.take_timings(); !timings.empty()) {
        print(timings.back());
      }
      QGuiApplication::exit(0);  // quit() would close the window while it is being painted
      return;
    }
    const cv::cuda::GpuMat& bgr = frame->picture.gpu_mat();  // or any other GpuMat
    const blitlens::RenderedTexture texture = renderer.render(bgr, /*stream=*/nullptr);

    blitter_.bind();
    blitter_.blit(texture.name, QMatrix4x4(), QOpenGLTextureBlitter::OriginTopLeft);
    blitter_.release();
    update();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    QGuiApplication::exit(1);
  }

 private:
  blitlens::VideoReader<blitlens::cuda::View> video_;
  const char* strategy_;
  QOpenGLTextureBlitter blitter_;
  std::optional<blitlens::Renderer> renderer_;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) {
    std::cerr << "usage: example-gpumat-to-texture FILE [STRATEGY]\n";
    return 2;
  }
  const QGuiApplication application(argc, argv);
  QSurfaceFormat format;
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  QSurfaceFormat::setDefaultFormat(format);

  Window window(argv[1], argc == 3 ? argv[2] : "cuda-texture");
  window.show();
  return QGuiApplication::exec();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
