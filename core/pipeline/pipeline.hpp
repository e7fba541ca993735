#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/backend/backends.hpp"
#include "core/gl/query_span.hpp"
#include "core/pipeline/decoder_choice.hpp"
#include "core/pipeline/kernel_builds.hpp"
#include "core/pipeline/pixel_probe.hpp"
#include "core/pipeline/planner.hpp"
#include "core/pipeline/prober.hpp"
#include "core/pipeline/swapchain.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

/// Takes decoded frames to finished textures. A plain synchronous object: the window, the tests
/// and the subcommands all run this same code. Its whole life is on one thread, with one GL
/// context current. A call that fails loses the frames that were not yet published, and no others.
class Pipeline : Immovable {
 public:
  /// The recorder's sink gets each frame's ledger, some time after the frame, from a later call on
  /// this object.
  explicit Pipeline(const DeviceChoice& devices = {}, Recorder recorder = Recorder());
  ~Pipeline();

  Backends& backends() { return backends_; }
  Prober& prober() { return prober_; }
  KernelBuilds& kernel_builds() { return kernel_builds_; }
  KernelMonitor& kernel_monitor() { return backends_.kernel_monitor(); }
  Swapchain& swapchain() { return swapchain_; }

  /// Leaves it unconfigured. No NVDEC frame from before may be submitted after.
  void move_to(const DeviceChoice& devices);

  /// Applies to the frames after this. Throws and changes nothing if it cannot. It waits for
  /// users' kernels to compile, unless they have another supply.
  void configure(const Settings& settings);
  void configure(const Settings& settings, const KernelSupply& supply);
  /// The one in use, never `auto`. Null until `configure` has succeeded.
  const Strategy* strategy() const { return plan_.strategy; }
  /// Starts a new configuration, for a change that the frames themselves would not reveal.
  void restart_figures(std::string_view change);

  /// For a reader that decodes into whatever memory suits the strategy in use at the time.
  DecoderOptions decoder_options(DecoderChoice choice);

  /// Starts a frame, and publishes the one before it if that is still due. On a route where the
  /// host has to wait for the device, this one is then due in its turn, and the two overlap. True
  /// if it had to allocate and register first, and so was slow.
  bool submit(const Frame& frame);
  /// Publishes the frame that is due, if the device has done its part by then.
  void publish_by(Clock::time_point deadline);
  /// Both at once. GL may still be working on the frame.
  bool render(const Frame& frame);

  /// Of the newest frame in the swapchain.
  const std::optional<Caption>& published() const { return published_; }
  /// Of that frame, by its place in the upright picture. Blocks until its texture is complete.
  std::optional<PixelReading> read_pixel(Point upright);
  /// Of the newest frame that has been collected. Null unless the settings ask for it.
  const std::shared_ptr<const Histogram>& histogram() const { return histogram_; }

  /// The oldest of those that the last failure lost, if it lost any.
  std::optional<FrameNumber> lost_frame() const { return lost_frame_; }
  /// How many frames gave way to a different one before they were shown.
  std::int64_t unshown() const { return unshown_; }

  /// Blocks until no user's kernel is running. Like any call that has to wait for one, it throws
  /// KernelTimeout if that takes too long.
  void wait_for_kernels();
  /// As KernelBuild::warning, for the kernels in use.
  std::vector<std::string> kernel_warnings() const {
    return blitlens::kernel_warnings(plan_.passes);
  }
  /// Keeps something until the pipeline ends, since destroying it would wait for a stuck kernel.
  template <class Owner>
  void set_aside(Owner owner) {
    set_aside_.push_back(std::make_shared<Owner>(std::move(owner)));
  }

  /// Blocks until every texture is complete and every ledger delivered.
  void finish();
  /// Delivers the ledgers and releases the frames that are done. True if some are not yet.
  bool collect();

  /// The newest frame as its texture holds it. Only where no other thread shows the swapchain.
  Image read_back();

 private:
  /// What goes with one of the swapchain's slots.
  struct Equipment {
    std::unique_ptr<Lane> lane;
    std::unique_ptr<Lane> original_lane;
    std::optional<Frame> frame_in_flight;
    std::uint64_t counting = 0;  ///< the serial number of the histogram in the making, if any
    bool has_abandoned_textures = false;  ///< still registered, by lanes that were set aside
  };
  /// A frame between `Lane::start` and `Lane::finish`.
  struct Started {
    std::size_t slot = 0;
    FrameNumber number = 0;
    const Milestone* milestone = nullptr;
    Entry waiting{Stage::wait("device done"), Duration{}};
  };

  void closing_lanes_on_failure(const auto& work);
  void leave_device();
  void switch_to(const Strategy& strategy);
  bool release_finished_frames();
  bool equip(std::size_t index, Size size);
  bool open_lane_if_needed(std::unique_ptr<Lane>& lane, std::optional<gl::Texture>& texture,
                           const Swapchain::Slot& slot, Size size);
  void close_lanes();
  void note_source(const Frame& frame);
  Frame within_reach(Frame frame, const Lane& lane);
  bool look_back_from(const Frame& frame, Lane& lane);
  void start(Frame frame, Started& started);
  bool wait_for_oldest(Clock::time_point deadline);
  void publish_oldest();

  Backends backends_;
  Prober prober_{backends_};
  KernelBuilds kernel_builds_{backends_};
  std::shared_ptr<FramePool> frame_pool_ = std::make_shared<FramePool>();
  Swapchain swapchain_;
  std::array<Equipment, Swapchain::length> equipment_;
  SpanPool<gl::LatencySpan> latency_spans_;
  Recorder recorder_;
  std::vector<std::shared_ptr<void>> set_aside_;
  bool has_left_device_ = false;

  Plan plan_;
  Configuration configuration_ = 0;
  std::string_view change_;
  PictureFormat source_format_;
  bool source_is_nvdec_ = false;
  std::optional<FrameNumber> remembered_;  // by the backend, for the filter that looks back

  std::vector<Started> started_;  // oldest first; two at most, and one between calls
  std::optional<Caption> published_;
  std::size_t published_slot_ = 0;
  std::optional<Frame> published_source_;
  std::optional<FrameNumber> lost_frame_;
  std::int64_t unshown_ = 0;

  std::shared_ptr<const Histogram> histogram_;
  std::uint64_t histograms_begun_ = 0;
  std::uint64_t newest_histogram_ = 0;
};

}  // namespace blitlens
