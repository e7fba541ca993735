#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "core/image/frame.hpp"
#include "core/source/remote/events.hpp"

// The protocol between a program that calls imshow (the sender) and its viewer (the receiver).
//
// Pictures pass through a triple buffer. At any time the sender owns one slot, the receiver owns
// another, and the third is in the mailbox. Either side exchanges its slot for the mailbox's in one
// atomic step, so neither ever waits for the other, and the mailbox always has the newest picture.
// A slot is a header in the ControlBlock, and a buffer in host or CUDA memory.
//
// The socket carries only descriptors and rare notices. A buffer is replaced only by one that is at
// least twice as large, so the socket cannot fill up, however long the receiver does not read.
namespace blitlens::remote {

/// Increases with any change to this file or to the layout of a CUDA buffer.
inline constexpr std::uint32_t protocol_version = 1;

enum class MessageKind : std::uint8_t {
  // From the sender.
  hello,    ///< the first message: the title as text, and the ControlBlock as a descriptor
  buffer,   ///< a slot's new buffer as a descriptor; the text is its GPU's PCI address, or empty
  picture,  ///< the mailbox was empty, and now has a picture
  close,    ///< the viewer should quit
  // From the receiver.
  started,  ///< the viewer has its window
  problem,  ///< the text says why the viewer has not been able to show any picture
};

/// Begins each packet on the socket, and is followed by the text. The first two fields are the same
/// in every version.
struct MessageHeader {
  std::array<char, 4> magic{'B', 'L', 'I', 'M'};
  std::uint32_t version = protocol_version;
  std::uint32_t kind = 0;
  std::uint32_t slot = 0;
  std::uint64_t buffer = 0;
  std::uint64_t bytes = 0;
};

inline constexpr std::size_t longest_text = 4096;

/// Describes the picture in a slot. Its planes are laid out as by Picture::packed. The fields are
/// plain integers, because the receiver has to check them before it can trust them.
struct PictureHeader {
  std::uint64_t buffer = 0;    ///< as in the message that brought the buffer
  std::uint32_t sequence = 0;  ///< counts the sender's pictures from 1, and wraps around
  std::uint32_t stamp = 0;     ///< a CUDA buffer holds this once its copy has run
  std::int64_t sent_at = 0;    ///< nanoseconds on Clock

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

/// Lies in shared memory, and begins as all zeros. Pages that are never written take no memory.
struct ControlBlock {
  std::atomic<std::uint32_t> mailbox;
  std::array<PictureHeader, slot_count> headers;
  EventBlock events;
  std::array<std::array<std::uint8_t, largest_icc_profile>, slot_count> icc_profiles;
};

/// Fills in the fields that describe the picture. Only the presentation's geometry is sent.
PictureHeader header_of(const PictureFormat& format, const Presentation& presentation);

// These throw an Error that names the field, if a header has a value that no picture can have.
/// The format, without its ICC profile.
PictureFormat checked_format(const PictureHeader& header);
Presentation checked_presentation(const PictureHeader& header);

}  // namespace blitlens::remote
