#pragma once

#include <memory>

#include "core/image/frame.hpp"
#include "core/media/decode/nvdec_device.hpp"
#include "core/media/io/ffmpeg.hpp"

// An AVFrame as a Frame that owns it, with no copy. Only picture and owner are filled in.
namespace blitlens::ffmpeg {

/// Its format must be one that `pixel_format_of` knows.
Frame import_host_frame(FramePtr frame);

/// `coded_format` is what software would have decoded to, which alone tells the true depth.
Frame import_nvdec_frame(FramePtr frame, AVPixelFormat coded_format,
                         std::shared_ptr<const NvdecDevice> device);

}  // namespace blitlens::ffmpeg
