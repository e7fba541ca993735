#pragma once

#include <memory>

#include "core/process/processor.hpp"

// What Filters and VideoReader share in running a Processor on a caller's memory and stream.
namespace blitlens::api {

/// A processor in the caller's current CUDA context, or in the given OpenCL context. Users' kernels
/// have no time limit in it, since it never waits for them.
std::unique_ptr<Processor> make_callers_processor(std::shared_ptr<const opencl::Device> opencl = {});

/// Queues the processor's chain from one picture to another in the same kind of memory. Throws
/// std::invalid_argument unless they have the same size.
void enqueue(Processor& processor, AnyPicture source, const AnyPicture& target, void* stream);

}  // namespace blitlens::api
