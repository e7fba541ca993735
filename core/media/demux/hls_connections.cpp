#include "core/media/demux/hls_connections.hpp"

#include <utility>

#include "core/media/io/url.hpp"

namespace blitlens {

ffmpeg::Options HlsConnections::options() {
  return {{"http_persistent", "0"},
          {"http_multiple", "0"},
          {"format_whitelist", "hls,mpegts,mov,aac,ac3,eac3,mp3,webvtt"},
          {"extension_picky", "0"}};
}

void HlsConnections::serve(AVFormatContext& context) {
  context.opaque = this;
  context.io_open = [](AVFormatContext* asker, AVIOContext** io, const char* url, int /*flags*/,
                       AVDictionary** wanted) noexcept {
    HlsConnections& self = *static_cast<HlsConnections*>(asker->opaque);
    try {
      self.check();
      *io = self.open(url, wanted != nullptr ? *wanted : nullptr);
      return 0;
    } catch (const std::exception&) {
      self.failure_ = std::current_exception();
      return AVERROR_EXIT;
    }
  };
  context.io_close2 = [](AVFormatContext* asker, AVIOContext* io) noexcept {
    static_cast<HlsConnections*>(asker->opaque)->close(io);
    return 0;
  };
  // After a failure, the demuxer would go on through the playlist.
  context.interrupt_callback = {[](void* opaque) {
                                  const HlsConnections& self =
                                      *static_cast<HlsConnections*>(opaque);
                                  return self.has_failed() || self.limit_->is_over() ? 1 : 0;
                                },
                                this};
}

void HlsConnections::check() const {
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

AVIOContext* HlsConnections::open(const std::string& url, const AVDictionary* wanted) {
  const std::string shown = text_without_secrets(url);
  const std::string_view plain = std::string_view(url).substr(url.starts_with("crypto+") ? 7 : 0);
  if (!plain.starts_with("http://") && !plain.starts_with("https://")) {
    throw Error("its playlist names {}, and may name only HTTP URLs", shown);
  }
  const auto silence = std::chrono::duration_cast<std::chrono::microseconds>(timeouts_.silence);
  ffmpeg::Options options{{"rw_timeout", std::to_string(silence.count())}};
  for (const char* name : {"offset", "end_offset", "key", "iv"}) {
    if (std::string value = ffmpeg::tag_of(wanted, name); !value.empty()) {
      options[name] = std::move(value);
    }
  }
  try {
    auto stream = std::make_unique<NetworkStream>(url, stop_, timeouts_, options);
    AVIOContext* io = stream->io();
    streams_[io] = std::move(stream);
    return io;
  } catch (const Unreachable& error) {
    throw Unreachable("{}: {}", shown, error.what());
  } catch (const Error& error) {
    throw Error("{}: {}", shown, error.what());
  }
}

void HlsConnections::close(AVIOContext* io) {
  if (streams_.contains(io) && streams_.at(io)->has_failed() && !failure_) {
    failure_ = std::make_exception_ptr(
        Error("a segment cannot be read: {}", ffmpeg::describe_status(io->error)));
  }
  streams_.erase(io);
}

}  // namespace blitlens
