#pragma once

#include <optional>

#include "core/render/pipeline.hpp"

namespace blitlens {

/// The frame that belongs on screen. It is kept after it has been rendered, so that a change of
/// settings while paused can render it again, and so that its pixels can be probed.
class CurrentFrame : Immovable {
 public:
  explicit CurrentFrame(Pipeline& pipeline) : pipeline_(&pipeline) {}

  const std::optional<Frame>& get() const { return frame_; }
  void set(Frame frame);
  /// Chooses the field that Deinterlace::field shows.
  void select_field(bool is_second);
  /// Returns the frame and stops holding it. Its texture stays on screen.
  std::optional<Frame> release();

  void set_needs_rendering(bool needs_rendering) { needs_rendering_ = needs_rendering; }
  /// Submits the frame if it needs rendering, and publishes it if the device is done by the
  /// deadline. Returns true if the pipeline had to allocate and register, and so was slow.
  bool render_by(Clock::time_point deadline);

  /// Selects the pixel that `reading` describes, by its position in the upright picture. An empty
  /// value turns probing off.
  void probe(std::optional<Point> pixel);
  /// Reads the probed pixel of the newest published frame. That stalls the GPU, so an existing
  /// reading of the same pixel is reused until it is `max_age` old.
  void update_reading(Duration max_age);
  const std::optional<PixelReading>& reading() const { return reading_; }

 private:
  Pipeline* pipeline_;
  std::optional<Frame> frame_;
  bool needs_rendering_ = false;

  std::optional<Point> probed_;
  std::optional<PixelReading> reading_;
  std::optional<FrameMetadata> read_from_;
  Clock::time_point read_at_;
};

}  // namespace blitlens
