// The usual way again: the filtered UMat comes down as RGBA, and the CPU does the rest.
#include "core/backend/renderer.hpp"

#include "core/opencv/inlet.hpp"

namespace blitlens::opencv {
namespace {

class UMatRenderer final : public Renderer {
 public:
  explicit UMatRenderer(Backends& backends)
      : backend_(&backends.get<Backend>()),
        inlet_(*backend_),
        passes_(*backend_),
        finisher_(cpu::open_renderer(backends)) {}

  void render(const Frame& frame, const Work& work, const Rendition& rendition) override {
    rehearse(frame, work);
    device_.copyTo(host_);
    finisher_->render({HostPicture::packed({.size = frame.format().size}, host_.data)}, {},
                      rendition);
  }

  void rehearse(const Frame& frame, const Work& work) override {
    const UMatPicture& picture = inlet_.admit(frame, unrecorded_);
    device_.create(picture.format.size.height, picture.format.size.width, CV_8UC4);
    passes_.run(picture, frame.presentation.number, work, device_, unrecorded_);
    backend_->drain();
  }

 private:
  Backend* backend_;
  UMatInlet inlet_;
  Passes<Backend> passes_;
  cv::UMat device_;
  cv::Mat host_;
  std::unique_ptr<Renderer> finisher_;
  Recorder unrecorded_;
};

}  // namespace

std::unique_ptr<Renderer> open_renderer(Backends& backends) {
  return std::make_unique<UMatRenderer>(backends);
}

}  // namespace blitlens::opencv
