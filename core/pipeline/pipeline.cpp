#include "core/pipeline/pipeline.hpp"

#include <thread>
#include <utility>

#include "core/cuda/services.hpp"
#include "core/gl/context.hpp"

namespace blitlens {
namespace {

void enter_decoding(const Frame& frame, Recorder& recorder) {
  const Memory memory = frame.memory();
  const std::size_t bytes = frame.format().bytes();
  if (frame.decode_time) {
    recorder.add({{"decode", StageKind::decode, memory, memory, bytes}, frame.decode_time});
  }
  if (frame.repack_time) {
    recorder.add({Stage::kernel("libswscale", memory, bytes), frame.repack_time});
  }
}

void wait_until_free(const Swapchain::Slot& slot) {
  slot.written.wait();
  slot.read.wait();
}

}  // namespace

Pipeline::Pipeline(Recorder::Sink sink) : recorder_(std::move(sink)) {}

Pipeline::~Pipeline() {
  close_lanes();
}

void Pipeline::configure(const Settings& settings) {
  auto planned = make_plan(settings, prober_);
  if (auto* refusal = std::get_if<Refusal>(&planned)) {
    throw Unavailable(std::move(*refusal));
  }
  Plan& plan = std::get<Plan>(planned);
  if (plan_.strategy != plan.strategy) {
    close_lanes();
  }
  plan_ = std::move(plan);
  ++configuration_;
}

Pipeline::Rendered Pipeline::render(const Frame& frame) {
  if (plan_.strategy == nullptr) {
    throw Error("a pipeline must be configured before it renders");
  }
  const std::size_t index = swapchain_.writing();
  Swapchain::Slot& slot = swapchain_.slot(index);
  Equipment& equipment = equipment_.at(index);
  const bool opened_lane = open_lane_if_needed(index, frame.format().size);
  note_source(frame);

  recorder_.begin_frame(configuration_, latency_spans_.take());
  enter_decoding(frame, recorder_);
  recorder_.time(Stage::wait("free texture"), [&] { wait_until_free(slot); });
  equipment.frame_in_flight = frame.owner;
  run_lane(*equipment.lane, frame);
  recorder_.end_frame();

  const Caption caption{frame.presentation, frame.format(), plan_.strategy, configuration_};
  slot.caption = caption;
  slot.written = gl::Fence::insert();
  const bool displaced_unshown = swapchain_.publish();
  collect();
  return {caption, opened_lane, displaced_unshown};
}

void Pipeline::finish() {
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
    if (frame && swapchain_.slot(index).written.is_passed()) {
      frame.reset();
    }
    frames_in_flight = frames_in_flight || frame;
  }
  return frames_in_flight || recorder_.has_pending();
}

Image Pipeline::read_back() {
  Image image;
  swapchain_.show([&](const gl::Texture& texture, const Caption& /*caption*/, bool /*is_new*/) {
    image = texture.read();
  });
  return image;
}

bool Pipeline::open_lane_if_needed(std::size_t index, Size size) {
  Swapchain::Slot& slot = swapchain_.slot(index);
  std::unique_ptr<Lane>& lane = equipment_.at(index).lane;
  const bool texture_fits = slot.texture && slot.texture->size() == size;
  if (lane && texture_fits) {
    return false;
  }
  wait_until_free(slot);
  lane.reset();  // before its texture goes
  lane = plan_.strategy->open_lane(backends_,
                                   texture_fits ? *slot.texture : slot.texture.emplace(size));
  return true;
}

/// The textures stay as they are, so the picture on screen does too.
void Pipeline::close_lanes() {
  gl::finish();
  equipment_ = {};
}

void Pipeline::note_source(const Frame& frame) {
  if (frame.format() != source_format_ || frame.memory() != source_memory_) {
    source_format_ = frame.format();
    source_memory_ = frame.memory();
    ++configuration_;
  }
}

void Pipeline::run_lane(Lane& lane, const Frame& frame) {
  if (plan_.downloads(frame.memory())) {
    Frame on_host = frame;
    on_host.picture = cuda::download(backends_, std::get<CudaPicture>(frame.picture), recorder_);
    lane.run(on_host, plan_.operations, recorder_);
  } else {
    lane.run(frame, plan_.operations, recorder_);
  }
}

}  // namespace blitlens
