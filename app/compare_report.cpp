#include "app/compare_report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "app/standard_output.hpp"
#include "core/doctor/json.hpp"

namespace blitlens::app {
namespace {

using OffsetBasis = OffsetEstimate::Basis;

std::vector<const FrameQuality*> frames_in_order(const ComparisonResult& result) {
  std::vector<const FrameQuality*> frames;
  frames.reserve(result.frames.size());
  for (const FrameQuality& frame : result.frames) {
    frames.push_back(&frame);
  }
  std::ranges::sort(frames, {}, [](const FrameQuality* frame) { return frame->a.number; });
  return frames;
}

/// Six decimals hide that the order of the sums varies from run to run. Null unless it is finite.
Json json_figure(double value) {
  return std::isfinite(value) ? Json(std::round(value * 1e6) / 1e6) : Json();
}

Json json_of_planes(const ComparisonResult& result, double Quality::* figure) {
  Json json;
  for (std::size_t plane = 0; plane < result.planes.size(); ++plane) {
    json[result.planes.substr(plane, 1)] = json_figure(result.overall_planes.at(plane).*figure);
  }
  json["average"] = json_figure(result.overall.*figure);
  return json;
}

Json json_of_side(const Input& input, const VideoTiming& video,
                  const std::vector<FrameRange>& unpaired) {
  Json ranges = Json::array();
  for (const auto& [first, last] : unpaired) {
    ranges.push_back({{"first", first}, {"last", last}});
  }
  return {{"path", input.path.string()}, {"frames", or_null(video.count())}, {"unpaired", ranges}};
}

/// One entry of "per_frame", which is also a row of the CSV.
Json row_for(const FrameQuality& frame, const std::string& planes) {
  Json row{{"frame", frame.a.number},
           {"psnr", json_figure(frame.average.psnr)},
           {"ssim", json_figure(frame.average.ssim)},
           {"frame_b", frame.b.number}};
  for (const auto& [name, figure] :
       {std::pair("psnr", &Quality::psnr), std::pair("ssim", &Quality::ssim)}) {
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
      row[fmt::format("{}_{}", name, planes[plane])] = json_figure(frame.planes.at(plane).*figure);
    }
  }
  for (const auto& [side, coded] : {std::pair("a", frame.a), std::pair("b", frame.b)}) {
    row[fmt::format("type_{}", side)] =
        coded.picture_type != '?' ? Json(std::string(1, coded.picture_type)) : Json();
    row[fmt::format("bytes_{}", side)] = coded.bytes > 0 ? Json(coded.bytes) : Json();
    row[fmt::format("damaged_{}", side)] = coded.integrity != Integrity::intact;
  }
  return row;
}

std::string describe_offset(const OffsetEstimate& offset) {
  if (offset.basis == OffsetBasis::uncertain) {
    return "0, since the pictures leave it uncertain; --offset N sets it";
  }
  return fmt::format("{}{}", offset.frames,
                     offset.basis == OffsetBasis::found ? ", found from the pictures" : "");
}

std::string figure_text(double value, int decimals) {
  return std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, decimals);
}

std::string table_of(const ComparisonResult& result) {
  std::string names = fmt::format("{:<11}", "");
  std::string psnr = fmt::format("{:<11}", "PSNR dB");
  std::string ssim = fmt::format("{:<11}", "SSIM");
  const auto add_column = [&](const std::string& name, const Quality& quality) {
    names += fmt::format("{:>9}", name);
    psnr += fmt::format("{:>9}", figure_text(quality.psnr, 3));
    ssim += fmt::format("{:>9}", figure_text(quality.ssim, 5));
  };
  for (std::size_t plane = 0; plane < result.planes.size(); ++plane) {
    add_column({static_cast<char>(result.planes[plane] - 'a' + 'A')},
               result.overall_planes.at(plane));
  }
  add_column("average", result.overall);
  return fmt::format("{}\n{}\n{}\n", names, psnr, ssim);
}

