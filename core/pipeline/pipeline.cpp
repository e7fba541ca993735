#include "core/pipeline/pipeline.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "core/cuda/health.hpp"
#include "core/cuda/services.hpp"
#include "core/gl/context.hpp"
#include "core/opencl/services.hpp"
#include "core/pipeline/look_back.hpp"

namespace blitlens {
namespace {

/// What the decoder's thread did for the frame.
void enter_decoding(const Frame& frame, Recorder& recorder) {
  const auto stage = [&](std::string_view name, std::size_t bytes) {
    return Stage{name, StageKind::decode, frame.memory(), frame.memory(), bytes};
  };
  if (frame.is_from_cache) {
    recorder.add({.stage = stage(from_cache_stage, 0)});
  }
  Clock::time_point start = frame.decode_start;
  for (const auto& [name, time] : {std::pair("decode", frame.decode_time),
                                   {"libswscale", frame.repack_time},
                                   {"to cache", frame.keeping_time}}) {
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
  return before.inspection != after.inspection ? "tools" : "filters";
}

void wait_until_free(const Swapchain::Slot& slot) {
  slot.written.wait();
  slot.read.wait();
}

}  // namespace

void Pipeline::closing_lanes_on_failure(const auto& work) {
  try {
    work();
  } catch (...) {
    lost_frame_ = started_.empty() ? std::nullopt : std::optional(started_.front().number);
    std::exception_ptr failure = std::current_exception();
    try {
      kernel_monitor().wait();  // closing a lane would wait with no time limit
    } catch (const KernelTimeout&) {
      failure = std::current_exception();
    }
    if (kernel_monitor().is_stuck() && !has_left_device_) {
      leave_device();
    }
    published_source_.reset();
    close_lanes();  // one may have been left in mid-frame
    std::rethrow_exception(failure);
  }
}

Pipeline::Pipeline(const DeviceChoice& devices, Recorder recorder)
    : backends_(devices), recorder_(std::move(recorder)) {}

Pipeline::~Pipeline() {
  close_lanes();
}

void Pipeline::wait_for_kernels() {
  closing_lanes_on_failure([&] { kernel_monitor().wait(); });
}

/// Sets aside all that holds memory of the device on which a kernel is stuck.
void Pipeline::leave_device() {
  has_left_device_ = true;
  recorder_.forget_pending();
  set_aside(std::exchange(equipment_, {}));
  set_aside(std::exchange(published_source_, {}));
  set_aside(std::exchange(frame_pool_, std::make_shared<FramePool>()));
  for (Equipment& equipment : equipment_) {
    equipment.has_abandoned_textures = true;
  }
}

void Pipeline::move_to(const DeviceChoice& devices) {
  wait_for_kernels();
  close_lanes();
  recorder_.forget_pending();  // their spans belong to the backends
  published_source_.reset();
  frame_pool_->use(std::nullopt);
  plan_ = {};
  kernel_builds_.forget();
  backends_.move_to(devices);
  prober_.forget();
}

void Pipeline::configure(const Settings& settings) {
  configure(settings, std::bind_front(&KernelBuilds::wait_for, &kernel_builds_));
}

void Pipeline::configure(const Settings& settings, const KernelSupply& supply) {
  wait_for_kernels();
  auto planned = make_plan(settings, prober_, supply);
  if (auto* refusal = std::get_if<Refusal>(&planned)) {
    throw Unavailable(std::move(*refusal));
  }
  Plan& plan = std::get<Plan>(planned);
  if (plan_.strategy != plan.strategy) {
    switch_to(*plan.strategy);
    restart_figures(plan.strategy->id);
  } else {
    restart_figures(change_between(plan_, plan));
  }
  plan_ = std::move(plan);
  if (!plan_.inspection.counts_levels) {
    histogram_.reset();
    newest_histogram_ = histograms_begun_;
  }
}

/// The old lanes and their memory are gone before any decoder allocates for the new ones.
void Pipeline::switch_to(const Strategy& strategy) {
  std::optional<PinnedAllocator> allocator;
  const bool keeps_memory = plan_.strategy != nullptr && plan_.strategy->pinned == strategy.pinned;
  if (!keeps_memory && strategy.pinned != nullptr) {
    if (const auto failure = refusal_from([&] { allocator = strategy.pinned(backends_); })) {
      prober_.condemn(strategy, *failure);
      throw Unavailable(refusal_to_use(strategy, *failure));
    }
  }
  close_lanes();
  if (!keeps_memory) {
    frame_pool_->use(std::move(allocator));
  }
}

void Pipeline::restart_figures(std::string_view change) {
  ++configuration_;
  change_ = change;
  remembered_.reset();
}

DecoderOptions Pipeline::decoder_options(DecoderChoice choice) {
  DecoderOptions options = blitlens::decoder_options(choice, backends_);
  options.pool = frame_pool_;
  return options;
}

bool Pipeline::submit(const Frame& frame) {
  if (plan_.strategy == nullptr) {
    throw Error("a pipeline must be configured before it renders");
  }
  bool opened_lane = false;
  closing_lanes_on_failure([&] {
    // The last frame's download may overlap with this frame. Its users' kernels may not, since
    // starting a frame can block behind them.
    kernel_monitor().wait();
    started_.push_back({swapchain_.acquire(), frame.presentation.number});
    opened_lane = equip(started_.back().slot, frame.format().size);
    start(frame, started_.back());
    const std::size_t left_due = plan_.overlap && started_.back().milestone != nullptr ? 1 : 0;
    while (started_.size() > left_due) {
      wait_for_oldest(never);
      publish_oldest();
    }
  });
  collect();
  return opened_lane;
}

void Pipeline::publish_by(Clock::time_point deadline) {
  closing_lanes_on_failure([&] {
    if (!started_.empty() && wait_for_oldest(deadline)) {
      publish_oldest();
    }
  });
}

bool Pipeline::render(const Frame& frame) {
  const bool opened_lane = submit(frame);
  publish_by(never);
  return opened_lane;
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
  if (!kernel_monitor().has_launches() && !has_left_device_) {
    opencl::serve_decoders(backends_);
  }
  bool frames_in_flight = false;
  closing_lanes_on_failure([&] {
    recorder_.collect();
    frames_in_flight = release_finished_frames();
  });
  return frames_in_flight || recorder_.has_pending();
}

Image Pipeline::read_back() {
  publish_by(never);
  Image image;
  swapchain_.show([&](const Swapchain::Shown& showing) { image = showing.texture.read(); });
  collect();
  return image;
}

std::optional<PixelReading> Pipeline::read_pixel(Point upright) {
  const Swapchain::Slot& slot = swapchain_.slot(published_slot_);
  if (!published_source_ || !slot.texture) {
    return std::nullopt;
  }
  std::optional<PixelReading> reading;
  closing_lanes_on_failure([&] {
    slot.written.wait();
    reading = blitlens::read_pixel(upright, *published_source_, *slot.texture, backends_);
  });
  if (reading && !slot.caption.is_filtered) {
    reading->before = reading->after;  // the backend's own word, which may round the other way
  }
  return reading;
}

/// True if some are left.
bool Pipeline::release_finished_frames() {
  bool has_released = false;
  bool some_are_left = false;
  for (std::size_t index = 0; index < Swapchain::length; ++index) {
    Equipment& equipment = equipment_.at(index);
    if (equipment.frame_in_flight && std::ranges::count(started_, index, &Started::slot) == 0 &&
        swapchain_.slot(index).written.is_passed()) {
      equipment.frame_in_flight.reset();
      has_released = true;
      if (equipment.counting > newest_histogram_) {
        newest_histogram_ = equipment.counting;
        histogram_ = std::make_shared<Histogram>(equipment.lane->histogram());
      }
    }
    some_are_left = some_are_left || equipment.frame_in_flight;
  }
  // GL's fence passes also when a CUDA kernel has faulted, and there may be no next frame to tell.
  if (has_released && !some_are_left && plan_.strategy->api == Api::cuda) {
    cuda::confirm(backends_);
  }
  return some_are_left;
}

/// True if that took a new lane.
bool Pipeline::equip(std::size_t index, Size size) {
  Swapchain::Slot& slot = swapchain_.slot(index);
  Equipment& equipment = equipment_.at(index);
  if (equipment.has_abandoned_textures) {
    wait_until_free(slot);
    set_aside(std::exchange(slot.texture, std::nullopt));
    set_aside(std::exchange(slot.original, std::nullopt));
    equipment.has_abandoned_textures = false;
  }
  const bool opened = open_lane_if_needed(equipment.lane, slot.texture, slot, size);
  if (plan_.inspection.keeps_original) {
    return open_lane_if_needed(equipment.original_lane, slot.original, slot, size) || opened;
  }
  if (slot.original) {
    wait_until_free(slot);
    equipment.original_lane.reset();
    slot.original.reset();
  }
  return opened;
}

bool Pipeline::open_lane_if_needed(std::unique_ptr<Lane>& lane, std::optional<gl::Texture>& texture,
                                   const Swapchain::Slot& slot, Size size) {
  if (lane && texture && texture->size() == size) {
    return false;
  }
  wait_until_free(slot);
  lane.reset();  // before its texture goes
  // Always a new one, so that no route inherits another's pixels, or what a driver did for it.
  lane = plan_.strategy->open_lane(backends_, texture.emplace(size));
  return true;
}

/// The textures stay as they are, so the picture on screen does too.
void Pipeline::close_lanes() {
  gl::finish();
  for (Equipment& equipment : equipment_) {
    equipment.lane.reset();  // which waits for the device, and so goes before the frame
    equipment.original_lane.reset();
    equipment.frame_in_flight.reset();
  }
  for (const Started& started : std::exchange(started_, {})) {
    swapchain_.discard(started.slot);
  }
  recorder_.abandon_open_frames();
  remembered_.reset();
}

void Pipeline::note_source(const Frame& frame) {
  const bool is_nvdec = frame.memory() == Memory::cuda;
  if (frame.format() != source_format_ || is_nvdec != source_is_nvdec_) {
    source_format_ = frame.format();
    source_is_nvdec_ = is_nvdec;
    restart_figures(published_ ? "source" : change_);
  }
}

Frame Pipeline::within_reach(Frame frame, const Lane& lane) {
  if (frame.memory() == Memory::cuda && !lane.takes_cuda_frames()) {
    return cuda::download(backends_, frame, recorder_);
  }
  return frame;
}

bool Pipeline::look_back_from(const Frame& frame, Lane& lane) {
  return look_back(frame, plan_.passes, remembered_, [&](Frame previous, const Work& work) {
    previous.format() = overridden(previous.format(), plan_.colour);
    recorder_.aside([&] {
      run_through(lane, within_reach(previous, lane), work, kernel_monitor(), recorder_);
      recorder_.time(Stage::wait("frame before"), [] { gl::Fence::insert().wait(); });
    });
  });
}

void Pipeline::start(Frame frame, Started& started) {
  frame.format() = overridden(frame.format(), plan_.colour);
  Swapchain::Slot& slot = swapchain_.slot(started.slot);
  Equipment& equipment = equipment_.at(started.slot);
  note_source(frame);
  recorder_.begin_frame(
      {.configuration = configuration_, .frame = frame.presentation.number, .change = change_},
      latency_spans_.take());
  enter_decoding(frame, recorder_);
  recorder_.time(Stage::wait("free texture"), [&] { wait_until_free(slot); });

  slot.caption = caption_for(frame, plan_, configuration_);
  const bool follows_last = look_back_from(frame, *equipment.lane);
  frame.previous.reset();
  equipment.frame_in_flight = frame;
  equipment.counting = plan_.inspection.counts_levels ? ++histograms_begun_ : 0;
  frame = within_reach(std::move(frame), *equipment.lane);
  if (plan_.inspection.keeps_original) {
    recorder_.aside(
        [&] { run_through(*equipment.original_lane, frame, {}, kernel_monitor(), recorder_); });
  }
  started.milestone = equipment.lane->start(
      frame, {plan_.passes, plan_.inspection.counts_levels, follows_last}, recorder_);
}

/// False if the deadline came first.
bool Pipeline::wait_for_oldest(Clock::time_point deadline) {
  auto& [slot, number, milestone, waiting] = started_.front();
  if (milestone == nullptr) {
    return true;
  }
  const NvtxRange range(waiting.stage.name);
  const auto began = Clock::now();
  // Neither API can wait with a time limit.
  while (deadline != never && !milestone->is_passed() && Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
  const bool is_in_time = deadline == never || milestone->is_passed();
  if (is_in_time) {
    if (started_.size() == 1) {  // otherwise the launches are those of the next frame
      kernel_monitor().wait();
    }
    milestone->wait();
  }
  waiting.cpu_start = began;
  waiting.cpu = waiting.cpu.value_or(Duration{}) + (Clock::now() - began);
  return is_in_time;
}

void Pipeline::publish_oldest() {
  const Started started = started_.front();
  Swapchain::Slot& slot = swapchain_.slot(started.slot);
  recorder_.resume_oldest();
  if (started.milestone != nullptr) {
    recorder_.add(started.waiting);
  }
  equipment_.at(started.slot).lane->finish(recorder_);
  recorder_.end_frame();
  slot.written = gl::Fence::insert();
  if (!plan_.overlap) {
    slot.written.wait();
  }

  const Caption caption = slot.caption;
  started_.erase(started_.begin());
  if (swapchain_.publish(started.slot) && published_ &&
      published_->presentation.number != caption.presentation.number) {
    ++unshown_;
  }
  published_ = caption;
  published_slot_ = started.slot;
  published_source_ = equipment_.at(started.slot).frame_in_flight;
}

}  // namespace blitlens
