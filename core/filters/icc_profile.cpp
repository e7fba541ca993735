#include "core/filters/icc_profile.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include <lcms2.h>

#include "core/base/error.hpp"
#include "core/filters/display_table_layout.hpp"
#include "core/filters/recent_results.hpp"
#include "core/filters/transfer_functions.hpp"

namespace blitlens {
namespace {

constexpr int curve_samples = table_layout::display_curve_steps + 1;

using LcmsProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

/// sRGB's primaries with no curve.
LcmsProfile linear_srgb_profile() {
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> line(cmsBuildGamma(nullptr, 1),
                                                                        cmsFreeToneCurve);
  LcmsProfile profile(cmsCreate_sRGBProfile(), cmsCloseProfile);
  for (const auto tag : {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag}) {
    if (!profile || !line || cmsWriteTag(profile.get(), tag, line.get()) == 0) {
      throw std::bad_alloc();
    }
  }
  return profile;
}

/// The linear light of each of the signals, which have one channel or three. Colours outside sRGB's
/// gamut are not clipped.
std::vector<float> light_of(const LcmsProfile& profile, const cv::Mat& signals) {
  const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
      cmsCreateTransform(profile.get(), signals.channels() == 1 ? TYPE_GRAY_FLT : TYPE_RGB_FLT,
                         linear_srgb_profile().get(), TYPE_RGB_FLT, INTENT_PERCEPTUAL,
                         cmsFLAGS_NOOPTIMIZE),
      cmsDeleteTransform);
  if (!transform) {
    throw Error("is incomplete");
  }
  std::vector<float> light(3 * signals.total());
  cmsDoTransform(transform.get(), signals.data, light.data(),
                 static_cast<cmsUInt32Number>(signals.total()));
  if (!cv::checkRange(light, true, nullptr, -1e6, 1e6)) {
    throw Error("gives impossible colours");
  }
  return light;
}

cv::Mat1f even_signals(int count) {
  cv::Mat1f signals(1, count);
  for (int i = 0; i < count; ++i) {
    signals(i) = static_cast<float>(i) / static_cast<float>(count - 1);
  }
  return signals;
}

/// Every combination of `nodes` even signals in each channel.
cv::Mat3f signal_grid(int nodes) {
  const cv::Mat1f signals = even_signals(nodes);
  cv::Mat3f grid(1, nodes * nodes * nodes);
  for (int i = 0; i < grid.cols; ++i) {
    grid(i) = {signals(i / nodes / nodes), signals(i / nodes % nodes), signals(i % nodes)};
  }
  return grid;
}

ProfileMapping grey_mapping(const LcmsProfile& profile) {
  const std::vector<float> light = light_of(profile, even_signals(curve_samples));
  std::vector<float> curve;
  for (std::size_t green = 1; green < light.size(); green += 3) {
    curve.push_back(light[green]);
  }
  return {.curves{curve, curve, curve}};
}

/// In such a profile the channels add up. So each channel on its own gives its curve, and at full
/// signal its column of the matrix.
ProfileMapping matrix_mapping(const LcmsProfile& profile) {
  ProfileMapping mapping;
  for (int channel = 0; channel < 3; ++channel) {
    cv::Mat3f signals(1, curve_samples, cv::Vec3f());
    cv::insertChannel(even_signals(curve_samples), signals, channel);
    const std::vector<float> light = light_of(profile, signals);
    const auto above_black = [&](std::size_t sample) {
      return cv::Vec3f(&light.at(3 * sample)) - cv::Vec3f(light.data());
    };
    const cv::Vec3f primary = above_black(curve_samples - 1);
    if (primary.dot(primary) < 1e-12F) {
      throw Error("has a channel that gives no light");
    }
    for (int sample = 0; sample < curve_samples; ++sample) {
      mapping.curves.at(channel).push_back(above_black(sample).dot(primary) / primary.dot(primary));
    }
    for (int row = 0; row < 3; ++row) {
      mapping.matrix(row, channel) = primary[row];
    }
  }
  return mapping;
}

/// The many sRGB profiles in use differ slightly, from their rounding and their white point.
bool describes_srgb(const ProfileMapping& mapping) {
  if (!mapping.grid.empty() || cv::norm(mapping.matrix - cv::Matx33d::eye(), cv::NORM_INF) > 1e-3) {
    return false;
  }
  return std::ranges::all_of(mapping.curves, [](const std::vector<float>& curve) {
    for (int sample = 0; sample < curve_samples; ++sample) {
      if (std::abs(srgb_signal(curve.at(sample)) - (sample / (curve_samples - 1.0))) > 0.5 / 255) {
        return false;
      }
    }
    return true;
  });
}

/// Throws the end of a sentence about the profile.
ProfileMapping read_icc_profile(const std::vector<std::uint8_t>& bytes) {
  const LcmsProfile profile(
      bytes.empty()
          ? nullptr
          : cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())),
      cmsCloseProfile);
  if (!profile) {
    throw Error("is damaged");
  }
  const cmsColorSpaceSignature space = cmsGetColorSpace(profile.get());
  if (space == cmsSigGrayData) {
    return grey_mapping(profile);
  }
  if (space != cmsSigRgbData) {
    throw Error("is for {}", space == cmsSigCmykData ? "CMYK" : "neither RGB nor grey");
  }
  const auto has = [&](cmsTagSignature tag) { return cmsIsTag(profile.get(), tag) != 0; };
  if (has(cmsSigAToB0Tag) || has(cmsSigDToB0Tag)) {
    return {.grid = light_of(profile, signal_grid(table_layout::display_grid_nodes))};
  }
  return matrix_mapping(profile);
}

}  // namespace

std::shared_ptr<const ProfileMapping> mapping_of(const IccProfile& profile) {
  static std::mutex mutex;
  static RecentResults<IccProfile, std::shared_ptr<const ProfileMapping>> recent;
  const std::scoped_lock lock(mutex);
  return recent.of(profile, [&] {
    auto mapping = std::make_shared<ProfileMapping>();
    try {
      *mapping = read_icc_profile(*profile.bytes);
      mapping->is_srgb = describes_srgb(*mapping);
    } catch (const Error& error) {
      mapping->problem = fmt::format("its ICC profile {}, and is ignored", error.what());
    }
    return mapping;
  });
}

std::string problem_with(const IccProfile& profile) {
  return profile ? mapping_of(profile)->problem : "";
}

}  // namespace blitlens
