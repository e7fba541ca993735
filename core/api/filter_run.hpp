#pragma once

#include <memory>

#include "core/process/processor.hpp"

// Helpers that Filters and VideoReader use to run a Processor on a caller's memory and stream.
namespace blitlens::api {

/// Makes a processor in the caller's current CUDA context, or in the given OpenCL context. User
/// kernels have no time limit in it, because it never waits for them.
std::unique_ptr<Processor> make_callers_processor(
    std::shared_ptr<const opencl::Device> opencl = {});

/// Queues the processor's chain from one picture to another in the same kind of memory. Throws
/// std::invalid_argument unless they have the same size.
void enqueue(Processor& processor, AnyPicture source, const AnyPicture& target, void* stream);

}  // namespace blitlens::api
