#include "tests/core/filters/icc_profiles.hpp"

#include <cmath>
#include <span>

#include <lcms2.h>

namespace blitlens::test::icc {
namespace {

/// Closes the profile.
IccProfile saved(cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  auto bytes = std::make_shared<std::vector<std::uint8_t>>(size);
  cmsSaveProfileToMem(profile, bytes->data(), &size);
  cmsCloseProfile(profile);
  return {bytes};
}

cmsInt32Number twisted_lab(const cmsUInt16Number* in, cmsUInt16Number* out, void* /*cargo*/) {
  const std::span rgb(in, 3);
  const double light = ((0.3 * rgb[0]) + (0.6 * rgb[1]) + (0.1 * rgb[2])) / 65535;
  const double a = 70.0 * (rgb[0] - rgb[1]) / 65535;
  const double b = 70.0 * (rgb[1] - rgb[2]) / 65535;
  const cmsCIELab lab{100 * light, (a * std::cos(light)) - (b * std::sin(light)),
                      (a * std::sin(light)) + (b * std::cos(light))};
  cmsFloat2LabEncoded(out, &lab);
  return 1;
}

}  // namespace

IccProfile srgb() {
  return saved(cmsCreate_sRGBProfile());
}

IccProfile wide_gamut() {
  const cmsCIExyY white{0.3127, 0.3290, 1};
  const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
  std::array curves{cmsBuildGamma(nullptr, 2.2), cmsBuildGamma(nullptr, 1.8),
                    cmsBuildGamma(nullptr, 2.6)};
  const IccProfile profile = saved(cmsCreateRGBProfile(&white, &primaries, curves.data()));
  cmsFreeToneCurveTriple(curves.data());
  return profile;
}

IccProfile grey(double gamma) {
  cmsToneCurve* curve = cmsBuildGamma(nullptr, gamma);
  const IccProfile profile = saved(cmsCreateGrayProfile(cmsD50_xyY(), curve));
  cmsFreeToneCurve(curve);
  return profile;
}

IccProfile look_up_table() {
  cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
  cmsSetProfileVersion(profile, 4.3);
  cmsSetDeviceClass(profile, cmsSigInputClass);
  cmsSetColorSpace(profile, cmsSigRgbData);
  cmsSetPCS(profile, cmsSigLabData);
  cmsStage* grid = cmsStageAllocCLut16bit(nullptr, 9, 3, 3, nullptr);
  cmsStageSampleCLut16bit(grid, twisted_lab, nullptr, 0);
  cmsPipeline* stages = cmsPipelineAlloc(nullptr, 3, 3);
  for (cmsStage* stage : {cmsStageAllocToneCurves(nullptr, 3, nullptr), grid,
                          cmsStageAllocToneCurves(nullptr, 3, nullptr)}) {
    cmsPipelineInsertStage(stages, cmsAT_END, stage);
  }
  cmsWriteTag(profile, cmsSigAToB0Tag, stages);
  cmsPipelineFree(stages);
  return saved(profile);
}

IccProfile cmyk() {
  return saved(cmsCreateInkLimitingDeviceLink(cmsSigCmykData, 300));
}

std::array<std::uint8_t, 3> to_srgb(const IccProfile& profile, std::array<std::uint8_t, 3> levels) {
  cmsHPROFILE source = cmsOpenProfileFromMem(profile.bytes->data(),
                                             static_cast<cmsUInt32Number>(profile.bytes->size()));
  cmsHPROFILE target = cmsCreate_sRGBProfile();
  cmsHTRANSFORM transform = cmsCreateTransform(
      source, cmsGetColorSpace(source) == cmsSigGrayData ? TYPE_GRAY_8 : TYPE_RGB_8, target,
      TYPE_RGB_8, INTENT_PERCEPTUAL, cmsFLAGS_NOOPTIMIZE);
  std::array<std::uint8_t, 3> shown{};
  cmsDoTransform(transform, levels.data(), shown.data(), 1);
  cmsDeleteTransform(transform);
  cmsCloseProfile(target);
  cmsCloseProfile(source);
  return shown;
}

}  // namespace blitlens::test::icc
