// Portable FloatMap, and its half-float variant PHM. FFmpeg 5.1 reads both upside down, and every
// version divides the values by the header's scale, which data sets do not mean as a factor.
#include <cctype>
#include <locale>
#include <sstream>
#include <utility>

#include "core/media/stills/array_file.hpp"

namespace blitlens {

std::unique_ptr<const StillFile> open_pfm(const std::shared_ptr<const FileBytes>& file) {
  const std::vector<std::uint8_t> start = file->bytes_at(0, 1024);
  if (start.size() < 3 || start[0] != 'P' ||
      std::string_view("FfHh").find(static_cast<char>(start[1])) == std::string_view::npos ||
      std::isspace(start[2]) == 0) {
    return nullptr;
  }
  std::istringstream header(std::string(start.begin(), start.end()));
  header.imbue(std::locale::classic());
  header.ignore(2);
  const auto field = [&](auto& value) {
    while ((header >> std::ws).peek() == '#') {
      header.ignore(std::ssize(start), '\n');
    }
    header >> value;
  };
  Size size;
  double scale = 0;
  field(size.width);
  field(size.height);
  field(scale);
  if (!header || size.width < 0 || size.height < 0) {
    return nullptr;
  }
  const bool is_half = start[1] == 'H' || start[1] == 'h';
  ArrayLayout layout{.offset = std::int64_t{header.tellg()} + 1,
                     .type = {SampleType::Kind::real, is_half ? 2 : 4},
                     .is_big_endian = scale > 0,
                     .size = size,
                     .channels = start[1] == 'F' || start[1] == 'H' ? 3 : 1,
                     .is_bottom_up = true};
  // One character ends the header. A first sample can begin with a line feed, so only the file's
  // size shows whether the writer used Windows line ends.
  const std::uint64_t array_bytes = size.area() * layout.channels * layout.type.bytes;
  if (header.get() == '\r' && header.get() == '\n' &&
      std::cmp_greater(file->size() - layout.offset, array_bytes)) {
    ++layout.offset;
  }
  const std::string name = is_half ? "phm" : "pfm";
  return std::make_unique<ArrayFile>(file, layout, StillFile::Summary{name + "_pipe", name});
}

}  // namespace blitlens
