#pragma once

#include <opencv2/core.hpp>

#include "core/backends/common/any_executor.hpp"
#include "core/backends/common/transfer_path.hpp"

// The CPU backend's entries in the table of backends (process/backend_table.hpp).
namespace blitlens::cpu {

ExecutorOpener open_executor;
MemoryPathOpener open_memory_path;
Frame allocate(Backends& backends, const PictureFormat& format);

/// Deinterlaces a frame as Frame::deinterlace says. It and its neighbours must be on the host.
Frame deinterlace(const Frame& frame);

/// Runs built-in filters on a picture, and returns the result in its working format. `previous` is
/// the picture before it, for a temporal filter. It is the reference for checks of other backends.
cv::Mat process(const HostPicture& source, const FilterChain& chain = {},
                const HostPicture* previous = nullptr, Orientation orientation = {});

}  // namespace blitlens::cpu
