#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/backends/cuda/shared_buffer.hpp"
#include "core/source/frame_copier.hpp"
#include "core/source/live/frame_producer.hpp"
#include "core/source/remote/channel.hpp"
#include "core/source/remote/shared_memory.hpp"

namespace blitlens::remote {

/// The receiver's side of the sender's buffers. Pictures are copied out of them, so the viewer may
/// keep any number of frames.
class ReceivedBuffers {
 public:
  /// Replaces the slot's buffer in the same memory. Throws if the message is invalid.
  void add(Message message);
  /// Throws unless the slot has this buffer, and the buffer has room for the format.
  void check(std::uint32_t slot, std::uint64_t number, const PictureFormat& format);
  /// Copies a picture that has passed `check`, within the same kind of memory. Returns empty while
  /// the sender's CUDA copy has not run. Throws if CUDA fails.
  std::optional<Frame> copy(std::uint32_t slot, const PictureHeader& header,
                            const PictureFormat& format, const ProducerSetup& setup);
  void clear() { buffers_.clear(); }

 private:
  struct Buffer {
    Message message;  // keeps a CUDA buffer's descriptor until its first use imports it
    std::unique_ptr<SharedMemory> on_host;
    std::unique_ptr<cuda::SharedBufferReader> on_device;
  };

  Buffer& find(std::uint32_t slot, std::uint64_t number);

  std::map<std::pair<std::uint32_t, std::string>, Buffer> buffers_;  // by slot and PCI address
  FrameCopier host_copier_;
  BlockPool device_blocks_{most_nvdec_frames_held};
};

}  // namespace blitlens::remote