std::string describe_worst(const ComparisonResult& result) {
  constexpr std::size_t listed = 5;
  std::string text;
  for (const FrameNumber number : result.worst_frames(listed)) {
    const FrameQuality& frame = *std::ranges::find(
        result.frames, number, [](const FrameQuality& each) { return each.a.number; });
    if (std::isfinite(frame.average.psnr)) {
      const bool is_damaged =
          frame.a.integrity != Integrity::intact || frame.b.integrity != Integrity::intact;
      text += fmt::format("{:<11}frame {}: {:.3f} dB, SSIM {}{}\n", text.empty() ? "worst" : "",
                          number, frame.average.psnr, figure_text(frame.average.ssim, 5),
                          is_damaged ? " (damaged)" : "");
    }
  }
  return text.empty() ? "All pairs of frames are identical.\n" : text;
}

}  // namespace

void print_summary(const ComparisonRequest& request, const ComparisonResult& result) {
  const Pairing& pairing = result.pairing;
  std::string text;
  const auto line = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) {
      text += fmt::format("{:<11}{}\n", name, value);
    }
  };
  const auto side = [&](std::string_view name, const Input& input, const VideoTiming& video,
                        const std::vector<FrameRange>& unpaired) {
    line(name, fmt::format("{}, {} frame{}", input.path.string(), video.count().value_or(0),
                           video.count() == 1 ? "" : "s"));
    line("", unpaired.empty() ? "" : "no partner for " + describe(unpaired));
  };
  side("A", request.a, pairing.a(), pairing.unpaired_in_a());
  side("B", request.b, pairing.b(), pairing.unpaired_in_b());
  line("pairs", std::to_string(result.frames.size()));
  line("", pairing.describe_rule());
  if (pairing.b().count() != 1) {
    line("offset", describe_offset(result.offset.value_or(OffsetEstimate{})));
  }
  for (const std::string& conversion : result.conversions) {
    line(&conversion == result.conversions.data() ? "converted" : "", conversion);
  }
  line("decoder", result.decoders);
  line("backend", result.backend);
  print_result(fmt::format("{}\n{}\n{}", text, table_of(result), describe_worst(result)));
}

void print_json(const ComparisonRequest& request, const ComparisonResult& result) {
  constexpr std::array bases{"given", "found", "uncertain"};
  constexpr std::array rules{"number", "time", "still"};
  const Pairing& pairing = result.pairing;
  const OffsetBasis basis = result.offset.value_or(OffsetEstimate{}).basis;
  std::string text =
      json_text({{"schema", json_schema},
                 {"frames", result.frames.size()},
                 {"offset", pairing.offset()},
                 {"psnr", json_of_planes(result, &Quality::psnr)},
                 {"ssim", json_of_planes(result, &Quality::ssim)},
                 {"worst_frame", result.worst_frames(1).at(0)},
                 {"offset_basis", bases.at(static_cast<std::size_t>(basis))},
                 {"paired_by", rules.at(static_cast<std::size_t>(pairing.rule()))},
                 {"a", json_of_side(request.a, pairing.a(), pairing.unpaired_in_a())},
                 {"b", json_of_side(request.b, pairing.b(), pairing.unpaired_in_b())},
                 {"conversions", result.conversions},
                 {"warnings", result.warnings},
                 {"decoder", result.decoders},
                 {"backend", result.backend},
                 {"per_frame", Json::array()}});
  // The rows are written into that empty array one by one, since a tree of all of them would take
  // twenty times the memory of the figures.
  const std::size_t array_end = text.rfind(']');
  const std::string ending = "\n  " + text.substr(array_end);
  text.resize(array_end);
  for (std::string_view separator; const FrameQuality* frame : frames_in_order(result)) {
    text += fmt::format("{}\n    {}", separator, row_for(*frame, result.planes).dump());
    separator = ",";
    if (constexpr std::size_t chunk = 1 << 16; text.size() > chunk) {
      print_result(text);
      text.clear();
    }
  }
  print_result(text + ending);
}

std::string csv_of(const ComparisonResult& result) {
  const Json columns = row_for({}, result.planes);
  std::string text = "schema";
  for (const auto& column : columns.items()) {
    text += ',' + column.key();
  }
  for (const FrameQuality* frame : frames_in_order(result)) {
    text += fmt::format("\n{}", json_schema);
    for (const Json& value : row_for(*frame, result.planes)) {
      text += ',';
      if (!value.is_null()) {
        text += value.is_string() ? value.get<std::string>() : value.dump();
      }
    }
  }
  return text + '\n';
}

}  // namespace blitlens::app
