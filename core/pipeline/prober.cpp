#include "core/pipeline/prober.hpp"

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include "core/cpu/backend.hpp"
#include "core/gl/fence.hpp"
#include "core/opencl/services.hpp"

namespace blitlens {
namespace {

// No multiple of any tile, so that a wrong pitch or a lost edge shows.
constexpr PictureFormat pattern_format{nv12, {70, 38}, {}};

/// Noise, different for each seed, so that a stale frame shows too.
Frame make_pattern(unsigned seed) {
  auto bytes = std::make_shared<std::vector<std::uint8_t>>(pattern_format.bytes());
  std::minstd_rand random(seed);
  for (std::uint8_t& byte : *bytes) {
    byte = static_cast<std::uint8_t>(random() >> 8U);
  }
  return {.picture = HostPicture::packed(pattern_format, bytes->data()), .owner = bytes};
}

std::optional<Refusal> try_patterns(const Strategy& strategy, Backends& backends) {
  const gl::Texture texture(pattern_format.size);
  const std::unique_ptr<Lane> lane = strategy.open_lane(backends, texture);
  Recorder recorder;
  for (const unsigned seed : {1, 2}) {
    const Frame pattern = make_pattern(seed);
    recorder.begin_frame(0, nullptr);
    lane->run(pattern, {}, recorder);
    gl::Fence::insert().wait();

    Image expected(pattern_format.size);
    cpu::convert(std::get<HostPicture>(pattern.picture), expected.view());
    if (const Difference worst = largest_difference(texture.read(), expected); worst.levels > 1) {
      return Refusal{fmt::format("the test pattern came back {} levels wrong at pixel {},{}",
                                 worst.levels, worst.x, worst.y),
                     "update the driver, which accepts the calls but loses the pixels"};
    }
  }
  return std::nullopt;
}

std::optional<Refusal> probe(const Strategy& strategy, Backends& backends) {
  try {
    return try_patterns(strategy, backends);
  } catch (const Unavailable& unavailable) {
    return unavailable.refusal();
  } catch (const std::exception& error) {
    return Refusal{error.what(), "check the driver, and that the GPU has memory free"};
  }
}

}  // namespace

std::optional<Refusal> Prober::refusal_of(const Strategy& strategy) {
  if (!verdicts_.contains(&strategy)) {
    verdicts_.emplace(&strategy, probe(strategy, *backends_));
  }
  return verdicts_.at(&strategy);
}

bool Prober::opencl_runs_on_gpu() {
  try {
    return opencl::runs_on_gpu(*backends_);
  } catch (const Error&) {
    return false;  // `refusal_of` tells why
  }
}

void Prober::condemn(const Strategy& strategy, Refusal refusal) {
  verdicts_[&strategy] = std::move(refusal);
}

}  // namespace blitlens
