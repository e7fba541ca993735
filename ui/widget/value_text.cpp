#include "ui/widget/value_text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/filters/icc_profile.hpp"
#include "core/image/wide_integers.hpp"
#include "ui/widget/annotation_images.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

QStringList channel_texts(const std::vector<PixelReading::Code>& channels) {
  if (channels.size() == 1) {
    return {sample_text(channels.front().value)};
  }
  QStringList texts;
  for (const auto& [component, value] : channels) {
    texts.append(QString("%1 %2").arg(component).arg(sample_text(value)));
  }
  return texts;
}

/// The working channels that mean something for this source. A grey source can be held as RGBA.
QStringList working_channels(const PixelReading& reading, const PixelReading::Values& values) {
  if (!reading.integer.empty() && values == reading.before) {
    return {to_qt(reading.integer)};
  }
  const auto [red, green, blue, alpha] = values;
  const auto is_as_red = [&](double value) { return sample_text(value) == sample_text(values[0]); };
  if (reading.codes.size() == 1 && is_as_red(green) && is_as_red(blue)) {
    return channel_texts({{'Y', red}});
  }
  std::vector<PixelReading::Code> channels{{'R', red}, {'G', green}, {'B', blue}};
  if (reading.codes.back().component == 'A') {
    channels.push_back({'A', alpha});
  }
  return channel_texts(channels);
}

/// Such as "mask 3  cat".
QString mask_text(const PixelReading::Mask& mask) {
  constexpr int longest_name = 60;
  const QString value = mask.integer.empty() ? sample_text(mask.value) : to_qt(mask.integer);
  return ("mask " + value + "  " + label_line(mask.name).left(longest_name)).trimmed();
}

}  // namespace

QString sample_text(double value) {
  // Recent versions of fmt give a float an exponent from eight digits on.
  if (value == std::floor(value) && std::abs(value) <= largest_exact_integer) {
    return to_qt(fmt::format("{:.0f}", value));
  }
  return std::isnan(value) ? "NaN" : to_qt(fmt::format("{}", static_cast<float>(value)));
}

QString rounded_text(double value, double spread) {
  if (!std::isfinite(value) || value == 0) {
    return sample_text(value == 0 ? 0 : value);  // not "-0"
  }
  const auto exponent = [](double of) { return static_cast<int>(std::floor(std::log10(of))); };
  const int magnitude = exponent(std::abs(value));
  int digits = magnitude < 7 ? std::max(4, magnitude + 1) : 4;
  if (spread > 0) {
    digits = std::clamp(magnitude - exponent(spread) + 3, digits, 9);
  }
  return to_qt(fmt::format("{:.{}g}", value, digits));
}

QString extreme_text(double value, bool is_wide_integer) {
  const bool is_inexact = is_wide_integer && std::abs(value) > largest_exact_integer;
  return is_inexact ? rounded_text(value) : sample_text(value);
}

QString exposure_text(double stops) {
  return to_qt(fmt::format("{:+.3g} EV", stops));
}

QStringList source_channels(const PixelReading& reading) {
  return reading.integer.empty() ? channel_texts(reading.codes)
                                 : QStringList{to_qt(reading.integer)};
}

QStringList channels_before(const PixelReading& reading) {
  return working_channels(reading, reading.before);
}

QStringList channels_after(const PixelReading& reading) {
  return working_channels(reading, reading.after);
}

QString nits_text(const PixelReading& reading) {
  const std::optional<double> before = nits_of(reading.before, reading.before_format);
  const std::optional<double> after = nits_of(reading.after, reading.after_format);
  if (!before) {
    return {};
  }
  return rounded_text(*before) + (reading.is_filtered && after ? " → " + rounded_text(*after) : "");
}

QString probe_text(const PixelReading& reading) {
  QString text = QString("%1, %2   ").arg(reading.upright.x).arg(reading.upright.y) +
                 (reading.codes.size() == 1 ? "value " : "") + source_channels(reading).join(' ');
  if (const QStringList after = channels_after(reading); after != channels_before(reading)) {
    text += " → " + after.join(' ');
  }
  if (const QString nits = nits_text(reading); !nits.isEmpty()) {
    text += "   " + nits + " nits";
  }
  if (reading.mask) {
    text += "   " + mask_text(*reading.mask);
  }
  return text;
}

bool uses_profile(const Colour& colour) {
  return colour.icc_profile && !colour.is_tone_mapped() && problem_with(colour.icc_profile).empty();
}

QString working_format_text(const FrameMetadata& frame) {
  QString text = to_qt(describe(frame.unfiltered.pixel));
  if (frame.result.pixel != frame.unfiltered.pixel) {
    text += QString(", then %1 for a kernel").arg(to_qt(describe(frame.result.pixel)));
  }
  return text;
}

}  // namespace blitlens::ui
