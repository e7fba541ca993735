#include "core/pipeline/pipeline.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "core/cuda/services.hpp"
#include "core/gl/context.hpp"

namespace blitlens {
namespace {

void enter_decoding(const Frame& frame, Recorder& recorder) {
  if (!frame.decode_time) {
    return;
  }
  const Memory memory = frame.memory();
  const std::size_t bytes = frame.format().bytes();
  recorder.add({.stage = {"decode", StageKind::decode, memory, memory, bytes},
                .cpu = frame.decode_time,
                .cpu_start = frame.decode_start});
  if (frame.repack_time) {
    recorder.add({.stage = {"libswscale", StageKind::decode, memory, memory, bytes},
                  .cpu = frame.repack_time,
                  .cpu_start = frame.decode_start + *frame.decode_time});
  }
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
    close_lanes();  // one may have been left in mid-frame
    throw;
  }
}

Pipeline::Pipeline(const DeviceChoice& devices, Recorder recorder)
    : backends_(devices), recorder_(std::move(recorder)) {}

Pipeline::~Pipeline() {
  close_lanes();
}

void Pipeline::move_to(const DeviceChoice& devices) {
  close_lanes();
  recorder_.forget_pending();  // their spans belong to the backends
  frame_pool_->use(std::nullopt);
  backends_.move_to(devices);
  prober_.forget();
  plan_ = {};
}

void Pipeline::configure(const Settings& settings) {
  auto planned = make_plan(settings, prober_);
  if (auto* refusal = std::get_if<Refusal>(&planned)) {
    throw Unavailable(std::move(*refusal));
  }
  Plan& plan = std::get<Plan>(planned);
  if (plan_.strategy != plan.strategy) {
    PinnedSource* pinned = plan.strategy->pinned;
    if (plan_.strategy == nullptr || plan_.strategy->pinned != pinned) {
      frame_pool_->use(pinned != nullptr ? std::optional(pinned(backends_)) : std::nullopt);
    }
    close_lanes();
    restart_figures(plan.strategy->id);
  } else {
    restart_figures(plan.overlap != plan_.overlap ? "overlap" : "filters");
  }
  plan_ = std::move(plan);
}

void Pipeline::restart_figures(std::string_view change) {
  ++configuration_;
  change_ = change;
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
    started_.push_back({swapchain_.acquire()});
    opened_lane = open_lane_if_needed(started_.back().slot, frame.format().size);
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
  recorder_.collect();
  bool frames_in_flight = false;
  for (std::size_t index = 0; index < Swapchain::length; ++index) {
    auto& frame = equipment_.at(index).frame_in_flight;
    if (frame && std::ranges::count(started_, index, &Started::slot) == 0 &&
        swapchain_.slot(index).written.is_passed()) {
      frame.reset();
    }
    frames_in_flight = frames_in_flight || frame;
  }
  return frames_in_flight || recorder_.has_pending();
}

Image Pipeline::read_back() {
  publish_by(never);
  Image image;
  swapchain_.show([&](const gl::Texture& texture, const Caption& /*caption*/, bool /*is_new*/) {
    image = texture.read();
  });
  return image;
}

bool Pipeline::open_lane_if_needed(std::size_t index, Size size) {
  Swapchain::Slot& slot = swapchain_.slot(index);
  std::unique_ptr<Lane>& lane = equipment_.at(index).lane;
  if (lane && slot.texture && slot.texture->size() == size) {
    return false;
  }
  wait_until_free(slot);
  lane.reset();  // before its texture goes
  // Always a new one, so that no route inherits another's pixels, or what a driver did for it.
  lane = plan_.strategy->open_lane(backends_, slot.texture.emplace(size));
  return true;
}

/// The textures stay as they are, so the picture on screen does too.
void Pipeline::close_lanes() {
  gl::finish();
  for (Equipment& equipment : equipment_) {
    equipment.lane.reset();  // which waits for the device, and so goes before the frame
    equipment.frame_in_flight.reset();
  }
  for (const Started& started : std::exchange(started_, {})) {
    swapchain_.discard(started.slot);
  }
  recorder_.abandon_open_frames();
}

void Pipeline::note_source(const Frame& frame) {
  const bool is_nvdec = frame.memory() == Memory::cuda;
  if (frame.format() != source_format_ || is_nvdec != source_is_nvdec_) {
    source_format_ = frame.format();
    source_is_nvdec_ = is_nvdec;
    restart_figures(published_ ? "source" : change_);
  }
}

void Pipeline::start(const Frame& frame, Started& started) {
  Swapchain::Slot& slot = swapchain_.slot(started.slot);
  Equipment& equipment = equipment_.at(started.slot);
  note_source(frame);
  recorder_.begin_frame(
      {.configuration = configuration_, .frame = frame.presentation.number, .change = change_},
      latency_spans_.take());
  enter_decoding(frame, recorder_);
  recorder_.time(Stage::wait("free texture"), [&] { wait_until_free(slot); });

  slot.caption = {frame.presentation, frame.format(), plan_.strategy, configuration_};
  equipment.frame_in_flight = frame.owner;
  const bool must_download = source_is_nvdec_ && !equipment.lane->takes_cuda_frames();
  started.milestone =
      equipment.lane->start(must_download ? cuda::download(backends_, frame, recorder_) : frame,
                            plan_.operations, recorder_);
}

/// False if the deadline came first.
bool Pipeline::wait_for_oldest(Clock::time_point deadline) {
  auto& [slot, milestone, waiting] = started_.front();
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
}

}  // namespace blitlens
