#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/api/caller_image.hpp"
#include "core/render/pipeline.hpp"

namespace blitlens::api {

/// A Pipeline that follows a caller's images from one CUDA or OpenCL context to another, and orders
/// its work with the caller's stream. It stands behind Renderer and VideoWidget. One GL context has
/// to be current for every call but `swapchain`, and for the destructor.
class ImageRenderer : Immovable {
 public:
  /// Lists the GL contexts, as GLX or EGL knows them, that share objects with the current one.
  using ShareGroup = std::function<std::vector<const void*>()>;

  /// Without a share group, an OpenCL context that shares with GL is trusted to share with this
  /// one.
  explicit ImageRenderer(Recorder::Sink on_timings, ShareGroup share_group = {});
  ~ImageRenderer();

  const Settings& settings() const { return settings_; }
  // If one of these throws, nothing has changed.
  void set_strategy(std::string_view id);
  void set_filters(FilterChain filters);

  /// Empty if the strategy works.
  std::optional<Refusal> refusal_of(std::string_view id);
  /// The id of the strategy in use.
  std::string_view strategy();
  void reset_history() { pipeline_->start_generation("history"); }

  /// Publishes the image to the swapchain. If it throws, the texture before stays. An image that
  /// owns its memory is kept for `read_pixel`, and any other is the caller's again afterwards.
  void render(CallerImage image);

  Swapchain& swapchain() { return pipeline_->swapchain(); }
  const std::optional<FrameMetadata>& published() const { return pipeline_->published(); }
  /// Only if the last image owned its memory.
  std::optional<PixelReading> read_pixel(Point upright);
  /// Of the last image. Empty if it stayed on the GPU.
  std::string why_through_host();
  std::vector<std::string> kernel_warnings() const { return pipeline_->kernel_warnings(); }

  // See Pipeline.
  bool collect();
  void finish();

 private:
  class Scope;

  void configure(Settings settings);
  void move_to_context_of(const CallerImage& image);
  std::shared_ptr<const opencl::Device> adopted(const opencl::Device& callers) const;

  ShareGroup share_group_;
  std::unique_ptr<Pipeline> pipeline_;
  Settings settings_;
  Memory source_memory_ = Memory::host;  // of the last image
  CudaContext cuda_context_;             // that the CUDA backend is in; empty until it is used
  FrameNumber next_number_ = 0;
};

}  // namespace blitlens::api
