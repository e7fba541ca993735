#include "blitlens/renderer.hpp"

#include <deque>
#include <iterator>
#include <tuple>
#include <utility>

#include "core/api/image_renderer.hpp"
#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/gl/context.hpp"
#include "core/gl/display_pass.hpp"
#include "core/gl/draw_state_guard.hpp"
#include "core/gl/state_guard.hpp"

namespace blitlens {
namespace api {

/// Makes the RGBA8 texture that shows a texture of values.
class ShownTexture {
 public:
  const gl::Texture& of(const gl::Texture& values, const DisplayTable& table) {
    const gl::DrawStateGuard guard;
    if (!texture_ || texture_->size() != values.size()) {
      texture_ = std::make_unique<gl::Texture>(values.size());
    }
    pass_.run({values, table}, *texture_, {.size = values.size()});
    return *texture_;
  }

 private:
  gl::DisplayPass pass_;
  std::unique_ptr<gl::Texture> texture_;
};

}  // namespace api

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
      std::ignore = shown_.release();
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
      return newest ? textures_for(newest->texture, newest->metadata.result) : RenderedTexture{};
    });
  }

  void set_display(const DisplaySettings& settings) { display_ = api::checked_display(settings); }

  std::vector<FrameTimings> take_timings() {
    in_context([](api::ImageRenderer& renderer) { renderer.collect(); });
    std::deque<FrameTimings> taken = std::exchange(timings_, {});
    return {std::move_iterator(taken.begin()), std::move_iterator(taken.end())};
  }

 private:
  static constexpr std::size_t max_timings = 1024;

  RenderedTexture textures_for(const gl::Texture& values, const WorkingFormat& format) {
    RenderedTexture rendered{
        values.name(),
        cv_size(values.size()),
        {values.name(), cv_type(values.format()), format.full_scale, api::tags_of(format.colour)}};
    if (const DisplayTable table = display_table(format, display_);
        table || format.pixel != rgba8) {
      if (!shown_) {
        shown_ = std::make_unique<api::ShownTexture>();
      }
      rendered.name = shown_->of(values, table).name();
    }
    return rendered;
  }

  std::optional<gl::NativeContext> context_ = gl::native_context();
  std::deque<FrameTimings> timings_;
  std::unique_ptr<api::ImageRenderer> renderer_;
  DisplaySettings display_;
  std::unique_ptr<api::ShownTexture> shown_;  // null until an image needs it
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

void Renderer::set_display(const DisplaySettings& settings) {
  state_->set_display(settings);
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

cv::Mat Renderer::read_values() {
  return state_->in_context([](api::ImageRenderer& renderer) {
    const std::optional<Swapchain::Shown> newest = renderer.swapchain().take_newest();
    return newest ? newest->texture.read_values() : cv::Mat();
  });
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
