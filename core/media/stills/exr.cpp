// OpenEXR. FFmpeg's decoder reads only floats of one type that are named R, G, B and A, or Y. So
// this file chooses the channels, and hands them to the decoder under those names.
#include <algorithm>
#include <array>
#include <cctype>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/ranges.h>

#include "core/media/io/size_limit.hpp"
#include "core/media/stills/still_file.hpp"
#include "core/media/syntax/exr_header.hpp"

namespace blitlens {
namespace {

/// The channels that make the picture, as indices into the header's list.
struct ExrChoice {
  std::vector<std::size_t> channels;  ///< one to three colours, and then any alpha
  bool has_alpha = false;
  bool is_rgb = false;  ///< the colours are named so

  std::size_t colours() const { return channels.size() - (has_alpha ? 1 : 0); }
};

/// A layer's channels, by the last part of their names in lower case.
using ExrLayer = std::map<std::string, std::size_t>;

std::map<std::string, ExrLayer> exr_layers(const ExrHeader& header) {
  std::map<std::string, ExrLayer> layers;
  for (std::size_t i = 0; i < header.channels.size(); ++i) {
    std::string name = header.channels[i].name;
    std::ranges::transform(name, name.begin(), [](unsigned char letter) {
      return static_cast<char>(std::tolower(letter));
    });
    const std::size_t start = name.rfind('.') + 1;  // 0 if there is no dot
    std::string own = name.substr(start);
    if (own == "red" || own == "green" || own == "blue" || own == "alpha") {
      own.resize(1);
    }
    layers[name.substr(0, start)].emplace(own, i);
  }
  return layers;
}

ExrChoice choose_in_exr_layer(const ExrLayer& layer) {
  ExrChoice choice;
  for (const std::string_view set : {"rgb", "xyz", "uvw", "rg", "xy", "uv", "y"}) {
    if (std::ranges::all_of(set, [&](char letter) { return layer.contains({letter}); })) {
      for (const char letter : set) {
        choice.channels.push_back(layer.at({letter}));
      }
      choice.is_rgb = set == "rgb";
      break;
    }
  }
  const auto alpha = layer.find("a");
  choice.has_alpha = alpha != layer.end() && layer.size() > 1;
  if (choice.channels.empty()) {
    const bool skips_alpha = choice.has_alpha && alpha == layer.begin();
    choice.channels = {std::next(layer.begin(), skips_alpha ? 1 : 0)->second};
  }
  if (choice.has_alpha) {
    choice.channels.push_back(alpha->second);
  }
  return choice;
}

/// Prefers a layer in RGB, then the one without a name, then a renderer's finished picture.
ExrChoice choose_exr_channels(const ExrHeader& header) {
  ExrChoice best;
  std::tuple<bool, bool, bool> best_rank;
  for (const auto& [name, layer] : exr_layers(header)) {
    ExrChoice choice = choose_in_exr_layer(layer);
    const std::tuple rank(
        choice.is_rgb, name.empty(),
        name.ends_with("combined.") || name.ends_with("beauty.") || name.ends_with("rgba."));
    if (best.channels.empty() || rank > best_rank) {
      best = std::move(choice);
      best_rank = rank;
    }
  }
  return best;
}

/// Runs the decoder's jobs, one for each block of pixels, and notes a failure, which FFmpeg
/// ignores.
struct ExrJobs {
  decltype(AVCodecContext::execute2) execute = nullptr;
  bool have_failed = false;

