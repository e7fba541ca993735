#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "core/image/frame.hpp"
#include "core/source/remote/events.hpp"

// The protocol between a program that calls imshow (the sender) and its viewer (the receiver).
//
// Posts (post.hpp) pass through a triple buffer. At any time the sender owns one slot, the receiver
// owns another, and the third is in the mailbox. Either side exchanges its slot for the mailbox's
// in one atomic step, so neither ever waits for the other, and the mailbox always has the newest
// post. A slot is a header in the ControlBlock, a host buffer with the post's description and
// whatever the host writes, and a buffer that a CUDA stream or an OpenCL queue fills and then
// stamps.
//
// The socket carries only descriptors and rare notices. A buffer is replaced only by one that is at
// least twice as large, so the socket cannot fill up, however long the receiver does not read.
// While posts come in quick succession, the sender makes no system call.
//
// `play` has a second connection, on which the viewer is the sender of the function's inputs.
namespace blitlens::remote {

/// Increases with any change to this file, to events.hpp, to a post's description or to the layout
/// of a stamped buffer.
inline constexpr std::uint32_t protocol_version = 4;

enum class MessageKind : std::uint8_t {
  // From the sender.
  hello,    ///< the first message: the title as text, and the ControlBlock as a descriptor
  play,     ///< the text is a file's path, and the descriptor a socket for the function's inputs
  buffer,   ///< a slot's new buffer as a descriptor; the text is its GPU's PCI address, or as below
  picture,  ///< the mailbox was empty, and now has a picture
  failure,  ///< the text says why the function of `play` has failed
  close,    ///< the viewer should quit
  // From the receiver.
  started,  ///< the viewer has its window
  problem,  ///< the text says why the viewer has not been able to show any picture
};

/// The text for a host buffer that is laid out as an OpenClBuffer. Other host buffers have none.
inline constexpr auto filled_by_opencl = "OpenCL";

// The flags of messages.
inline constexpr std::uint64_t hello_precedes_play = 1;
inline constexpr std::uint64_t play_starts_paused = 1;
inline constexpr std::uint64_t play_takes_cuda_frames = 2;
inline constexpr std::uint64_t play_skips_no_frame = 4;

/// Begins each packet on the socket, and is followed by the text. The first two fields are the same
/// in every version.
struct MessageHeader {
  std::array<char, 4> magic{'B', 'L', 'I', 'M'};
  std::uint32_t version = protocol_version;
  std::uint32_t kind = 0;
  std::uint32_t slot = 0;
  std::uint64_t buffer = 0;
  std::uint64_t bytes = 0;
  std::uint64_t flags = 0;
};

inline constexpr std::size_t longest_text = 4096;

/// Every part of a post, and its description, begin at a multiple of this in their buffer.
inline constexpr std::size_t part_alignment = 512;

/// Says where the post in a slot lies. Buffers are numbered as in the messages that brought them.
struct SlotHeader {
  std::uint64_t host_buffer = 0;
  std::uint64_t description_offset = 0;
  std::uint64_t description_bytes = 0;
  std::uint64_t queued_buffer = 0;  ///< 0 if no part is queued
  std::uint32_t stamp = 0;          ///< the queued buffer holds this once its parts are written
  std::uint32_t sequence = 0;       ///< counts the sender's posts from 1, and wraps around
  std::int64_t sent_at = 0;         ///< nanoseconds on Clock
};

/// A picture's format and presentation in a post's description. The fields are plain integers,
/// because the receiver has to check them before it can trust them.
struct PictureHeader {
  std::int64_t number = 0;
  std::int64_t time = 0;  ///< in nanoseconds, as is the duration
  std::int64_t duration = 0;

  std::int32_t width = 0;
  std::int32_t height = 0;
  std::int32_t layout = 0;
  std::int32_t depth = 0;
  std::int32_t is_float = 0;

  std::int32_t matrix = 0;
  std::int32_t range = 0;
  std::int32_t siting = 0;
  std::int32_t transfer = 0;
  std::int32_t primaries = 0;
  std::int32_t peak_nits = 0;
  std::int32_t has_srgb_curve = 0;
  std::int32_t icc_bytes = 0;

  std::int32_t transpose = 0;
  std::int32_t flip_x = 0;
  std::int32_t flip_y = 0;
  std::int32_t aspect_width = 0;
  std::int32_t aspect_height = 0;
};

inline constexpr std::uint32_t slot_count = 3;
/// The mailbox begins with slot 0.
inline constexpr std::uint32_t senders_first_slot = 1;
inline constexpr std::uint32_t receivers_first_slot = 2;
/// Is added to the slot in the mailbox while the receiver has not taken its picture.
inline constexpr std::uint32_t unread = 0x100;

inline constexpr std::int32_t largest_icc_profile = 4 << 20;

/// Lies in shared memory, and begins as all zeros.
struct ControlBlock {
  std::atomic<std::uint32_t> mailbox;
  /// Nonzero while the receiver looks at the mailbox by itself, and needs no `picture` message.
  std::atomic<std::uint32_t> is_receiver_polling;
  /// Changes after the receiver has sent a message or hung up.
  std::atomic<std::uint32_t> notices;
  std::array<SlotHeader, slot_count> headers;
  EventBlock events;
};

PictureHeader header_of(const PictureFormat& format, const Presentation& presentation);

// These throw an Error that names the field, if a header has a value that no picture can have.
/// The format, without its ICC profile.
PictureFormat checked_format(const PictureHeader& header);
Presentation checked_presentation(const PictureHeader& header);

}  // namespace blitlens::remote
