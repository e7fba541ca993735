#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/backends/cuda/shared_buffer.hpp"
#include "core/source/frame_copier.hpp"
#include "core/source/remote/channel.hpp"
#include "core/source/remote/post.hpp"
#include "core/source/remote/shared_memory.hpp"

namespace blitlens::remote {

/// Where the receiver puts the pictures that come in CUDA memory.
struct CudaTarget {
  std::optional<int> device;  ///< by default the one that holds the sender's buffer
  bool is_usable = true;
};

/// The receiver's side of the sender's buffers. Pictures are copied out of them, so the viewer may
/// keep any number of frames.
class ReceivedBuffers {
 public:
  /// Replaces the slot's buffer in the same memory. Throws if the message is invalid.
  void add(Message message);
  /// Throws unless the slot has the header's buffers, and they hold a valid post.
  Post read_post(std::uint32_t slot, const SlotHeader& header);
  /// Copies the images of a post from `read_post`, each within its kind of memory. Returns none
  /// while the sender's queued copies have not run. Throws if CUDA fails.
  std::vector<Frame> copy(std::uint32_t slot, const SlotHeader& header, const Post& post,
                          const CudaTarget& target);
  void clear() { buffers_.clear(); }

 private:
  struct Buffer {
    Message message;  // keeps a CUDA buffer's descriptor until its first use imports it
    std::unique_ptr<SharedMemory> mapping;
    HostAddress on_host = nullptr;  // the data within `mapping`
    std::unique_ptr<cuda::SharedBufferReader> on_device;
  };

  Buffer& find(std::uint32_t slot, std::uint64_t number);
  static bool has_stamp(Buffer& buffer, std::uint32_t stamp, const CudaTarget& target);

  std::map<std::pair<std::uint32_t, std::string>, Buffer> buffers_;  // by slot and Message::text
  FrameCopier host_copier_;
  BlockPool device_blocks_{most_nvdec_frames_held};
};

}  // namespace blitlens::remote
