#pragma once

#include <functional>
#include <optional>

#include "core/render/pipeline.hpp"
#include "core/render/probe.hpp"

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
  /// deadline. Returns true if the pipeline had to allocate and register, and so was slow. While
  /// `has_next` is true, `play_next` may be called to `set` another frame for the same batch.
  bool render_by(const std::function<Clock::time_point()>& deadline,
                 const std::function<bool()>& has_next, const std::function<void()>& play_next);

  // These select what `reading` and `region_reading` describe, in the upright picture. An empty
  // value turns that probe off.
  void probe(std::optional<Point> pixel) { pixel_probe_.aim(pixel); }
  void probe_region(std::optional<Rect> area) { region_probe_.aim(area); }
  /// Reads both from the newest published frame; see Probe::update.
  void update_reading(Duration max_age);
  const std::optional<PixelReading>& reading() const { return pixel_probe_.reading(); }
  const std::optional<RegionReading>& region_reading() const { return region_probe_.reading(); }

 private:
  Pipeline* pipeline_;
  std::optional<Frame> frame_;
  bool needs_rendering_ = false;

  Probe<Point, PixelReading> pixel_probe_;
  Probe<Rect, RegionReading> region_probe_;
};

}  // namespace blitlens
