// The pipeline's configuration, and its recovery from failures.
#include "core/render/pipeline.hpp"

#include <utility>

#include "core/gl/context.hpp"
#include "core/process/backend_choice.hpp"

namespace blitlens {
namespace {

std::string_view change_between(const Plan& before, const Plan& after) {
  if (before.overlap != after.overlap) {
    return "overlap";
  }
  if (before.colour != after.colour) {
    return "colour";
  }
  if (before.deinterlace != after.deinterlace) {
    return "deinterlace";
  }
  return before.inspection != after.inspection ? "tools" : "filters";
}

}  // namespace

void Pipeline::run_or_close_paths(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    lost_frame_ = started_.empty() ? std::nullopt : std::optional(started_.front().number);
    std::exception_ptr failure = std::current_exception();
    try {
      kernel_monitor().wait();  // closing a transfer path would wait with no time limit
    } catch (const KernelTimeout&) {
      failure = std::current_exception();
    }
    if (kernel_monitor().is_stuck() && !has_abandoned_device_) {
      abandon_device();
    }
    published_source_.reset();
    close_paths();  // a path may have stopped in the middle of a frame
    std::rethrow_exception(failure);
  }
}

Pipeline::Pipeline(const DeviceChoice& devices, Recorder recorder)
    : processor_(devices), recorder_(std::move(recorder)) {}

Pipeline::~Pipeline() {
  close_paths();
}

void Pipeline::wait_for_kernels() {
  run_or_close_paths([&] { kernel_monitor().wait(); });
}

/// Defers the destruction of everything that holds memory on the device where a kernel is stuck.
void Pipeline::abandon_device() {
  has_abandoned_device_ = true;
  recorder_.forget_pending();
  defer_destruction(std::exchange(resources_, {}));
  defer_destruction(std::exchange(published_source_, {}));
  defer_destruction(std::exchange(frame_pool_, std::make_shared<FramePool>()));
  defer_destruction(std::exchange(allocator_, std::nullopt));
  added_pools_.clear();
  for (SlotResources& resources : resources_) {
    resources.has_abandoned_textures = true;
  }
}

void Pipeline::move_to(const DeviceChoice& devices) {
  wait_for_kernels();
  close_paths();
  recorder_.forget_pending();  // the pending timings' spans belong to the backends
  published_source_.reset();
  pin_frames_with(std::nullopt);
  plan_ = {};
  adaptable_.reset();
  processor_.move_to(devices);
  prober_.forget();
}

void Pipeline::configure(const Settings& settings) {
  configure(settings, [this](const Filter& filter, const Strategy& strategy) {
    if (const std::optional<Refusal> refusal = refusal_to_run(*filter.kernel(), strategy)) {
      throw Unavailable(*refusal);
    }
    return kernel_builds().wait_for(filter);
  });
}

void Pipeline::configure(const Settings& settings, const KernelSupply& supply) {
  wait_for_kernels();
  auto planned = make_plan(settings, prober_, supply, frames_);
  if (auto* refusal = std::get_if<Refusal>(&planned)) {
    throw Unavailable(std::move(*refusal));
  }
  Plan& plan = std::get<Plan>(planned);
  if (plan_.strategy != plan.strategy) {
    switch_to(*plan.strategy);
    start_generation(plan.strategy->id);
  } else {
    start_generation(change_between(plan_, plan));
  }
  if (const auto trim_programs = plan.strategy->backend->trim_programs) {
    trim_programs(backends(), [this] { close_paths(); });
  }
  plan_ = std::move(plan);
  const bool adapts =
      settings.strategy == nullptr && !BackendPreference::of(settings.filters).language;
  adaptable_ = adapts ? std::optional(settings) : std::nullopt;
  processor_.configure(*plan_.strategy->backend, plan_.passes);
  if (plan_.inspection.analyses.empty()) {
    analysis_results_ = {};
    newest_analysis_ = analyses_begun_;
  }
}

void Pipeline::adapt_to(const Frame& frame) {
  const FrameTraits frames = FrameTraits::of(frame);
  const bool is_new = frames != frames_;
  frames_ = frames;
  if (!is_new || !adaptable_) {
    return;
  }
  const Settings settings = *adaptable_;
  const auto planned = make_plan(settings, prober_, {}, frames_);
  const auto* plan = std::get_if<Plan>(&planned);
  if (plan != nullptr && plan->strategy != plan_.strategy) {
    publish_by(never);
    configure(settings);
  }
}

/// Closes the old strategy's transfer paths, and frees their memory, before any decoder allocates
/// frames for the new strategy.
void Pipeline::switch_to(const Strategy& strategy) {
  std::optional<PinnedAllocator> allocator;
  const bool keeps_memory = plan_.strategy != nullptr && plan_.strategy->pinned == strategy.pinned;
  if (!keeps_memory && strategy.pinned != nullptr) {
    if (const auto failure = refusal_from([&] { allocator = strategy.pinned(backends()); })) {
      prober_.mark_failed(strategy, *failure);
      throw Unavailable(refusal_to_use(strategy.id, *failure));
    }
  }
  close_paths();
  if (!keeps_memory) {
    pin_frames_with(std::move(allocator));
  }
}

void Pipeline::pin_frames_with(std::optional<PinnedAllocator> allocator) {
  allocator_ = std::move(allocator);
  frame_pool_->use(allocator_);
  for (const std::weak_ptr<FramePool>& added : added_pools_) {
    if (const std::shared_ptr<FramePool> pool = added.lock()) {
      pool->use(allocator_);
    }
  }
}

void Pipeline::start_generation(std::string_view change) {
  ++generation_;
  change_ = change;
  processor_.reset_history();
}

DecoderOptions Pipeline::decoder_options(DecoderChoice choice) {
  DecoderOptions options = blitlens::decoder_options(choice, backends());
  options.pool = frame_pool_;
  return options;
}

std::shared_ptr<FramePool> Pipeline::add_frame_pool() {
  std::erase_if(added_pools_, [](const auto& pool) { return pool.expired(); });
  auto pool = std::make_shared<FramePool>();
  pool->use(allocator_);
  added_pools_.push_back(pool);
  return pool;
}

/// Closes all transfer paths and discards unpublished frames. The textures are kept, so the picture
/// on screen does not change.
void Pipeline::close_paths() {
  gl::finish();
  for (SlotResources& resources : resources_) {
    resources.paths = {};  // waits for the device, so it must precede the frame's release
    resources.frame_in_flight.reset();
  }
  for (const Started& started : std::exchange(started_, {})) {
    swapchain_.discard(started.slot);
  }
  recorder_.abandon_open_frames();
  processor_.reset_history();
}

}  // namespace blitlens
