#include "ui/inspector/info_rows.hpp"

#include <algorithm>

#include <QColorSpace>

#include "core/filters/gamut.hpp"
#include "core/image/value_range.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {
namespace {

QString dimensions_text(Size size) {
  return QString("%1×%2").arg(size.width).arg(size.height);
}

/// Lays out channels in columns that stay in place as the values change. Floats need a line each.
QString in_columns(QStringList channels, const WorkingFormat& format) {
  if (!has_whole_values(format)) {
    return channels.join('\n');
  }
  const qsizetype width = sample_text(format.full_scale).size() + 2;
  for (QString& channel : channels) {
    channel = channel.leftJustified(width).replace(' ', QChar::Nbsp);
  }
  return channels.join(' ').trimmed();
}

QString primaries_text(const Colour& colour) {
  const Primaries shown = shown_primaries(colour);
  QString text = to_qt(name(colour.primaries));
  if (shown != colour.primaries) {
    text += ", taken as " + to_qt(name(shown));
  }
  return text + (shown != Primaries::bt709 ? ", converted to sRGB" : "");
}

QString transfer_text(const Colour& colour) {
  const QString tag = to_qt(name(colour.transfer));
  if (colour.is_tone_mapped()) {
    const int peak = colour.transfer == Transfer::pq ? colour.peak_nits : Colour::assumed_peak_nits;
    return tag + QString(", tone-mapped from %1 nits").arg(peak);
  }
  return tag + (colour.transfer == Transfer::sdr && colour.has_srgb_curve ? ", sRGB curve" : "");
}

QString profile_text(const Colour& colour) {
  const QByteArray bytes = QByteArrayView(*colour.icc_profile.bytes).toByteArray();
  const QString description = QColorSpace::fromIccProfile(bytes).description().simplified();
  return (description.isEmpty() ? QString("ICC, %1 bytes").arg(bytes.size()) : description) +
         (uses_profile(colour) ? "" : ", ignored");
}

/// The mean luminance of the histogram's R, G and B samples, each taken as a grey. Empty if the
/// bins do not span all of them.
std::optional<double> mean_nits(const Histogram& histogram, const ValueRange& found,
                                const WorkingFormat& format) {
  if (found.low < histogram.range.low || found.high > histogram.range.high) {
    return std::nullopt;
  }
  double sum = 0;
  double count = 0;
  for (const Histogram::Counts& counts : histogram.rgb) {
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
      const double centre = histogram.centre_of(static_cast<double>(bin));
      sum += counts.at(bin) * grey_nits(centre, format).value_or(0);
      count += counts.at(bin);
    }
  }
  return sum / count;
}

QString orientation_text(Orientation o) {
  if (!o.transpose) {
    constexpr std::array names{"none", "mirrored", "flipped", "rotated 180°"};
    return names.at((o.flip_x ? 1 : 0) + (o.flip_y ? 2 : 0));
  }
  constexpr std::array names{"rotated right, mirrored", "rotated right", "rotated left",
                             "rotated left, mirrored"};
  return names.at((o.flip_x ? 1 : 0) + (o.flip_y ? 2 : 0));
}

QList<InfoRow> colour_rows(const PictureFormat& format) {
  const Colour& colour = format.colour;
  QList<InfoRow> rows;
  if (format.pixel.has_chroma()) {
    rows.append(
        {"Matrix", to_qt(name(colour.matrix)) + (colour.matrix_is_assumed ? ", assumed" : "")});
  }
  if (!format.pixel.is_float) {
    rows.append({"Range", to_qt(name(colour.range))});
  }
  const bool has_profile = uses_profile(colour);
  if (colour.icc_profile) {
    rows.append({"Profile", profile_text(colour)});
  }
  if (format.pixel.layout != Layout::grey) {
    rows.append({"Primaries", has_profile ? "the profile's" : primaries_text(colour)});
  }
  rows.append({"Transfer", has_profile && colour.transfer == Transfer::sdr
                               ? "the profile's"
                               : transfer_text(colour)});
  if (format.pixel.subsampling != Size{1, 1}) {
    rows.append({"Chroma", "sited " + to_qt(name(colour.siting))});
  }
  return rows;
}

QList<InfoRow> memory_rows(const FrameMetadata& frame, const CacheReport& cache) {
  QList<InfoRow> rows{
      {"Memory", to_qt(name(frame.memory)) + (frame.is_from_cache ? ", in the cache" : "")}};
  for (int plane = 0; plane < frame.source.pixel.plane_count(); ++plane) {
    rows.append({"Plane " + to_qt(plane_name(frame.source.pixel, plane)),
                 QString("%1, pitch %2")
                     .arg(dimensions_text(frame.source.plane_size(plane)))
                     .arg(frame.pitches.at(plane))});
  }
  rows.append({"Cache", cache.limit > 0
                            ? memory_size_text(cache.bytes) + " of " + memory_size_text(cache.limit)
                            : "off"});
  return rows;
}

QList<InfoRow> audio_rows(const PlaybackStatus& status) {
  QList<InfoRow> rows;
  if (const std::shared_ptr<const MediaInfo>& info = status.sound.file) {
    for (const AudioStreamInfo& stream : info->audio_streams) {
      const bool is_chosen = info->audio_streams.size() > 1 && stream.index == status.sound.stream;
      rows.append({"Audio", to_qt(describe(stream)).simplified() + (is_chosen ? " (chosen)" : "")});
    }
  }
  return rows;
}

