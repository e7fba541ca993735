// HDR is mapped to SDR by the ITU's methods: the signal becomes display light as in BT.2100, the
// EETF of BT.2390 rolls the brightest channel off to the reference white of BT.2408, and a matrix
// takes the light to BT.709's primaries, where it is clipped, as in section 2 of BT.2407.
#include "core/filters/display_transform.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/filters/colormap.hpp"
#include "core/filters/display_table_layout.hpp"
#include "core/filters/gamut.hpp"
#include "core/filters/icc_profile.hpp"
#include "core/filters/recent_results.hpp"
#include "core/filters/transfer_functions.hpp"

namespace blitlens {
namespace {

namespace layout = table_layout;

constexpr double bt1886_gamma = 2.4;

/// Writes the parts of a table that display_table.h lists.
class TableWriter {
 public:
  TableWriter(int method, const ValueRange& range) {
    set(layout::display_method_at, method);
    // A range of no width is a threshold.
    const double width =
        range.high != range.low ? range.high - range.low : std::abs(range.low * 1e-7) + 1e-30;
    const double prescale = std::exp2(std::clamp(-std::logb(width), -100.0, 100.0));
    set(layout::display_prescale_at, prescale);
    set(layout::display_low_at, range.low * prescale);
    set(layout::display_gain_at, 1 / (width * prescale));
  }

  void set(int index, double value) {
    values_.at(index) = static_cast<float>(std::clamp(value, -1e38, 1e38));
  }

  /// `sample` takes an index from 0 to display_curve_steps.
  void set_samples(int curve, const auto& sample) {
    const int first = layout::display_setting_count + (curve * layout::display_curve_length);
    for (int i = 0; i < layout::display_curve_length; ++i) {
      set(first + i, sample(std::min<int>(i, layout::display_curve_steps)));
    }
  }

  void set_curve(int curve, const auto& function) {
    set_samples(curve, [&](int i) { return function(i / double{layout::display_curve_steps}); });
  }

  void set_channel_curves(const auto& function) {
    for (int channel = 0; channel < 3; ++channel) {
      set_curve(channel, function);
    }
  }

  /// The last steps for linear light: a matrix, and then the curve to the screen's signal.
  void set_output(const cv::Matx33d& matrix, double (*signal_of)(double) = srgb_signal) {
    for (int i = 0; i < 9; ++i) {
      set(layout::display_matrix_at + i, matrix(i / 3, i % 3));
    }
    set_curve(layout::display_encoding_curve, [&](double root) { return signal_of(root * root); });
  }

  void set_grid(std::span<const float> grid) {
    values_.insert(values_.end(), grid.begin(), grid.end());
  }

  DisplayTable finish() { return std::make_shared<std::vector<float>>(std::move(values_)); }

 private:
  std::vector<float> values_ = std::vector<float>(layout::display_grid_at);
};

/// What a table depends on.
struct DisplayRequest {
  ValueRange range;  ///< as fractions of full scale
  double exposure_gain = 1;
  Colormap colormap = Colormap::gray;
  Transfer transfer = Transfer::sdr;
  Primaries primaries = Primaries::bt709;
  bool has_srgb_curve = true;
  int peak_nits = Colour::assumed_peak_nits;
  std::shared_ptr<const ProfileMapping> profile;

  bool operator==(const DisplayRequest&) const = default;

