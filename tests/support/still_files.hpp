#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/image/frame.hpp"
#include "core/media/io/input.hpp"

// Helpers for the tests of image files.
namespace blitlens::test {

/// Reads one frame with a new reader, in software. Throws if there is no such frame.
Frame frame_of(const Input& input, FrameNumber number = 0);

/// The message of the Error that reading all of the input's frames throws. Empty if there is none.
std::string refusal_of(const Input& input);

/// A host frame's stored values, pixel by pixel: grey, or R, G, B, or Y, U, V, and then any alpha.
std::vector<double> values_of(const Frame& frame);
/// The same values, in the order of the upright picture's pixels.
std::vector<double> upright_values_of(const Frame& frame);

/// The bytes of these numbers, in this machine's byte order.
template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// Writes a .npy file. `type` is such as "<f4", and `shape` such as "(2, 3)".
std::filesystem::path write_npy(const std::string& name, const std::string& type,
                                const std::string& shape, const std::string& data,
                                bool is_fortran_order = false, int version = 1);

/// Stands in for an ICC profile of a colour space such as "RGB ", where only its bytes matter.
std::string profile_bytes(const std::string& space = "RGB ");
std::string profile_of(const Frame& frame);

}  // namespace blitlens::test
