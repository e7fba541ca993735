#include "core/media/io/url.hpp"

#include <algorithm>
#include <array>
#include <system_error>

#include <fmt/format.h>

#include "core/base/typed_text.hpp"
#include "core/media/io/folder.hpp"

namespace blitlens {
namespace {

constexpr std::string_view secret_mask = "***";
constexpr std::size_t nowhere = std::string_view::npos;

bool is_url_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_url_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_scheme_character(char c) {
  return is_url_letter(c) || is_url_digit(c) || c == '+' || c == '-' || c == '.';
}

/// A URL in three pieces, which give the whole when they are joined.
struct UrlPieces {
  std::string_view before;    ///< "rtsp://user:", or only "rtsp://" if there is no password
  std::string_view password;  ///< may be empty
  std::string_view after;     ///< "@host/path", or the rest
};

/// What follows the last @ of "user:password@host:port", or all of "host:port".
std::string_view host_and_port(std::string_view authority) {
  return authority.substr(authority.rfind('@') + 1);  // npos + 1 is 0
}

bool has_port(std::string_view host) {
  const std::string_view port = host.substr(std::min(host.rfind(':'), host.size()));
  return port.size() > 1 && std::ranges::all_of(port.substr(1), is_url_digit);
}

/// Whether "host" or "host:port" is a numeric address or localhost, which no user is called.
bool is_plainly_a_host(std::string_view host) {
  const std::string_view name = host.substr(0, host.find(':'));
  return name.starts_with('[') || name == "localhost" ||
         (std::ranges::count(name, '.') == 3 && name.find_first_not_of("0123456789.") == nowhere);
}

/// Whether the text is a whole "user:password@host:port" or "host:port", and has not been cut off
/// within a password. With `is_wary`, a host after an @ also needs a port or a dot.
bool ends_in_host(std::string_view authority, bool is_wary) {
  const std::size_t at = authority.rfind('@');
  const std::string_view host = host_and_port(authority);
  const bool has_login = at != nowhere && authority.find(':') < at;
  return has_port(host) || host.starts_with('[') ||
         (has_login && (!is_wary || host.find('.') != nowhere));
}

bool is_media_name(std::string_view name) {
  const std::string text = lower_case(name);
  return text.ends_with(".m3u8") || !media_among({text}, true).empty() ||
         !media_among({text}, false).empty();
}

/// Whether the @ at `at` may end a password although what precedes it reads as a host and a path,
/// as in "user:123/x@camera/stream". It is told from "server:8000/clip@2x.mp4" by what follows.
bool may_end_password(std::string_view url, std::string_view authority, std::size_t at) {
  const std::size_t end = std::min(url.find_first_of("/?", at), url.size());
  const std::string_view host = host_and_port(url.substr(at, end - at));
  if (is_plainly_a_host(host_and_port(authority))) {
    return false;
  }
  if (is_plainly_a_host(host) || has_port(host)) {
    return true;
  }
  const std::string scheme = scheme_of(url);  // empty for a URL found in a message
  const bool may_be_file_name = (scheme.empty() || scheme.starts_with("http")) &&
                                !url.substr(end).starts_with('/') && is_media_name(host);
  return authority.find('@') == nowhere && host.find_first_of("=&") == nowhere && !may_be_file_name;
}

/// People paste passwords without escaping them, so a password may hold any character. A / or ? in
/// it is told from the start of the path by what precedes it. A valid URL is read as the standard
/// says, unless `is_wary` asks for all that might be a password.
UrlPieces pieces_of(std::string_view url, bool is_wary = false) {
  const std::size_t start = url.find("://") + 3;
  const std::size_t colon = url.find(':', start);
  const UrlPieces without{url.substr(0, start), {}, url.substr(start)};
  std::size_t end = url.find_first_of("/?", start);
  if (colon == nowhere || colon > end || url[start] == '[') {
    return without;
  }
  for (std::size_t at = url.find('@', end); at != nowhere; at = url.find('@', end)) {
    const std::string_view authority = url.substr(start, end - start);
    if (ends_in_host(authority, is_wary) && !(is_wary && may_end_password(url, authority, at))) {
      break;
    }
    end = url.find_first_of("/?", at);
  }
  const std::size_t at = url.substr(0, end).rfind('@');
  if (at == nowhere || at < colon) {
    return without;
  }
  return {url.substr(0, colon + 1), url.substr(colon + 1, at - colon - 1), url.substr(at)};
}

/// Whether the text before an equals sign ends in the name of a parameter that holds a secret.
bool ends_in_secret_name(std::string_view text) {
  constexpr auto endings = std::to_array<std::string_view>(
      {"password", "passwd", "passphrase", "pwd", "token", "secret", "signature", "apikey",
       "loginpas", "srtp_in_params", "srtp_out_params"});
  constexpr auto words = std::to_array<std::string_view>({"pass", "pw", "key", "auth", "sig"});
  const std::string name = lower_case(text);
  const auto is_ending = [&](std::string_view ending) { return name.ends_with(ending); };
  return std::ranges::any_of(endings, is_ending) ||
         std::ranges::any_of(words, [&](std::string_view word) {
           return is_ending(word) && name.size() > word.size() &&
                  !is_url_letter(name[name.size() - word.size() - 1]);
         });
}

/// Some cameras take their parameters in the path, so all of the text is searched.
std::string without_secret_parameters(std::string_view text) {
  std::string shown;
  for (std::size_t equals = text.find('='); equals != nowhere; equals = text.find('=')) {
    const bool is_secret = ends_in_secret_name(text.substr(0, equals));
    shown += text.substr(0, equals + 1);
    text.remove_prefix(equals + 1);
    if (const std::size_t length = std::min(text.find('&'), text.size()); is_secret && length > 0) {
      shown += secret_mask;
      text.remove_prefix(length);
    }
  }
  return shown.append(text);
}

}  // namespace

bool is_url(const std::filesystem::path& name) {
  const std::string_view text = name.native();
  const std::size_t end = text.find("://");
  std::error_code absent;
  return end != nowhere && is_url_letter(text[0]) &&
         std::ranges::all_of(text.substr(0, end), is_scheme_character) && !exists(name, absent);
}

bool is_http_url(const std::filesystem::path& name) {
  const std::string scheme = scheme_of(name.native());
  return (scheme == "http" || scheme == "https") && is_url(name);
}

bool is_listening_url(std::string_view url) {
  const auto has = [&](std::string_view text) { return url.find(text) != nowhere; };
  return (url.starts_with("tcp:") && (has("?listen") || has("&listen")) && !has("listen=0")) ||
         (url.starts_with("srt:") && has("mode=listener"));
}

std::string scheme_of(std::string_view url) {
  return lower_case(url.substr(0, url.find("://")));
}

std::string url_without_secrets(std::string_view url) {
  const auto [before, password, after] = pieces_of(url, true);
  return fmt::format("{}{}{}", before, password.empty() ? "" : secret_mask,
                     without_secret_parameters(after));
}

std::string text_without_secrets(std::string_view text) {
  std::string shown;
  // `normalised_url` has escaped the spaces and quotes in the URLs that FFmpeg is given.
  for (std::size_t start = text.find("://"); start != nowhere; start = text.find("://")) {
    const std::size_t end = std::min(text.find_first_of(" \"\r\n", start), text.size());
    const std::size_t closed = text.find_last_not_of("':,", end - 1) + 1;  // the message's own
    shown.append(text.substr(0, start))
        .append(url_without_secrets(text.substr(start, closed - start)));
    text.remove_prefix(closed);
  }
  shown += text;
  // An HTTP request gives the URL without its scheme.
  for (std::size_t at = shown.find("GET /"); at != nowhere; at = shown.find("GET /", at)) {
    at += std::string_view("GET ").size();
    const std::size_t length = shown.find(' ', at) - at;
    shown.replace(at, length, without_secret_parameters(shown.substr(at, length)));
  }
  constexpr std::string_view header = "Authorization: ";
  for (std::size_t at = shown.find(header); at != nowhere; at = shown.find(header, at)) {
    at += header.size();
    shown.replace(at, shown.find_first_of("\r\n", at) - at, secret_mask);
  }
  return shown;
}

bool lacks_its_secrets(std::string_view url) {
  return url.find(secret_mask) != nowhere && url_without_secrets(url) == url &&
         (pieces_of(url).password == secret_mask || url.find("=***") != nowhere);
}

std::string normalised_url(std::string_view url) {
  const auto escaped = [](std::string_view text, std::string_view unsafe) {
    std::string result;
    for (const char c : text) {
      const auto code = static_cast<unsigned char>(c);
      result += code <= ' ' || unsafe.find(c) != nowhere ? fmt::format("%{:02X}", code)
                                                         : std::string(1, c);
    }
    return result;
  };
  const auto [before, password, after] = pieces_of(url);
  const std::string scheme = scheme_of(url);
  std::string rest(after);
  if (scheme == "srt") {  // not every version of FFmpeg unescapes its parameters
    std::ranges::replace(rest, ' ', '+');
  } else {
    rest = escaped(after, "\"");
  }
  return scheme + escaped(before.substr(scheme.size()), "\"") + escaped(password, "/?#@+[]\"'") +
         rest;
}

std::string host_of(std::string_view url) {
  const std::string_view rest = pieces_of(url).after;
  const std::string_view host = host_and_port(rest.substr(0, rest.find_first_of("/?#")));
  return std::string(host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                                           : host.substr(0, host.find(':')));
}

}  // namespace blitlens