  cv::Matx33d gamut() const { return profile ? profile->matrix : to_bt709(primaries); }
  /// The range from the same black that is `factor` times as wide.
  ValueRange widened(double factor) const {
    return {range.low, range.low + ((range.high - range.low) * factor)};
  }
};

DisplayRequest request_for(const WorkingFormat& format, const DisplaySettings& settings) {
  if (settings.colormap == Colormap::labels) {
    return {.range{0, 1 / format.full_scale}, .colormap = Colormap::labels};
  }
  DisplayRequest request{.exposure_gain = std::exp2(settings.exposure),
                         .colormap = settings.colormap};
  if (const auto& range = settings.range) {
    request.range = {range->low / format.full_scale, range->high / format.full_scale};
  }
  if (settings.colormap != Colormap::gray) {
    return request;
  }
  const Colour& colour = format.colour;
  request.transfer = colour.transfer;
  if (colour.transfer == Transfer::pq) {
    request.peak_nits = colour.peak_nits;
  }
  // An HDR picture's profile is only a stand-in, for programs that do not know PQ and HLG.
  if (colour.icc_profile && !colour.is_tone_mapped()) {
    const auto profile = mapping_of(colour.icc_profile);
    if (profile->problem.empty()) {
      request.profile = profile->is_srgb ? nullptr : profile;
      return request;
    }
  }
  if (format.pixel.layout != Layout::grey) {
    request.primaries = shown_primaries(colour);
  }
  request.has_srgb_curve = colour.has_srgb_curve || request.primaries == Primaries::bt709;
  return request;
}

DisplayTable colormap_table(const DisplayRequest& request) {
  TableWriter table(layout::display_colormap, request.widened(1 / request.exposure_gain));
  const cv::Mat3f colours = colormap_samples(request.colormap, layout::display_curve_steps + 1);
  for (int channel = 0; channel < 3; ++channel) {
    table.set_samples(channel, [&](int i) { return colours(i)[channel]; });
  }
  return table.finish();
}

/// The EETF's output divided by its input. The EETF is linear up to a knee, then a Hermite spline.
double roll_off_gain(double nits, double peak_nits) {
  const double top = pq_signal(peak_nits);
  const double white = pq_signal(white_nits) / top;
  const double knee = (1.5 * white) - 0.5;
  const double signal = pq_signal(nits) / top;
  if (knee >= 1 || signal <= knee) {
    return 1;
  }
  // With this knee, the spline is a plain cubic towards white.
  const double to_go = (1 - signal) / (1 - knee);
  return pq_nits(top * (white - ((white - knee) * std::pow(to_go, 3)))) / nits;
}

/// A display range selects a span of light, whose top takes the place of the stream's peak.
DisplayTable hdr_table(const DisplayRequest& request) {
  const bool is_hlg = request.transfer == Transfer::hlg;
  const auto light_at = [&](double position) {
    const double signal = std::lerp(request.range.low, request.range.high, position);
    return is_hlg ? hlg_scene_light(signal) : pq_nits(signal);
  };
  const auto nits_at = [&](double position) {
    return is_hlg ? hlg_peak_nits * std::pow(light_at(position), hlg_gamma) : light_at(position);
  };
  const double top_nits = std::max(std::abs(nits_at(1) - nits_at(0)), white_nits);
  const double peak_nits = is_hlg || request.range != ValueRange{} ? top_nits : request.peak_nits;
  const double black = light_at(0);
  const double span = light_at(1) - black;

  TableWriter table(layout::display_tone_mapped, request.range);
  table.set_channel_curves(
      [&](double position) { return span != 0 ? (light_at(position) - black) / span : position; });
  table.set_curve(layout::display_ootf_curve, [&](double root) {
    const double ootf = is_hlg ? std::pow(root, 4 * (hlg_gamma - 1)) : 1;
    return request.exposure_gain * top_nits / white_nits * ootf;
  });
  for (int index = layout::display_luminance_at; const double share : bt2020_luminance) {
    table.set(index++, share);
  }
  table.set_curve(layout::display_roll_off_curve,
                  [&](double root) { return roll_off_gain(root * root * peak_nits, peak_nits); });
  table.set(layout::display_inverse_peak_at, white_nits / peak_nits);
  table.set_output(request.gamut());
  return table.finish();
}

DisplayTable linear_table(const DisplayRequest& request) {
  TableWriter table(layout::display_linear, request.range);
  table.set_output(request.gamut() * request.exposure_gain);
  return table.finish();
}

DisplayTable profile_table(const DisplayRequest& request) {
  const ProfileMapping& profile = *request.profile;
  const bool has_grid = !profile.grid.empty();
  TableWriter table(
      has_grid ? int{layout::display_through_grid} : int{layout::display_through_curves},
      request.range);
  table.set_grid(profile.grid);
  for (int channel = 0; channel < 3 && !has_grid; ++channel) {
    table.set_samples(channel, [&](int i) { return profile.curves.at(channel).at(i); });
  }
  table.set_output(profile.matrix * request.exposure_gain);
  return table.finish();
}

/// The light is encoded again with the picture's own curve, so that a change of gamut leaves greys
/// as they are in any other SDR picture.
DisplayTable sdr_table(const DisplayRequest& request) {
  if (request.primaries == Primaries::bt709 && request.exposure_gain == 1) {
    return TableWriter(layout::display_as_signal, request.range).finish();
  }
  const auto light_of = request.has_srgb_curve ? srgb_light : +[](double signal) {
    return std::pow(signal, bt1886_gamma);
  };
  const auto signal_of = request.has_srgb_curve ? srgb_signal : +[](double light) {
    return std::pow(light, 1 / bt1886_gamma);
  };
  // A lower exposure reveals values above the range, so the curves have to reach that far.
  const double reach = std::max(signal_of(1 / request.exposure_gain), 1.0);
  TableWriter table(layout::display_through_curves, request.widened(reach));
  table.set_channel_curves([&](double position) { return light_of(position * reach); });
  table.set_output(request.gamut() * request.exposure_gain, signal_of);
  return table.finish();
}

DisplayTable make_display_table(const DisplayRequest& request) {
  if (request.colormap == Colormap::labels) {
    return TableWriter(layout::display_labels, request.range).finish();
  }
  if (request.colormap != Colormap::gray) {
    return colormap_table(request);
  }
  if (request.transfer == Transfer::sdr) {
    return request.profile ? profile_table(request) : sdr_table(request);
  }
  return request.transfer == Transfer::linear ? linear_table(request) : hdr_table(request);
}

}  // namespace

DisplayTable display_table(const WorkingFormat& format, const DisplaySettings& settings) {
  const DisplayRequest request = request_for(format, settings);
  if (request == DisplayRequest{} && !format.pixel.is_float) {  // floats may need marks
    return nullptr;
  }
  thread_local RecentResults<DisplayRequest, DisplayTable> recent;
  return recent.of(request, [&] { return make_display_table(request); });
}

}  // namespace blitlens
