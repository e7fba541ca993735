#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace blitlens {

/// Whether the name begins like "rtsp://", whatever the scheme, and is not that of a local file.
bool is_url(const std::filesystem::path& name);

bool is_http_url(const std::filesystem::path& name);  ///< or HTTPS
/// Whether the URL waits for a sender to connect, as TCP and SRT can.
bool is_listening_url(std::string_view url);

/// The scheme of a URL, in lower case.
std::string scheme_of(std::string_view url);

/// The URL with *** in place of its password, and of the values of parameters such as `passphrase`,
/// `pwd` and `token`.
std::string url_without_secrets(std::string_view url);
/// The same for every URL and HTTP authorization in a message.
std::string text_without_secrets(std::string_view text);
/// Whether the URL has *** in place of a secret, and so cannot be opened.
bool lacks_its_secrets(std::string_view url);

/// The URL as FFmpeg needs it: with a lower-case scheme, and with the characters escaped that would
/// end a password too early.
std::string normalised_url(std::string_view url);

/// The host's name or address, without brackets.
std::string host_of(std::string_view url);

}  // namespace blitlens
