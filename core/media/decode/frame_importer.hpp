#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/image/frame.hpp"
#include "core/media/decode/decoder_options.hpp"
#include "core/media/decode/linear_decoder.hpp"
#include "core/media/decode/repacker.hpp"

namespace blitlens {

/// Makes Frames of one stream's decoded pictures: cropped, in a format that the backends read, and
/// with their colour, coding and orientation. It sets no number and no times.
class FrameImporter {
 public:
  /// `first_picture` decodes the stream's first picture, which gives the peak luminance for all.
  /// Without it, the first picture that is imported does.
  explicit FrameImporter(bool is_images, std::function<std::optional<Decoded>()> first_picture = {})
      : is_images_(is_images), first_picture_(std::move(first_picture)) {}

  /// `decoder` describes the decoder that gave the picture. Throws Unavailable if that is NVDEC,
  /// and has failed or cannot serve.
  Frame import(const Decoded& decoded, const DecoderOptions& decoder);

 private:
  int peak_nits(const Decoded& decoded);
  IccProfile icc_profile(std::span<const std::uint8_t> bytes);

  bool is_images_;
  std::function<std::optional<Decoded>()> first_picture_;
  Repacker repacker_;
  std::optional<int> peak_nits_;
  IccProfile icc_profile_;  // the latest frame's
};

}  // namespace blitlens
