// The pipeline's methods that take frames from `submit` to the swapchain.
#include <algorithm>
#include <thread>
#include <utility>

#include "core/image/frame_pictures.hpp"
#include "core/render/pipeline.hpp"

namespace blitlens {
namespace {

/// Larger textures are not batched: the two extra ones would cost much memory, and the switch is a
/// small part of such a frame's time.
constexpr std::size_t largest_batched_bytes = std::size_t{96} << 20;

/// Adds the stages that ran before the frame reached the pipeline to its timings.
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
                                   {to_cache_stage, frame.cache_copy_time},
                                   {function_stage, frame.function_time}}) {
    if (time) {
      recorder.add({.stage = stage(name, frame.format().bytes()), .cpu = time, .cpu_start = start});
      start += *time;
    }
  }
}

/// Whether the frame needs only the texture of its own picture.
bool goes_alone(const Frame& frame) {
  return !frame.is_paired && !frame.reference && mask_of(frame) == nullptr;
}

/// Of two videos of which only one is tagged as interlaced, the other is left as it is.
Deinterlace deinterlacing_beside(const Frame& other, const Frame& frame, Deinterlace mode) {
  const bool is_spared =
      frame.coding.scan == Scan::progressive && other.coding.scan != Scan::progressive;
  return is_spared ? Deinterlace::off : mode;
}

}  // namespace

bool Pipeline::submit(const Frame& given) {
  if (plan_.strategy == nullptr) {
    throw Error("a pipeline must be configured before it renders");
  }
  adapt_to(given);
  const Frame frame = as_planned(given);
  bool opened_path = false;
  run_or_close_paths([&] {
    // The previous frame's download may overlap with this frame. Its user kernels must finish
    // first, because starting a frame can block behind them.
    kernel_monitor().wait();
    started_.push_back({swapchain_.acquire(), frame.presentation.number});
    opened_path = prepare_slot(started_.back().slot, frame);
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

bool Pipeline::submit_batch(Frame first, const DueFrames& due) {
  std::vector<Frame> frames{std::move(first)};
  if (can_batch(frames[0]) && due.has_next()) {
    // Release the frames in flight, so that a batch holds no more of NVDEC's than `submit` does.
    swapchain_.slot(published_slot_).written.wait();
    collect();
    std::optional<Frame> next;
    do {
      next = due.take();
      if (next) {
        frames.push_back(*next);
      }
    } while (next && frames.size() < Swapchain::longest_batch && due.has_next());
  }
  const std::function<void()> on_published = due.on_published ? due.on_published : [] {};
  // A frame of another kind could change the strategy.
  const auto is_same_kind = [&](const Frame& frame) {
    return FrameTraits::of(frame) == frames_ && goes_alone(frame);
  };
  if (frames.size() > 1 && std::ranges::all_of(frames, is_same_kind)) {
    return render_batch(frames, on_published);
  }
  bool opened_path = false;
  for (const Frame& frame : frames) {
    opened_path = submit(frame) || opened_path;
    on_published();
  }
  return opened_path;
}

bool Pipeline::can_batch(const Frame& first) const {
  const TransferPath* path = resources_.at(published_slot_).path();
  if (path == nullptr || !path->maps_batches() || !started_.empty() || !goes_alone(first)) {
    return false;
  }
  const PictureFormat texture{processor_.result_format(first.format()).pixel, first.format().size};
  return plan_.overlap && !plan_.inspection.keeps_original &&
         !Work{.passes = plan_.passes}.has_user_kernel() &&
         texture.bytes() <= largest_batched_bytes;
}

bool Pipeline::render_batch(std::span<const Frame> frames,
                            const std::function<void()>& on_published) {
  bool opened_path = false;
  swapchain_.lengthen();
  run_or_close_paths([&] {
    std::vector<Frame> planned;
    std::vector<TransferPath*> paths;
    for (const Frame& frame : frames) {
      const std::size_t slot = swapchain_.acquire();
      started_.push_back({slot, frame.presentation.number});
      planned.push_back(as_planned(frame));
      opened_path = prepare_slot(slot, planned.back()) || opened_path;
      swapchain_.slot(slot).wait_until_free();  // before the first frame maps it
      paths.push_back(resources_.at(slot).path());
    }
    const std::unique_ptr<Batch> batch = paths[0]->begin_batch(paths);
    for (std::size_t index = 0; index < planned.size(); ++index) {
      start(planned[index], started_.at(index));
    }
    while (!started_.empty()) {
      wait_for_oldest(never);
      publish_oldest();
      on_published();
    }
  });
  collect();
  return opened_path;
}

/// The frame and its reference with the plan's colour settings and deinterlacing.
Frame Pipeline::as_planned(const Frame& given) const {
  Frame frame = overridden(given, plan_.colour);
  if (!given.reference) {
    return deinterlaced(std::move(frame), plan_.deinterlace);
  }
  const auto mode_of = [&](const Frame& own, const Frame& other) {
    return given.is_paired ? deinterlacing_beside(other, own, plan_.deinterlace)
                           : plan_.deinterlace;
  };
  Frame reference = overridden(*given.reference, plan_.colour);
  reference.is_second_field = given.is_second_field;
  frame.reference =
      std::make_shared<Frame>(deinterlaced(std::move(reference), mode_of(*given.reference, given)));
  return deinterlaced(std::move(frame), mode_of(given, *given.reference));
}

void Pipeline::finish() {
  publish_by(never);
  for (std::size_t index = 0; index < Swapchain::full_length; ++index) {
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

/// Releases the source frames whose textures are complete, and collects their analyses. Returns
/// true if any frame is still in flight.
bool Pipeline::release_finished_frames() {
  bool has_released = false;
  bool some_are_left = false;
  for (std::size_t index = 0; index < Swapchain::full_length; ++index) {
    SlotResources& resources = resources_.at(index);
    if (resources.frame_in_flight && std::ranges::count(started_, index, &Started::slot) == 0 &&
        swapchain_.slot(index).written.is_signalled()) {
      resources.frame_in_flight.reset();
      has_released = true;
      if (resources.analysis_serial > newest_analysis_) {
        newest_analysis_ = resources.analysis_serial;
        analysis_results_ = resources.path()->analysis_results();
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
  if (frame.reference) {
    recorder_.extra([&] { record_decoding(*frame.reference, recorder_); });
  }
  recorder_.time(Stage::wait(free_texture_stage), [&] { slot.wait_until_free(); });

  slot.metadata = metadata_for(frame, plan_, generation_);
  resources.frame_in_flight = frame;
  if (frame.deinterlace == Deinterlace::off) {
    resources.frame_in_flight->previous.reset();  // it is read only by calls that block
  }
  resources.analysis_serial = plan_.inspection.analyses.empty() ? 0 : ++analyses_begun_;
  started.fence = start_textures(started.slot, frame);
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
  resources_.at(started.slot).path()->finish(recorder_);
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
