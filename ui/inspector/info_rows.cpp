#include "ui/inspector/info_rows.hpp"

#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

QString dimensions_text(Size size) {
  return QString("%1×%2").arg(size.width).arg(size.height);
}

QString rgba_text(const Rgba& levels, bool with_alpha) {
  const auto [r, g, b, a] = levels;
  return to_qt(fmt::format("R {:<4}G {:<4}B {:<4}{}", r, g, b,
                           with_alpha ? fmt::format("A {}", a) : ""))
      .trimmed();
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
  rows.append({"Range", to_qt(name(colour.range))});
  rows.append({"Primaries", to_qt(name(colour.primaries))});
  QString transfer = to_qt(name(colour.transfer));
  if (colour.is_tone_mapped()) {
    transfer += QString(", tone-mapped from %1 nits").arg(colour.peak_nits);
  }
  rows.append({"Transfer", transfer});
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

}  // namespace

QList<InfoRow> pixel_rows(const std::optional<PixelReading>& reading) {
  if (!reading) {
    return {{"x, y", "point at the picture"}, {"Source", "–"}, {"Before", "–"}, {"After", "–"}};
  }
  const auto& [frame, upright, stored, codes, before, after] = *reading;
  std::string position = fmt::format("{}, {}", upright.x, upright.y);
  if (stored != upright) {
    position += fmt::format(" (stored {}, {})", stored.x, stored.y);
  }
  std::string source;
  for (const auto& [component, value] : codes) {
    source += fmt::format("{} {:<3} ", component, value);
  }
  const bool has_alpha = codes.back().component == 'A';
  return {{"x, y", to_qt(position)},
          {"Source", to_qt(source).trimmed()},
          {"Before", rgba_text(before, has_alpha)},
          {"After", rgba_text(after, has_alpha)}};
}

QList<InfoRow> frame_rows(const PlaybackStatus& status) {
  if (!status.frame) {
    return {};
  }
  const FrameMetadata& frame = *status.frame;
  const auto& [number, time, duration, orientation, aspect] = frame.presentation;
  const Coding& coding = frame.coding;
  QString kind = QString::number(number);
  if (coding.picture_type != '?') {
    kind += QString(", type %1").arg(coding.picture_type);
  }
  if (coding.is_key) {
    kind += ", keyframe";
  }
  if (coding.integrity != Integrity::intact) {
    kind += coding.integrity == Integrity::lost ? ", lost: picture repeated" : ", damaged";
  }
  QList<InfoRow> rows{
      {"Number", kind},
      {"Time", clock_text(time) + to_qt(fmt::format(" for {:.4g} ms", in_ms(duration)))},
      {"Size", dimensions_text(frame.source.size)},
      {"Rotation", orientation_text(orientation)},
      {"Pixels", aspect.value() == 1
                     ? "square"
                     : QString("%1:%2").arg(aspect.numerator).arg(aspect.denominator)},
      {"Scan", to_qt(name(coding.scan))},
      {"Decoded", to_qt(coding.pixel_format)},
      {"Format", to_qt(describe(frame.source.pixel))}};
  return rows + colour_rows(frame.source) + memory_rows(frame, status.source.cache);
}

}  // namespace blitlens::ui
