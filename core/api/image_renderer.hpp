#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/api/caller_image.hpp"
#include "core/render/pipeline.hpp"

namespace blitlens::api {

/// The implementation of Renderer and VideoWidget: a Pipeline that moves to the CUDA or OpenCL
/// context of each image, and synchronises with the caller's stream. The same GL context must be
/// current for the destructor and for every call except `swapchain`.
class ImageRenderer : Immovable {
 public:
  /// Returns the GLX or EGL handles of the GL contexts that share objects with the current context.
  using ShareGroup = std::function<std::vector<const void*>()>;

  /// If `share_group` is empty, any OpenCL context with GL sharing is assumed to share with the
  /// current GL context.
  explicit ImageRenderer(Recorder::Sink on_timings, ShareGroup share_group = {});
  ~ImageRenderer();

  const Settings& settings() const { return settings_; }
  // If a setter throws, the settings are unchanged.
  void set_strategy(std::string_view id);
  void set_filters(FilterChain filters);

  /// Why the strategy does not work, or empty if it does.
  std::optional<Refusal> refusal_of(std::string_view id);
  /// The id of the strategy in use.
  std::string_view strategy();
  void reset_history() { pipeline_->start_generation("history"); }

  /// Renders the image and publishes it to the swapchain. If this throws, the previous texture
  /// stays. An image that owns its memory is kept for `read_pixel`; the caller may reuse any other
  /// image afterwards.
  void render(CallerImage image);

  Swapchain& swapchain() { return pipeline_->swapchain(); }
  const std::optional<FrameMetadata>& published() const { return pipeline_->published(); }
  /// Reads a pixel of the last image. Call it only if that image owned its memory.
  std::optional<PixelReading> read_pixel(Point upright);
  /// Why the last image passed through host memory, or empty if it stayed on the GPU.
  std::string why_through_host();
  std::vector<std::string> kernel_warnings() const { return pipeline_->kernel_warnings(); }

  // See Pipeline.
  bool collect();
  void finish();

 private:
  class Scope;

  void configure(Settings settings);
  void move_to_context_of(const CallerImage& image);
  std::shared_ptr<const opencl::Device> adopt_device(const opencl::Device& callers) const;

  ShareGroup share_group_;
  std::unique_ptr<Pipeline> pipeline_;
  Settings settings_;
  Memory source_memory_ = Memory::host;  // where the last image was stored
  CudaContext cuda_context_;             // the CUDA backend's context; empty until first use
  FrameNumber next_number_ = 0;
};

}  // namespace blitlens::api