  static int run(AVCodecContext* context, int (*job)(AVCodecContext*, void*, int, int), void* data,
                 int* results, int count) {
    ExrJobs& jobs = *static_cast<ExrJobs*>(context->opaque);
    std::vector<int> own(static_cast<std::size_t>(count));
    const std::span statuses(results != nullptr ? results : own.data(), own.size());
    const int status = jobs.execute(context, job, data, statuses.data(), count);
    jobs.have_failed |= std::ranges::any_of(statuses, [](int result) { return result < 0; });
    return status;
  }
};

ffmpeg::FramePtr decode_exr(const AVPacket& packet) {
  const AVCodec* codec = avcodec_find_decoder(AV_CODEC_ID_EXR);
  if (codec == nullptr) {
    throw Error("this FFmpeg has no decoder for exr");
  }
  ExrJobs jobs;
  const ffmpeg::CodecPtr context(ffmpeg::allocated(avcodec_alloc_context3(codec)));
  context->thread_count = 0;
  context->thread_type = FF_THREAD_SLICE;
  ffmpeg::check(avcodec_open2(context.get(), codec, nullptr), "cannot set up the decoder");
  context->opaque = &jobs;
  jobs.execute = std::exchange(context->execute2, ExrJobs::run);

  ffmpeg::FramePtr frame(ffmpeg::allocated(av_frame_alloc()));
  ffmpeg::take_logged_error();
  constexpr std::string_view failure = "FFmpeg cannot decode this OpenEXR image";
  ffmpeg::check(avcodec_send_packet(context.get(), &packet), failure);
  ffmpeg::check(avcodec_receive_frame(context.get(), frame.get()), failure);
  if (jobs.have_failed) {
    throw Error("some of its pixels cannot be decoded; is it cut short?");
  }
  return frame;
}

class ExrFile final : public StillFile {
 public:
  ExrFile(std::shared_ptr<const FileBytes> file, ExrHeader header)
      : file_(std::move(file)), header_(std::move(header)), choice_(choose_exr_channels(header_)) {
    check_size(header_.size);
    refuse_what_ffmpeg_misreads();
    summary_.size = header_.size;
    summary_.is_converted = has_integers();
    summary_.warning = what_is_left_out();
  }

  const Summary& summary() const override { return summary_; }

  Still read(std::int64_t /*number*/) const override {
    Still still{.model = choice_.colours() == 1 ? Still::Model::grey : Still::Model::rgb,
                .has_alpha = choice_.has_alpha,
                .codes = ColourCodes{.transfer = AVCOL_TRC_LINEAR}};
    const std::span channels(choice_.channels);
    const std::size_t together = read_together();
    if (together > 0) {
      add_channels(still, channels.first(together), "RGBA");
    }
    for (std::size_t i = together; i < channels.size(); ++i) {
      add_channels(still, channels.subspan(i, 1), "Y");
    }
    if (choice_.colours() == 2) {
      const cv::Mat zeros = cv::Mat::zeros(still.planes.front().size(), CV_32F);
      still.planes.insert(still.planes.begin() + 2, zeros);
    }
    // OpenEXR has no integer codes, so only as floats can its integers be written back.
    still.may_be_codes = false;
    return still;
  }

 private:
  using Type = ExrChannel::Type;

  Type type_of(std::size_t channel) const { return header_.channels[channel].type; }

  bool has_integers() const {
    return std::ranges::any_of(choice_.channels,
                               [&](std::size_t i) { return type_of(i) == Type::integer; });
  }

  /// How many of the chosen channels one run of the decoder gives. The others take a run each.
  std::size_t read_together() const {
    std::size_t alike = 1;
    while (alike < choice_.channels.size() &&
           type_of(choice_.channels[alike]) == type_of(choice_.channels.front())) {
      ++alike;
    }
    return choice_.colours() == 3 && alike >= 3 ? alike : 0;
  }

  void refuse_what_ffmpeg_misreads() const {
    if (header_.is_deep) {
      throw Error("OpenEXR with deep data is not supported");
    }
    if (header_.compression > ExrHeader::dwab) {
      throw Error("OpenEXR compression {} is not supported, only those up to DWAB",
                  header_.compression);
    }
    for (const ExrChannel& channel : header_.channels) {
      if (channel.is_subsampled) {
        throw Error("OpenEXR with a subsampled channel ({}) is not supported", channel.name);
      }
    }
    if (header_.compression == ExrHeader::pxr24 && has_integers()) {
      throw Error("OpenEXR integers are not supported with PXR24 compression");
    }
    // DWA stores each channel in a way that its name selects, and FFmpeg assumes these names.
    std::string letters;
    for (const ExrChannel& channel : header_.channels) {
      letters += channel.name.substr(channel.name.rfind('.') + 1);
    }
    if (header_.compression >= ExrHeader::dwaa &&
        ((letters != "BGR" && letters != "ABGR") || has_integers() ||
         read_together() != header_.channels.size())) {
      throw Error(
          "OpenEXR with DWA compression is not supported unless its only channels are R, G, B "
          "and A, as floats of one type");
    }
  }