QList<InfoRow> reading_rows(const PixelReading& reading) {
  const Point upright = reading.upright;
  const Point stored = reading.stored;
  std::string position = fmt::format("{}, {}", upright.x, upright.y);
  if (stored != upright) {
    position += fmt::format(" (stored {}, {})", stored.x, stored.y);
  }
  QList<InfoRow> rows{{"x, y", to_qt(position)},
                      {"Source", in_columns(source_channels(reading), reading.before_format)},
                      {"Before", in_columns(channels_before(reading), reading.before_format)},
                      {"After", in_columns(channels_after(reading), reading.after_format)}};
  if (const QString nits = nits_text(reading); !nits.isEmpty()) {
    rows.append({"Luminance", nits + " nits"});
  }
  return rows;
}

QString number_and_kind_text(FrameNumber number, const Coding& coding) {
  QString text = QString::number(number);
  if (coding.picture_type != '?') {
    text += QString(", type %1").arg(coding.picture_type);
  }
  if (coding.is_key) {
    text += ", keyframe";
  }
  if (coding.integrity != Integrity::intact) {
    text += coding.integrity == Integrity::lost ? ", lost: picture repeated" : ", damaged";
  }
  return text;
}

QList<InfoRow> partner_rows(const FrameMetadata& frame) {
  if (!frame.is_paired) {
    return {};
  }
  if (!frame.reference) {
    return {{"B number", "no partner"}};
  }
  const ReferenceMetadata& partner = *frame.reference;
  return {{"B number", number_and_kind_text(partner.presentation.number, partner.coding)},
          {"B size", dimensions_text(partner.source.size)},
          {"B format", to_qt(describe(partner.source))}};
}

}  // namespace

QList<InfoRow> pixel_rows(const std::optional<PixelReading>& reading, bool is_paired) {
  if (!reading) {
    return {{"x, y", "point at the picture"}, {"Source", "–"}, {"Before", "–"}, {"After", "–"}};
  }
  QList<InfoRow> rows = reading_rows(*reading);
  if (is_paired && reading->reference) {
    for (const auto& [label, value] : reading_rows(*reading->reference)) {
      const bool is_same_place = label == rows.front().label && value == rows.front().value;
      if (!is_same_place) {
        rows.append({label == "Luminance" ? QString("B light") : "B " + label.toLower(), value});
      }
    }
  }
  return rows;
}

QList<InfoRow> figure_rows(const Histogram& histogram, const FrameMetadata& frame) {
  const WorkingFormat& format = frame.result;
  const auto channels = histogram.all_figures().channels;
  const bool is_grey = frame.source.pixel.layout == Layout::grey && channels[0] == channels[1] &&
                       channels[0] == channels[2];
  const auto row = [&](const char* label, const auto& text_of) {
    QStringList texts;
    for (std::size_t index = 0; index < (is_grey ? 1 : channels.size()); ++index) {
      const Histogram::Channel& channel = channels.at(index);
      texts.append((is_grey ? "" : QString("RGB").mid(static_cast<qsizetype>(index), 1) + ' ') +
                   (channel.finite_count > 0 ? text_of(channel) : "–"));
    }
    return InfoRow{label, in_columns(texts, format)};
  };
  const auto exact = [&](double fraction) {
    return extreme_text(value_at_fraction(fraction, format), frame.has_wide_integers);
  };
  QList<InfoRow> rows{
      row("Minimum", [&](const Histogram::Channel& channel) { return exact(channel.minimum); }),
      row("Maximum", [&](const Histogram::Channel& channel) { return exact(channel.maximum); }),
      row("Mean", [&](const Histogram::Channel& channel) {
        // If the row's length varied, it would wrap only at times, and the scopes below would jump.
        return rounded_text(channel.mean() * format.full_scale,
                            (channel.maximum - channel.minimum) * format.full_scale)
            .rightJustified(is_grey ? 0 : 5);
      })};

  ValueRange found{channels[0].minimum, channels[0].maximum};
  double not_finite = 0;
  for (const Histogram::Channel& channel : std::span(channels).first(is_grey ? 1 : 3)) {
    found = {std::min(found.low, channel.minimum), std::max(found.high, channel.maximum)};
    not_finite += static_cast<double>(frame.source.size.area()) - channel.finite_count;
  }
  if (format.pixel.is_float) {
    rows.append({"NaN, inf", QString("%1 samples").arg(std::max(not_finite, 0.0), 0, 'f', 0)});
  }
  if (const std::optional<double> peak = grey_nits(found.high, format)) {
    QString nits =
        rounded_text(grey_nits(found.low, format).value_or(0)) + " to " + rounded_text(*peak);
    if (const std::optional<double> mean = mean_nits(histogram, found, format)) {
      nits += ", mean " + rounded_text(*mean);
    }
    rows.append({"Nits", nits});
  }
  return rows;
}

QList<InfoRow> frame_rows(const PlaybackStatus& status) {
  if (!status.frame) {
    return {};
  }
  const FrameMetadata& frame = *status.frame;
  const auto& [number, time, duration, orientation, aspect] = frame.presentation;
  const Coding& coding = frame.coding;
  QList<InfoRow> rows{
      {"Number", number_and_kind_text(number, coding)},
      {"Time", clock_text(time) + to_qt(fmt::format(" for {:.4g} ms", in_ms(duration)))},
      {"Size", dimensions_text(frame.source.size)},
      {"Rotation", orientation_text(orientation)},
      {"Pixels", aspect.value() == 1
                     ? "square"
                     : QString("%1:%2").arg(aspect.numerator).arg(aspect.denominator)},
      {"Scan", to_qt(name(coding.scan))},
      {"Decoded", to_qt(coding.pixel_format)},
      {"Format", to_qt(describe(frame.source.pixel))},
      {"Working", working_format_text(frame)}};
  return rows + colour_rows(frame.source) + memory_rows(frame, status.source.cache) +
         audio_rows(status) + partner_rows(frame);
}

}  // namespace blitlens::ui
