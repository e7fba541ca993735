#pragma once

#include <string>
#include <vector>

#include "core/media/encode/stream_shape.hpp"

namespace blitlens {

/// A notice for each way in which the stream holds less than the frame, or holds it differently:
/// depth, chroma, dynamic range, colour tags and interlacing. Alpha has its own function.
std::vector<std::string> reductions_of(const FilteredFrame& filtered, const StreamSource& source,
                                       const StreamShape& shape, const Encoding& encoding);

/// The notice for a frame whose alpha the stream does not hold. Empty if nothing is lost, as for a
/// host frame that is opaque throughout.
std::string alpha_loss_of(const Frame& frame, const StreamShape& shape, const Encoding& encoding);

}  // namespace blitlens
