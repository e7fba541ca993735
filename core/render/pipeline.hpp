#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/gl/query_span.hpp"
#include "core/process/processor.hpp"
#include "core/render/pixel_probe.hpp"
#include "core/render/planner.hpp"
#include "core/render/prober.hpp"
#include "core/render/swapchain.hpp"
#include "core/source/decoder_choice.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

/// Takes frames through a filter chain and a strategy into GL textures. The viewer, the race,
/// `snapshot` and the library's Renderer and VideoWidget all drive this class.
///
/// To publish a frame is to hand its finished texture to the Swapchain, from which it is shown.
///
/// It has no thread of its own. It lives on one thread, with one GL context current. A call that
/// fails loses the frames that were not yet published, and no others.
class Pipeline : Immovable {
 public:
  /// The recorder's callback gets each frame's timings some time after the frame, from within a
  /// later call on this object.
  explicit Pipeline(const DeviceChoice& devices = {}, Recorder recorder = Recorder());
  ~Pipeline();

  Backends& backends() { return processor_.backends(); }
  Prober& prober() { return prober_; }
  KernelBuilds& kernel_builds() { return processor_.kernel_builds(); }
  KernelMonitor& kernel_monitor() { return backends().kernel_monitor(); }
  Swapchain& swapchain() { return swapchain_; }

  /// Changes devices, and leaves the pipeline unconfigured. Frames that lie on the old devices must
  /// not be submitted afterwards.
  void move_to(const DeviceChoice& devices);

  /// Applies settings to the frames that follow, and waits for user kernels to compile. If the
  /// settings cannot be met, it throws and changes nothing.
  void configure(const Settings& settings);
  /// Like the overload above, but gets compiled user kernels from `supply`, and so need not wait.
  void configure(const Settings& settings, const KernelSupply& supply);
  /// Lets `auto` choose again, if this frame differs in memory or size from those before. `submit`
  /// calls this itself.
  void adapt_to(const Frame& frame);
  /// The strategy in use, never `auto`. Null until `configure` has succeeded.
  const Strategy* strategy() const { return plan_.strategy; }
  /// Starts a new generation of timings and resets a temporal filter's history. Call it for a
  /// change that the frames' format does not show, such as another file. `change` is a label for
  /// the timings, in static storage.
  void start_generation(std::string_view change);

  /// Options for a reader that decodes into whatever memory suits the strategy in use at the time.
  DecoderOptions decoder_options(DecoderChoice choice);
  /// A pool to replace the one in those options, for a reader that runs beside the first. Its
  /// frames may have another size, and a pool keeps memory of one size.
  std::shared_ptr<FramePool> add_frame_pool();

  /// Starts a frame, and publishes the one before it if that is still pending. If the strategy
  /// makes the host wait for the device, this frame stays pending, so that the device works on it
  /// while the caller starts the next. Returns true if it had to allocate and register first, and
  /// so was slow.
  bool submit(const Frame& given);
  /// Publishes the pending frame, if the device has done its part by the deadline.
  void publish_by(Clock::time_point deadline);
  /// Submits and publishes a frame. GL may still be working on it afterwards. Returns the same as
  /// `submit`.
  bool render(const Frame& frame);

  /// Further frames that are due at once, as in playback above real time.
  struct DueFrames {
    std::function<bool()> has_next;
    std::function<std::optional<Frame>()> take;  ///< an empty result ends the batch
    /// Runs when a frame may have been published, before the next replaces it. May be empty.
    std::function<void()> on_published;
  };
  /// Like `submit`, but if the strategy can, `first` and a few frames from `due` share one switch
  /// between GL and the backend. None of those is published before all have been started.
  bool submit_batch(Frame first, const DueFrames& due);

  /// Describes the newest frame published to the swapchain.
  const std::optional<FrameMetadata>& published() const { return published_; }
  /// Reads a pixel of the newest published frame, by its position in the upright picture. Blocks
  /// until the texture is complete. It also reads the source frame, whose memory must still be
  /// valid.
  std::optional<PixelReading> read_pixel(Point upright);
  /// The statistics of a rectangle of that frame, by its position in the upright picture.
  std::optional<RegionReading> read_region(const Rect& upright);
  /// The results of Inspection::analyses for the newest frame that `collect` has found complete.
  const AnalysisResults& analysis_results() const { return analysis_results_; }

