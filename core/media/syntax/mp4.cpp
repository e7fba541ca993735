#include "core/media/syntax/mp4.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/media/syntax/bit_reader.hpp"

namespace blitlens::mp4 {
namespace {

struct Box {
  std::string type;
  std::int64_t begin = 0;  ///< the byte offset of the box's content
  std::int64_t end = 0;
  std::int64_t type_offset = 0;
};

/// The box at `offset`. Empty unless a whole box fits before `limit`.
std::optional<Box> box_at(const FileBytes& file, std::int64_t offset, std::int64_t limit) {
  const std::vector<std::uint8_t> header = file.bytes_at(offset, 16);
  if (header.size() < 8) {
    return std::nullopt;
  }
  BitReader fields(header);
  std::int64_t size = fields.read(32);
  Box box{{header.begin() + 4, header.begin() + 8}, offset + 8, 0, offset + 4};
  fields.skip(32);
  if (size == 1) {
    size = std::int64_t{fields.read(32) & 0xFFFFFFU} << 32U;
    size += fields.read(32);
    box.begin += 8;
  }
  box.end = size == 0 ? limit : offset + size;
  return box.begin <= box.end && box.end <= limit ? std::optional(box) : std::nullopt;
}

std::optional<Box> find_box(const FileBytes& file, std::int64_t begin, std::int64_t end,
                            std::string_view type) {
  std::optional<Box> box = box_at(file, begin, end);
  while (box && box->type != type) {
    box = box_at(file, box->end, end);
  }
  return box;
}

std::optional<Box> descend(const FileBytes& file, std::optional<Box> box,
                           std::initializer_list<std::string_view> path) {
  for (const std::string_view type : path) {
    box = box ? find_box(file, box->begin, box->end, type) : std::nullopt;
  }
  return box;
}

/// The field after the creation and modification times: the track's ID in a `tkhd` box, and the
/// ticks per second in `mvhd`.
std::optional<int> field_after_times(const FileBytes& file, const std::optional<Box>& header) {
  const auto bytes = header ? file.bytes_at(header->begin, 24) : std::vector<std::uint8_t>();
  BitReader fields(bytes);
  const bool has_long_times = fields.read(8) == 1;
  fields.skip(has_long_times ? 152 : 88);
  return fields.has(32) ? std::optional(static_cast<int>(fields.read(32))) : std::nullopt;
}

std::optional<Box> find_track(const FileBytes& file, const std::optional<Box>& movie, int id) {
  std::optional<Box> track = descend(file, movie, {"trak"});
  while (movie && track && field_after_times(file, descend(file, track, {"tkhd"})) != id) {
    track = find_box(file, track->end, movie->end, "trak");
  }
  return track;
}

std::optional<Box> first_sample_entry(const FileBytes& file, const std::optional<Box>& track) {
  const std::optional<Box> entries = descend(file, track, {"mdia", "minf", "stbl", "stsd"});
  return entries ? box_at(file, entries->begin + 8, entries->end) : std::nullopt;
}

std::optional<Box> box_in_entry(const FileBytes& file, const Box& sample_entry,
                                std::string_view type) {
  constexpr std::int64_t fixed_fields = 78;
  return find_box(file, sample_entry.begin + fixed_fields, sample_entry.end, type);
}

/// The start of a box's content, as text.
std::string text_in(const FileBytes& file, const Box& box) {
  const auto bytes = file.bytes_at(box.begin, std::min<std::int64_t>(box.end - box.begin, 256));
  return {bytes.begin(), bytes.end()};
}

std::optional<Crop> crop_in(const FileBytes& file, const Box& sample_entry) {
  const std::optional<Box> clap = box_in_entry(file, sample_entry, "clap");
  if (!clap) {
    return std::nullopt;
  }
  const std::vector<std::uint8_t> size_bytes = file.bytes_at(sample_entry.begin + 24, 4);
  BitReader size(size_bytes);
  const Size whole{static_cast<int>(size.read(16)), static_cast<int>(size.read(16))};

  const std::vector<std::uint8_t> clap_bytes = file.bytes_at(clap->begin, 32);
  BitReader fields(clap_bytes);
  const auto next = [&] {
    const double numerator = static_cast<std::int32_t>(fields.read(32));
    const double denominator = std::max(fields.read(32), 1U);
    return std::clamp(numerator / denominator, -1e6, 1e6);
  };
  const Size kept{static_cast<int>(std::lround(next())), static_cast<int>(std::lround(next()))};
  // A `clap` box gives the offsets of the aperture's centre from the picture's centre.
  const auto margin = [&](int spare) {
    return static_cast<int>(std::floor((spare / 2.0) + next()));
  };
  return Crop::of(whole,
                  {margin(whole.width - kept.width), margin(whole.height - kept.height), kept});
}

/// The orientation that results from following `before` with an `irot` or `imir` box.
Orientation turned(Orientation before, const FileBytes& file, const Box& box) {
  const std::vector<std::uint8_t> bytes = file.bytes_at(box.begin, 1);
  const unsigned value = BitReader(bytes).read(8);
  if (box.type == "imir") {
    bool& flip = value % 2 == 0 ? before.flip_y : before.flip_x;
    flip = !flip;
    return before;
  }
  for (unsigned quarter = 0; quarter < value % 4; ++quarter) {  // anticlockwise
    before = {!before.transpose, before.flip_y, !before.flip_x};
  }
  return before;
}

/// An entry of an `ipma` box, which gives an item a property.
struct PropertyTie {
  std::uint32_t item = 0;
  std::size_t property = 0;  ///< counted from 1; 0 means none
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

std::vector<PropertyTie> property_ties(const FileBytes& file, const Box& box) {
  const auto bytes = file.bytes_at(box.begin, std::min<std::int64_t>(box.end - box.begin, 1 << 20));
  BitReader fields(bytes);
  const unsigned id_bytes = fields.read(8) == 0 ? 2 : 4;
  const unsigned tie_bytes = fields.read(24) % 2 == 0 ? 1 : 2;
  std::vector<PropertyTie> ties;
  std::int64_t at = box.begin + 8;
  for (std::uint32_t left = fields.read(32); left > 0 && fields.has(8); --left) {
    const std::uint32_t item = fields.read(8 * id_bytes);
    at += id_bytes + 1;
    for (std::uint32_t count = fields.read(8); count > 0; --count, at += tie_bytes) {
      fields.skip(1);  // whether the property is essential
      ties.push_back({item, fields.read((8 * tie_bytes) - 1), at, at + tie_bytes});
    }
  }
  return ties;
}

}  // namespace

ItemOrientations item_orientations(const FileBytes& file) {
  const std::optional<Box> meta = find_box(file, 0, file.size(), "meta");
  const auto all = meta ? find_box(file, meta->begin + 4, meta->end, "iprp") : std::nullopt;
  const std::optional<Box> list = descend(file, all, {"ipco"});
  const std::optional<Box> ties = descend(file, all, {"ipma"});
  if (!list || !ties) {
    return {};
  }
  std::vector<Box> properties(1);
  for (auto box = box_at(file, list->begin, list->end); box;
       box = box_at(file, box->end, list->end)) {
    properties.push_back(*box);
  }
  ItemOrientations found;
  for (const PropertyTie& tie : property_ties(file, *ties)) {
    const Box& property = properties[tie.property < properties.size() ? tie.property : 0];
    Orientation& orientation = found.by_item[tie.item];
    if (property.type == "irot" || property.type == "imir") {
      orientation = turned(orientation, file, property);
      found.ties.insert(found.ties.end(), {tie.begin, tie.end - 1});
    } else if (property.type == "clap" && orientation != Orientation{}) {
      return {};
    }
  }
  return found;
}

std::vector<std::string> brands_of(const FileBytes& file) {
  const std::optional<Box> first = box_at(file, 0, file.size());
  const std::string fields = first && first->type == "ftyp" ? text_in(file, *first) : "";
  std::vector<std::string> brands;
  for (std::size_t at = 0; at + 4 <= fields.size(); at += at == 0 ? 8 : 4) {  // skips the version
    brands.push_back(fields.substr(at, 4));
  }
  return brands;
}

bool has_tracks(const FileBytes& file) {
  return find_box(file, 0, file.size(), "moov").has_value();
}

std::vector<AlphaTrack> alpha_tracks(const FileBytes& file) {
  std::vector<AlphaTrack> found;
  const std::optional<Box> movie = find_box(file, 0, file.size(), "moov");
  for (auto track = descend(file, movie, {"trak"}); movie && track;
       track = find_box(file, track->end, movie->end, "trak")) {
    const std::optional<Box> reference = descend(file, track, {"tref", "auxl"});
    const auto entry = reference ? first_sample_entry(file, track) : std::nullopt;
    if (!reference || !entry) {
      continue;
    }
    // An auxiliary track may also hold depth. Early writers do not name its kind, and mean alpha.
    const std::optional<Box> kind = box_in_entry(file, *entry, "auxi");
    const std::string name = kind ? text_in(file, *kind) : "alpha";
    if (name.find("alpha") != std::string::npos || name.find("auxid:1") != std::string::npos) {
      const std::vector<std::uint8_t> colour_id = file.bytes_at(reference->begin, 4);
      found.push_back({field_after_times(file, descend(file, track, {"tkhd"})).value_or(0),
                       static_cast<int>(BitReader(colour_id).read(32))});
    }
  }
  return found;
}

std::optional<Orientation> orientation_of(const FileBytes& file, int track_id) {
  const std::optional<Box> movie = find_box(file, 0, file.size(), "moov");
  const std::optional<Box> entry = first_sample_entry(file, find_track(file, movie, track_id));
  std::optional<Orientation> orientation;
  for (const std::string_view type : {"irot", "imir"}) {
    if (const std::optional<Box> box = entry ? box_in_entry(file, *entry, type) : std::nullopt) {
      orientation = turned(orientation.value_or(Orientation{}), file, *box);
    }
  }
  return orientation;
}

std::optional<Crop> crop_of(const FileBytes& file, int track_id) {
  const std::optional<Box> movie = find_box(file, 0, file.size(), "moov");
  const std::optional<Box> first = first_sample_entry(file, find_track(file, movie, track_id));
  return first ? crop_in(file, *first) : std::nullopt;
}

std::vector<std::int64_t> find_crops(const FileBytes& file) {
  std::vector<std::int64_t> offsets;
  const std::optional<Box> movie = find_box(file, 0, file.size(), "moov");
  for (auto track = descend(file, movie, {"trak"}); movie && track;
       track = find_box(file, track->end, movie->end, "trak")) {
    const std::optional<Box> entries = descend(file, track, {"mdia", "minf", "stbl", "stsd"});
    if (!entries) {
      continue;
    }
    for (auto entry = box_at(file, entries->begin + 8, entries->end); entry;
         entry = box_at(file, entry->end, entries->end)) {
      if (const std::optional<Box> clap = box_in_entry(file, *entry, "clap")) {
        offsets.push_back(clap->type_offset);
      }
    }
  }
  return offsets;
}

std::optional<Duration> end_of_edits(const FileBytes& file, int track_id) {
  constexpr std::int64_t most_bytes = 1 << 16;
  const std::optional<Box> movie = find_box(file, 0, file.size(), "moov");
  const int scale = field_after_times(file, descend(file, movie, {"mvhd"})).value_or(0);
  const auto list = descend(file, find_track(file, movie, track_id), {"edts", "elst"});
  if (!list || scale <= 0 || list->end - list->begin > most_bytes) {
    return std::nullopt;
  }
  const std::vector<std::uint8_t> bytes = file.bytes_at(list->begin, list->end - list->begin);
  BitReader fields(bytes);
  const bool has_long_times = fields.read(8) == 1;
  fields.skip(24);
  std::int64_t ticks = 0;
  for (std::uint32_t left = fields.read(32); left > 0; --left) {
    const std::int64_t high = has_long_times ? fields.read(32) : 0;
    const std::int64_t low = fields.read(32);
    // A duration of 0 means that the edit lasts as long as there are fragments.
    if (high + low == 0 || high > 0xFFFF) {
      return std::nullopt;
    }
    ticks += (high << 32U) + low;
    fields.skip(has_long_times ? 96 : 64);
  }
  return ticks > 0 ? time_of(ticks, {1, scale}) : std::nullopt;
}

}  // namespace blitlens::mp4