  std::string what_is_left_out() const {
    std::vector<std::string_view> read;
    std::vector<std::string_view> others;
    for (std::size_t i = 0; i < header_.channels.size(); ++i) {
      (std::ranges::count(choice_.channels, i) > 0 ? read : others)
          .emplace_back(header_.channels[i].name);
    }
    std::vector<std::string> notices;
    if (!others.empty()) {
      const std::size_t named = std::min<std::size_t>(others.size(), 12);
      notices.push_back(fmt::format(
          "of its channels it shows {}, and leaves out {}{}", fmt::join(read, ", "),
          fmt::join(std::span(others).first(named), ", "),
          named < others.size() ? fmt::format(" and {} more", others.size() - named) : ""));
    }
    if (header_.parts > 1) {
      notices.push_back(fmt::format("only the first of its {} parts is read", header_.parts));
    }
    return fmt::format("{}", fmt::join(notices, "; "));
  }

  /// The file, with these channels named by `names` and all others by a name that FFmpeg skips.
  ffmpeg::PacketPtr relabelled(std::span<const std::size_t> channels,
                               std::string_view names) const {
    const std::int64_t size = file_->size();
    if (size > std::numeric_limits<int>::max()) {
      throw Error("OpenEXR files of over 2 GiB are not supported");
    }
    ffmpeg::PacketPtr packet(ffmpeg::allocated(av_packet_alloc()));
    ffmpeg::check(av_new_packet(packet.get(), static_cast<int>(size)), "cannot be read");
    const std::span bytes(packet->data, static_cast<std::size_t>(size));
    if (size < header_.end || file_->read(0, bytes) != size) {
      throw Error("cannot be read");
    }
    std::string letters(header_.channels.size(), '_');
    std::vector<Type> types(letters.size());
    std::ranges::transform(header_.channels, types.begin(), &ExrChannel::type);
    for (std::size_t i = 0; i < channels.size(); ++i) {
      letters[channels[i]] = names[i];
      // FFmpeg keeps only an integer's high 16 bits, but all of a float's.
      types[channels[i]] = type_of(channels[i]) == Type::half ? Type::half : Type::single;
    }
    header_.relabel(bytes, letters, types);
    return packet;
  }

  void add_channels(Still& still, std::span<const std::size_t> channels,
                    std::string_view names) const {
    const ffmpeg::FramePtr frame = decode_exr(*relabelled(channels, names));
    const AVPixFmtDescriptor& format =
        *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
    for (const AVComponentDescriptor& component : std::span(format.comp, channels.size())) {
      const SampleType type{type_of(channels.front()) == Type::integer
                                ? SampleType::Kind::unsigned_integer
                                : SampleType::Kind::real,
                            component.depth / 8};
      const cv::Mat samples = allocate_samples({frame->width, frame->height}, 1, type);
      const auto plane = static_cast<std::size_t>(component.plane);
      cv::Mat(samples.size(), samples.type(), std::span(frame->data)[plane],
              static_cast<std::size_t>(std::span(frame->linesize)[plane]))
          .copyTo(samples);
      add_samples(still, samples, type);
    }
    if (const AVRational aspect = frame->sample_aspect_ratio; aspect.num > 0 && aspect.den > 0) {
      still.pixel_aspect = {aspect.num, aspect.den};
    }
  }

  std::shared_ptr<const FileBytes> file_;
  ExrHeader header_;
  ExrChoice choice_;
  Summary summary_{"exr_pipe", "exr"};
};

}  // namespace

std::unique_ptr<const StillFile> open_exr(const std::shared_ptr<const FileBytes>& file) {
  std::optional<ExrHeader> header = ExrHeader::of(*file);
  return header ? std::make_unique<ExrFile>(file, std::move(*header)) : nullptr;
}

}  // namespace blitlens
