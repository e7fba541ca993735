#pragma once

#include <deque>
#include <optional>
#include <stop_token>

#include "core/api/frame_output.hpp"
#include "core/api/play/function_link.hpp"

namespace blitlens::api {

/// Turns decoded frames into the results of the function of `play`. It is for one thread.
class FunctionRunner : Immovable {
 public:
  explicit FunctionRunner(FunctionLink& link) : link_(&link) {}

  /// The result, with the input as its reference, and with the results for the frame's neighbours.
  /// Once the function has failed, its input stands in. Blocks, and is empty after a stop.
  std::optional<Frame> run(const Frame& decoded, const std::stop_token& stop);

 private:
  std::optional<Frame> result_for(const Frame& decoded, const std::stop_token& stop);
  Frame upright_rgb(const Frame& decoded);

  FunctionLink* link_;
  HostOutput on_host_;
  std::optional<DeviceOutput> on_device_;
  BlockPool blocks_{most_nvdec_frames_held};
  /// The latest few results. A pause or a temporal filter asks for them again, and the function,
  /// which may keep state, should not see those frames twice.
  std::deque<Frame> latest_;
};

}  // namespace blitlens::api
