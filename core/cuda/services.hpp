#pragma once

#include <memory>

#include "core/backend/backends.hpp"
#include "core/base/facts.hpp"
#include "core/image/frame.hpp"
#include "core/media/nvdec_device.hpp"
#include "core/timing/recorder.hpp"

// What the layers above need from CUDA besides lanes, free of its headers. Each call throws
// Unavailable where there is no CUDA, in the build or on the machine.
namespace blitlens::cuda {

Facts facts(Backends& backends);

/// On the device that the CUDA strategies use. It may outlive `backends`.
std::shared_ptr<const NvdecDevice> open_nvdec(Backends& backends);

/// Brings an NVDEC frame to the host, and blocks until then. The picture lasts until the next call.
HostPicture download(Backends& backends, const CudaPicture& source, Recorder& recorder);

}  // namespace blitlens::cuda
