#include "core/render/pipeline.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "core/gl/context.hpp"
#include "core/gl/display_pass.hpp"
#include "core/process/backend_choice.hpp"

namespace blitlens {
namespace {

/// Adds the stages that ran on the decoder's thread to the frame's timings.
void record_decoding(const Frame& frame, Recorder& recorder) {
  const auto stage = [&](std::string_view name, std::size_t bytes) {
    return Stage{name, StageKind::decode, frame.memory(), frame.memory(), bytes};
  };
  if (frame.is_from_cache) {
    recorder.add({.stage = stage(from_cache_stage, 0)});
  }
  Clock::time_point start = frame.decode_start;
  for (const auto& [name, time] : {std::pair(std::string_view("decode"), frame.decode_time),
                                   {repack_stage, frame.repack_time},
                                   {to_cache_stage, frame.cache_copy_time}}) {
    if (time) {
      recorder.add({.stage = stage(name, frame.format().bytes()), .cpu = time, .cpu_start = start});
      start += *time;
    }
  }
}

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

void wait_until_free(const Swapchain::Slot& slot) {
  slot.written.wait();
  slot.read.wait();
}

}  // namespace

void Pipeline::run_or_close_paths(const auto& work) {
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
  for (SlotResources& resources : resources_) {
    resources.has_abandoned_textures = true;
  }
}

void Pipeline::move_to(const DeviceChoice& devices) {
  wait_for_kernels();
  close_paths();
  recorder_.forget_pending();  // the pending timings' spans belong to the backends
  published_source_.reset();
  frame_pool_->use(std::nullopt);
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
  plan_ = std::move(plan);
  const bool adapts =
      settings.strategy == nullptr && !BackendPreference::of(settings.filters).language;
  adaptable_ = adapts ? std::optional(settings) : std::nullopt;
  processor_.configure(*plan_.strategy->backend, plan_.passes);
  if (!plan_.inspection.computes_histogram) {
    histogram_.reset();
    newest_histogram_ = histograms_begun_;
  }
}

void Pipeline::adapt_to(const Frame& frame) {
  const FrameTraits frames{is_on_host(frame.memory()), frame.format().size};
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
    frame_pool_->use(std::move(allocator));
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

bool Pipeline::submit(const Frame& given) {
  if (plan_.strategy == nullptr) {
    throw Error("a pipeline must be configured before it renders");
  }
  adapt_to(given);
  const Frame frame = deinterlaced(overridden(given, plan_.colour), plan_.deinterlace);
  bool opened_path = false;
  run_or_close_paths([&] {
    // The previous frame's download may overlap with this frame. Its user kernels must finish
    // first, because starting a frame can block behind them.
    kernel_monitor().wait();
    started_.push_back({swapchain_.acquire(), frame.presentation.number});
    opened_path = prepare_slot(started_.back().slot, frame.format());
    start(frame, started_.back());
    const std::size_t left_pending = plan_.overlap && started_.back().fence != nullptr ? 1 : 0;
    while (started_.size() > left_pending) {
      wait_for_oldest(never);
      publish_oldest();
    }
  });
  collect();
  return opened_path;
}

void Pipeline::publish_by(Clock::time_point deadline) {
  run_or_close_paths([&] {
    if (!started_.empty() && wait_for_oldest(deadline)) {
      publish_oldest();
    }
  });
}

bool Pipeline::render(const Frame& frame) {
  const bool opened_path = submit(frame);
  publish_by(never);
  return opened_path;
}

void Pipeline::finish() {
  publish_by(never);
  for (std::size_t index = 0; index < Swapchain::length; ++index) {
    swapchain_.slot(index).written.wait();
  }
  while (collect()) {
    std::this_thread::yield();
  }
}

bool Pipeline::collect() {
  if (!kernel_monitor().has_launches() && !has_abandoned_device_) {
    for (const BackendInfo* backend : backend_table()) {
      if (backend->replenish_pinned_memory != nullptr) {
        backend->replenish_pinned_memory(backends());
      }
    }
  }
  bool frames_in_flight = false;
  run_or_close_paths([&] {
    recorder_.collect();
    frames_in_flight = release_finished_frames();
  });
  return frames_in_flight || recorder_.has_pending();
}

Image Pipeline::read_back() {
  publish_by(never);
  Image image;
  swapchain_.show([&](const Swapchain::Shown& showing) {
    image = gl::displayed_image(showing.texture, showing.metadata.result, {});
  });
  collect();
  return image;
}

/// Returns what `read` finds in the newest published slot, once its texture is complete. Empty if
/// nothing has been published.
auto Pipeline::read_published(const auto& read) {
  const Swapchain::Slot& slot = swapchain_.slot(published_slot_);
  decltype(read(*slot.texture, slot.metadata, *published_source_)) reading;
  if (published_source_ && slot.texture) {
    run_or_close_paths([&] {
      slot.written.wait();
      reading = read(*slot.texture, slot.metadata, *published_source_);
    });
  }
  return reading;
}

std::optional<PixelReading> Pipeline::read_pixel(Point upright) {
  return read_published(
      [&](const gl::Texture& texture, const FrameMetadata& metadata, const Frame& source) {
        return blitlens::read_pixel(upright, source, texture, metadata, backends());
      });
}

std::optional<RegionReading> Pipeline::read_region(const Rect& upright) {
  return read_published(
      [&](const gl::Texture& texture, const FrameMetadata& metadata, const Frame& /*source*/) {
        return blitlens::read_region(upright, texture, metadata);
      });
}

/// Releases the source frames whose textures are complete, and collects their histograms. Returns
/// true if any frame is still in flight.
bool Pipeline::release_finished_frames() {
  bool has_released = false;
  bool some_are_left = false;
  for (std::size_t index = 0; index < Swapchain::length; ++index) {
    SlotResources& resources = resources_.at(index);
    if (resources.frame_in_flight && std::ranges::count(started_, index, &Started::slot) == 0 &&
        swapchain_.slot(index).written.is_signalled()) {
      resources.frame_in_flight.reset();
      has_released = true;
      if (resources.histogram_serial > newest_histogram_) {
        newest_histogram_ = resources.histogram_serial;
        histogram_ = std::make_shared<Histogram>(resources.path->histogram());
      }
    }
    some_are_left = some_are_left || resources.frame_in_flight;
  }
  // GL's fence is signalled even if a kernel has faulted, and there may be no next frame to reveal
  // the fault.
  if (has_released && !some_are_left && plan_.strategy->backend->check_health != nullptr) {
    plan_.strategy->backend->check_health(backends());
  }
  return some_are_left;
}

/// Gives the slot textures and transfer paths for such a source. Returns true if it had to open a
/// path.
bool Pipeline::prepare_slot(std::size_t index, const PictureFormat& source) {
  Swapchain::Slot& slot = swapchain_.slot(index);
  SlotResources& resources = resources_.at(index);
  if (resources.has_abandoned_textures) {
    wait_until_free(slot);
    defer_destruction(std::exchange(slot.texture, std::nullopt));
    defer_destruction(std::exchange(slot.original, std::nullopt));
    resources.has_abandoned_textures = false;
  }
  const bool opened = open_path_if_needed(resources.path, slot.texture, slot,
                                          processor_.result_format(source).pixel, source.size);
  if (plan_.inspection.keeps_original) {
    return open_path_if_needed(resources.original_path, slot.original, slot,
                               working_format_for(source).pixel, source.size) ||
           opened;
  }
  if (slot.original) {
    wait_until_free(slot);
    resources.original_path.reset();
    slot.original.reset();
  }
  return opened;
}

bool Pipeline::open_path_if_needed(std::unique_ptr<TransferPath>& path,
                                   std::optional<gl::Texture>& texture, const Swapchain::Slot& slot,
                                   const PixelFormat& pixel, Size size) {
  if (path && texture && texture->size() == size && texture->format().pixel == pixel) {
    return false;
  }
  wait_until_free(slot);
  path.reset();  // must be destroyed before its texture
  // Always make a new texture, so that no strategy inherits another's pixels or driver state.
  path = plan_.strategy->open_path(backends(), texture.emplace(size, pixel));
  return true;
}

/// Closes all transfer paths and discards unpublished frames. The textures are kept, so the picture
/// on screen does not change.
void Pipeline::close_paths() {
  gl::finish();
  for (SlotResources& resources : resources_) {
    resources.path.reset();  // waits for the device, so it must precede the frame's release
    resources.original_path.reset();
    resources.frame_in_flight.reset();
  }
  for (const Started& started : std::exchange(started_, {})) {
    swapchain_.discard(started.slot);
  }
  recorder_.abandon_open_frames();
  processor_.reset_history();
}

void Pipeline::check_source_format(const Frame& frame) {
  const Memory memory = memory_of(frame.picture);
  if (frame.format() != source_format_ || memory != source_memory_) {
    source_format_ = frame.format();
    source_memory_ = memory;
    start_generation(published_ ? "source" : change_);
  }
}

void Pipeline::start(const Frame& frame, Started& started) {
  Swapchain::Slot& slot = swapchain_.slot(started.slot);
  SlotResources& resources = resources_.at(started.slot);
  check_source_format(frame);
  recorder_.begin_frame(
      {.generation = generation_, .frame = frame.presentation.number, .change = change_},
      latency_spans_.take());
  record_decoding(frame, recorder_);
  recorder_.time(Stage::wait(free_texture_stage), [&] { wait_until_free(slot); });

  slot.metadata = metadata_for(frame, plan_, generation_);
  resources.frame_in_flight = frame;
  if (frame.deinterlace == Deinterlace::off) {
    resources.frame_in_flight->previous.reset();  // it is read only by calls that block
  }
  resources.histogram_serial = plan_.inspection.computes_histogram ? ++histograms_begun_ : 0;
  Processor::Prepared prepared = processor_.prepare(frame, *resources.path, recorder_);
  slot.metadata.was_downloaded = prepared.frame.memory() != frame.memory();
  prepared.work.computes_histogram = plan_.inspection.computes_histogram;
  if (const std::optional<ValueRange>& range = plan_.inspection.histogram_range) {
    const double full_scale = slot.metadata.result.full_scale;
    prepared.work.histogram_range = {range->low / full_scale, range->high / full_scale};
  }
  if (plan_.inspection.keeps_original) {
    recorder_.extra([&] {
      process_frame(*resources.original_path, prepared.frame, {}, kernel_monitor(), recorder_);
    });
  }
  started.fence = resources.path->start(prepared.frame, prepared.work, recorder_);
}

/// Waits for the device fence of the oldest started frame. Returns false if the deadline came
/// first.
bool Pipeline::wait_for_oldest(Clock::time_point deadline) {
  auto& [slot, number, fence, waiting] = started_.front();
  if (fence == nullptr) {
    return true;
  }
  const NvtxRange range(waiting.stage.name);
  const auto began = Clock::now();
  // Poll, because neither CUDA nor OpenCL can wait with a timeout.
  while (deadline != never && !fence->is_signalled() && Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
  const bool is_in_time = deadline == never || fence->is_signalled();
  if (is_in_time) {
    if (started_.size() == 1) {  // otherwise the monitored launches belong to the next frame
      kernel_monitor().wait();
    }
    fence->wait();
  }
  waiting.cpu_start = began;
  waiting.cpu = waiting.cpu.value_or(Duration{}) + (Clock::now() - began);
  return is_in_time;
}

void Pipeline::publish_oldest() {
  const Started started = started_.front();
  Swapchain::Slot& slot = swapchain_.slot(started.slot);
  recorder_.resume_oldest();
  if (started.fence != nullptr) {
    recorder_.add(started.waiting);
  }
  resources_.at(started.slot).path->finish(recorder_);
  recorder_.end_frame();
  slot.written = gl::Fence::insert();
  if (!plan_.overlap) {
    slot.written.wait();
  }

  const FrameMetadata metadata = slot.metadata;
  started_.erase(started_.begin());
  if (swapchain_.publish(started.slot) && published_ &&
      published_->presentation.number != metadata.presentation.number) {
    ++unshown_;
  }
  published_ = metadata;
  published_slot_ = started.slot;
  published_source_ = resources_.at(started.slot).frame_in_flight;
}

}  // namespace blitlens