  /// The oldest frame that was discarded by the last failure, if any was.
  std::optional<FrameNumber> lost_frame() const { return lost_frame_; }
  /// How many published frames were replaced by a different frame before they were shown.
  std::int64_t unshown() const { return unshown_; }

  /// Blocks until no user kernel is running. Like every call that waits for a user kernel, it
  /// throws KernelTimeout if the time limit passes.
  void wait_for_kernels();
  // See Processor.
  std::vector<std::string> kernel_warnings() const { return processor_.kernel_warnings(); }
  std::vector<std::string> take_new_kernel_warnings() {
    return processor_.take_new_kernel_warnings();
  }
  /// Keeps an object until the pipeline ends, because destroying it would wait for a stuck kernel.
  template <class Owner>
  void defer_destruction(Owner owner) {
    deferred_objects_.push_back(std::make_shared<Owner>(std::move(owner)));
  }

  /// Blocks until every texture is complete and all timings have been delivered.
  void finish();
  /// Delivers the timings and releases the source frames that are done, without waiting. Returns
  /// true if some are not done yet.
  bool collect();

  /// Downloads the newest frame as it would be shown by default. No other thread may be showing the
  /// swapchain.
  Image read_back();

 private:
  /// What the pipeline keeps for one of the swapchain's slots.
  struct SlotResources {
    Swapchain::ForEachRole<std::unique_ptr<TransferPath>> paths;  ///< one into each texture
    std::optional<Frame> frame_in_flight;
    std::uint64_t analysis_serial = 0;    ///< serial number of the pending analyses, or 0
    bool has_abandoned_textures = false;  ///< still registered by paths on a stuck device

    /// Into the texture of the frame's own picture.
    TransferPath* path() const { return paths[Swapchain::picture].get(); }
  };
  /// A frame between `TransferPath::start` and `TransferPath::finish`.
  struct Started {
    std::size_t slot = 0;
    FrameNumber number = 0;
    const DeviceFence* fence = nullptr;
    StageTiming waiting{Stage::wait("device done"), Duration{}};
  };

  void run_or_close_paths(const std::function<void()>& work);
  auto read_published(const auto& place, const auto& place_in, const auto& read);
  void abandon_device();
  void switch_to(const Strategy& strategy);
  void pin_frames_with(std::optional<PinnedAllocator> allocator);
  void close_paths();

  // These are in pipeline_frames.cpp.
  bool can_batch(const Frame& first) const;
  bool render_batch(std::span<const Frame> frames, const std::function<void()>& on_published);
  Frame as_planned(const Frame& given) const;
  bool release_finished_frames();
  void check_source_format(const Frame& frame);
  void start(const Frame& frame, Started& started);
  bool wait_for_oldest(Clock::time_point deadline);
  void publish_oldest();

  // These are in pipeline_textures.cpp.
  bool prepare_slot(std::size_t index, const Frame& frame);
  const DeviceFence* start_textures(std::size_t index, const Frame& frame);
  void render_reference(TransferPath& path, const Frame& frame, const FrameMetadata& metadata);
  void render_unfiltered(TransferPath& path, const Frame& frame);

  Processor processor_;
  Prober prober_{processor_.backends()};
  std::shared_ptr<FramePool> frame_pool_ = std::make_shared<FramePool>();
  std::vector<std::weak_ptr<FramePool>> added_pools_;
  std::optional<PinnedAllocator> allocator_;  // the one that the pools use
  Swapchain swapchain_;
  std::array<SlotResources, Swapchain::full_length> resources_;
  SpanPool<gl::LatencySpan> latency_spans_;
  Recorder recorder_;
  std::vector<std::shared_ptr<void>> deferred_objects_;
  bool has_abandoned_device_ = false;

  Plan plan_;
  std::optional<Settings> adaptable_;  // the settings, if their strategy depends on the frames
  FrameTraits frames_;
  Generation generation_ = 0;
  std::string_view change_;
  PictureFormat source_format_;
  Memory source_memory_ = Memory::host;

  std::vector<Started> started_;  // oldest first; at most one between calls
  std::optional<FrameMetadata> published_;
  std::size_t published_slot_ = 0;
  std::optional<Frame> published_source_;
  std::optional<FrameNumber> lost_frame_;
  std::int64_t unshown_ = 0;

  AnalysisResults analysis_results_;
  std::uint64_t analyses_begun_ = 0;
  std::uint64_t newest_analysis_ = 0;
};

}  // namespace blitlens
