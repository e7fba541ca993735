#include "blitlens/renderer.hpp"

#include <deque>
#include <iterator>
#include <tuple>
#include <utility>

#include "core/api/image_renderer.hpp"
#include "core/api/misuse.hpp"
#include "core/gl/context.hpp"
#include "core/gl/state_guard.hpp"
#include "core/image/mat.hpp"

namespace blitlens {

class Renderer::State : Immovable {
 public:
  State() {
    if (!context_) {
      api::reject("a Renderer needs a current GL context, and this thread has none");
    }
    gl::load_functions();
    renderer_ = std::make_unique<api::ImageRenderer>([this](const FrameTimings& timings) {
      if (timings_.size() == max_timings) {
        timings_.pop_front();
      }
      timings_.push_back(timings);
    });
  }

  ~State() {
    // In another context, deleting our GL names would delete the caller's objects of those names.
    if (gl::native_context() != context_) {
      std::ignore = renderer_.release();
    }
  }

  /// Calls `work(renderer)`, and saves and restores the caller's GL state around the call.
  auto in_context(const auto& work) {
    if (gl::native_context() != context_) {
      api::reject("the GL context in which this Renderer was made is not current");
    }
    const gl::StateGuard guard;
    return work(*renderer_);
  }

  RenderedTexture render(const api::CallerImage& image) {
    return in_context([&](api::ImageRenderer& renderer) {
      renderer.render(image);
      const std::optional<Swapchain::Shown> newest = renderer.swapchain().take_newest();
      return newest ? RenderedTexture{newest->texture.name(), cv_size(newest->texture.size())}
                    : RenderedTexture{};
    });
  }

  std::vector<FrameTimings> take_timings() {
    in_context([](api::ImageRenderer& renderer) { renderer.collect(); });
    std::deque<FrameTimings> taken = std::exchange(timings_, {});
    return {std::move_iterator(taken.begin()), std::move_iterator(taken.end())};
  }

 private:
  static constexpr std::size_t max_timings = 1024;

  std::optional<gl::NativeContext> context_ = gl::native_context();
  std::deque<FrameTimings> timings_;
  std::unique_ptr<api::ImageRenderer> renderer_;
};

Renderer::Renderer(std::string_view strategy) : state_(std::make_unique<State>()) {
  set_strategy(strategy);
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

std::vector<StrategyInfo> Renderer::strategies() {
  std::vector<StrategyInfo> all;
  for (const Strategy& strategy : blitlens::strategies()) {
    all.push_back({std::string(strategy.id), std::string(strategy.backend->name),
                   std::string(strategy.summary)});
  }
  return all;
}

std::string Renderer::why_unavailable(std::string_view strategy) {
  return state_->in_context([&](api::ImageRenderer& renderer) {
    return renderer.refusal_of(strategy).value_or(Refusal{}).reason;
  });
}

void Renderer::set_strategy(std::string_view strategy) {
  state_->in_context([&](api::ImageRenderer& renderer) { renderer.set_strategy(strategy); });
}

std::string Renderer::strategy() const {
  return state_->in_context(
      [](api::ImageRenderer& renderer) { return std::string(renderer.strategy()); });
}

void Renderer::set_filters(const Filters& filters) {
  state_->in_context(
      [&](api::ImageRenderer& renderer) { renderer.set_filters(detail::chain_of(filters)); });
}

void Renderer::set_filters(const std::vector<std::string>& specs) {
  set_filters(Filters(specs));
}

void Renderer::reset_history() {
  state_->in_context([](api::ImageRenderer& renderer) { renderer.reset_history(); });
}

RenderedTexture Renderer::render(const Surface<cv::Mat>& image) {
  return state_->render(api::CallerImage::of(image));
}

RenderedTexture Renderer::render(const Surface<cuda::View>& image, cudaStream_t stream) {
  return state_->render(api::CallerImage::of(image, stream));
}

RenderedTexture Renderer::render(const Surface<opencl::View>& image, cl_command_queue queue) {
  return state_->render(api::CallerImage::of(image, queue));
}

RenderedTexture Renderer::render(const cv::UMat& image, std::optional<ChannelOrder> order) {
  return api::with_image_of(
      image, order, [&](const api::CallerImage& wrapped) { return state_->render(wrapped); });
}

std::string Renderer::why_through_host() {
  return state_->in_context(
      [](api::ImageRenderer& renderer) { return renderer.why_through_host(); });
}

std::vector<FrameTimings> Renderer::take_timings() {
  return state_->take_timings();
}

void Renderer::finish() {
  state_->in_context([](api::ImageRenderer& renderer) { renderer.finish(); });
}

std::vector<std::string> Renderer::warnings() const {
  return state_->in_context(
      [](api::ImageRenderer& renderer) { return renderer.kernel_warnings(); });
}

}  // namespace blitlens
