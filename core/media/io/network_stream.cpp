#include "core/media/io/network_stream.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "core/media/io/url.hpp"

extern "C" {
#include <libavutil/opt.h>
}

namespace blitlens {
namespace {

/// With GnuTLS, FFmpeg checks that a certificate is for the host. With OpenSSL it does so from
/// version 8, and only for a name. It accepts any valid certificate otherwise.
void require_verifiable_host(std::string_view url) {
  if (!scheme_of(url).ends_with("https") ||
      std::string_view(avformat_configuration()).find("--enable-gnutls") !=
          std::string_view::npos) {
    return;
  }
  constexpr unsigned version_8 = AV_VERSION_INT(62, 3, 100);
  const std::string host = host_of(url);
  const std::string last_label = host.substr(host.rfind('.') + 1);
  const bool is_address = host.find(':') != std::string::npos ||
                          (!last_label.empty() && last_label[0] >= '0' && last_label[0] <= '9');
  if (is_address || avformat_version() < version_8) {
    throw Error(
        "this FFmpeg cannot check that a TLS certificate is for {}; use one built with GnuTLS",
        host);
  }
}

ffmpeg::Options options_for(const std::string& url, ffmpeg::Options options) {
  const std::string scheme = scheme_of(url);
  options["protocol_whitelist"] = scheme;
  if (scheme == "udp") {
    // A keyframe comes as one burst, and the reader may be busy.
    options["buffer_size"] = "8388608";
    options["fifo_size"] = "131072";
    options["overrun_nonfatal"] = "1";
  } else if (scheme != "tcp" && scheme != "srt") {
    options["protocol_whitelist"] = "http,https,httpproxy,tcp,tls,crypto";
    options["tls_verify"] = "1";  // FFmpeg keeps these for redirects
    options["icy"] = "0";
    if (const char* trusted = std::getenv("SSL_CERT_FILE"); trusted != nullptr && *trusted != 0) {
      options["ca_file"] = trusted;
    }
  }
  return options;
}

}  // namespace

std::string url_to_open(const Input& input) {
  const std::string url = input.url_with_secrets();
  if (lacks_its_secrets(url)) {
    throw Error(
        "its password is not stored; give the URL again, with the password in place of ***");
  }
  return normalised_url(url);
}

NetworkStream::Socket::~Socket() {
  limit.allow_closing();
  avio_close(io);
}

NetworkStream::NetworkStream(const std::string& url, std::stop_token stop, NetworkTimeouts timeouts,
                             const ffmpeg::Options& options) {
  require_verifiable_host(url);
  set_limits(std::move(stop), timeouts);
  WaitLimit& limit = connection_->limit;
  limit.allow(is_listening_url(url) ? std::nullopt : std::optional(timeouts.connect));
  limit.connect([socket = connection_, url, all = options_for(url, options)] {
    const AVIOInterruptCB callback = socket->limit.callback();
    ffmpeg::Dictionary dictionary(all);
    return avio_open2(&socket->io, url.c_str(), AVIO_FLAG_READ, &callback, dictionary.address());
  });
  limit.allow(std::nullopt);
  require_verifiable_host(property("location"));
}

void NetworkStream::set_limits(std::stop_token stop, NetworkTimeouts timeouts) {
  connection_->limit.stop_on(std::move(stop));
  timeouts_ = timeouts;
}

std::size_t NetworkStream::read(std::span<std::uint8_t> into) {
  if (peeked_.empty()) {
    return receive(into);
  }
  const std::size_t count = std::min(into.size(), peeked_.size());
  std::copy_n(peeked_.begin(), count, into.begin());
  peeked_.erase(0, count);
  return count;
}

std::string_view NetworkStream::peek(std::size_t count) {
  std::vector<std::uint8_t> bytes(count);
  for (std::size_t got = 1; got > 0 && peeked_.size() < count;) {
    got = receive(std::span(bytes).subspan(peeked_.size()));
    const auto added = std::span(bytes).subspan(peeked_.size(), got);
    peeked_.append(added.begin(), added.end());
  }
  return std::string_view(peeked_).substr(0, count);
}

std::size_t NetworkStream::receive(std::span<std::uint8_t> into) {
  WaitLimit& limit = connection_->limit;
  limit.allow(timeouts_.silence);
  ffmpeg::take_logged_error();
  int count = 0;
  while (count == 0 && !limit.is_over()) {  // a datagram may be empty
    count = avio_read_partial(io(), into.data(), static_cast<int>(into.size()));
  }
  if (count > 0) {
    return count;
  }
  limit.check("has sent nothing");
  if (has_failed()) {
    throw Error("the connection is lost: {}", describe_failure(count, ffmpeg::take_logged_error()));
  }
  return 0;
}

void NetworkStream::seek(std::int64_t offset) {
  peeked_.clear();
  connection_->limit.allow(timeouts_.connect);
  connection_->limit.connect([socket = connection_, offset] {
    return static_cast<int>(std::min<std::int64_t>(avio_seek(socket->io, offset, SEEK_SET), 0));
  });
  require_verifiable_host(property("location"));
}

bool NetworkStream::has_failed() const {
  // FFmpeg takes the end of an HTTP response that has no length for an I/O error.
  const int error = io()->error;
  return error < 0 && error != AVERROR_EOF && (error != AVERROR(EIO) || avio_size(io()) >= 0);
}

std::optional<std::int64_t> NetworkStream::seekable_size() const {
  const std::int64_t size = (io()->seekable & AVIO_SEEKABLE_NORMAL) != 0 ? avio_size(io()) : 0;
  return size > 0 ? std::optional(size) : std::nullopt;
}

std::string NetworkStream::property(const char* name) const {
  std::uint8_t* value = nullptr;
  av_opt_get(io(), name, AV_OPT_SEARCH_CHILDREN, &value);
  const Owned<std::uint8_t, av_free> owned(value);
  return value != nullptr ? reinterpret_cast<const char*>(value) : "";
}

}  // namespace blitlens
