#pragma once

#include <memory>

#include "core/image/frame.hpp"
#include "core/media/decode/nvdec_device.hpp"
#include "core/media/io/ffmpeg.hpp"

// These wrap an AVFrame in a Frame that owns it, without copying. Timing and coding details are not
// filled in.
namespace blitlens::ffmpeg {

/// The frame's format must be one that `pixel_format_of` accepts.
Frame import_host_frame(FramePtr frame);

/// `coded_format` is the format that software decoding would produce. Only that gives the true bit
/// depth.
Frame import_nvdec_frame(FramePtr frame, AVPixelFormat coded_format,
                         std::shared_ptr<const NvdecDevice> device);

/// Makes a grey host frame the alpha channel of another host frame, which then owns both. Throws if
/// they differ in size or depth.
void attach_alpha(Frame& frame, const Frame& alpha);

}  // namespace blitlens::ffmpeg
