#pragma once

#include <memory>

#include "app/options.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/media/io/http_resource.hpp"
#include "core/media/io/input_kind.hpp"
#include "core/source/blocking_source.hpp"
#include "core/source/live/stream_producer.hpp"

namespace blitlens::app {

/// Whether the input can be read only once, and in order. It may have to ask a server.
inline bool is_live_input(const Input& input) {
  return is_live(with_path_in_errors(input.path, [&] { return kind_of(input); }));
}

/// Starts to read a live input.
inline std::shared_ptr<FrameProducer> open_live_input(const Options& options) {
  return std::make_shared<StreamProducer>(
      options.input,
      StreamOptions{.minimises_delay = true,
                    .stall_timeout = stall_timeout_for(options.input, options.stall_timeout)});
}

}  // namespace blitlens::app
