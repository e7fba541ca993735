#include "tests/support/desktop.hpp"

#include <array>
#include <cstdlib>
#include <span>
#include <string_view>

#include <xcb/xcb.h>

#include "core/base/error.hpp"

namespace blitlens::test {
namespace {

/// Waits for the reply to a request. Null if the request has failed.
template <class Reply, class Cookie>
auto xcb_reply(xcb_connection_t* connection,
               Reply* (*wait)(xcb_connection_t*, Cookie, xcb_generic_error_t**), Cookie cookie) {
  return std::unique_ptr<Reply, void (*)(void*)>(wait(connection, cookie, nullptr), std::free);
}

}  // namespace

Desktop::Desktop() : connection_(xcb_connect(nullptr, nullptr)) {
  if (xcb_connection_has_error(connection_) != 0) {
    xcb_disconnect(connection_);
    throw Error("there is no X display");
  }
}

Desktop::~Desktop() {
  xcb_disconnect(connection_);
}

std::uint32_t Desktop::atom(const std::string& name) const {
  const auto length = static_cast<std::uint16_t>(name.size());
  return xcb_reply(connection_, xcb_intern_atom_reply,
                   xcb_intern_atom(connection_, 0, length, name.c_str()))
      ->atom;
}

std::optional<Desktop::Window> Desktop::find(const std::string& title) const {
  const Window root = xcb_setup_roots_iterator(xcb_get_setup(connection_)).data->root;
  const auto tree = xcb_reply(connection_, xcb_query_tree_reply, xcb_query_tree(connection_, root));
  const std::uint32_t name_atom = atom("_NET_WM_NAME");
  for (const Window window :
       std::span(xcb_query_tree_children(tree.get()), std::size_t{tree->children_len})) {
    const auto name =
        xcb_reply(connection_, xcb_get_property_reply,
                  xcb_get_property(connection_, 0, window, name_atom, XCB_ATOM_ANY, 0, 1024));
    const auto attributes = xcb_reply(connection_, xcb_get_window_attributes_reply,
                                      xcb_get_window_attributes(connection_, window));
    if (!name || !attributes || attributes->map_state != XCB_MAP_STATE_VIEWABLE) {
      continue;
    }
    const std::string_view text(static_cast<const char*>(xcb_get_property_value(name.get())),
                                xcb_get_property_value_length(name.get()));
    if (text.find(title) != std::string_view::npos) {
      return window;
    }
  }
  return std::nullopt;
}

cv::Mat Desktop::grab(Window window) const {
  const std::uint32_t above = XCB_STACK_MODE_ABOVE;
  xcb_configure_window(connection_, window, XCB_CONFIG_WINDOW_STACK_MODE, &above);
  const auto shape =
      xcb_reply(connection_, xcb_get_geometry_reply, xcb_get_geometry(connection_, window));
  if (!shape) {
    return {};
  }
  const auto image = xcb_reply(connection_, xcb_get_image_reply,
                               xcb_get_image(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, window, 0, 0,
                                             shape->width, shape->height, ~0U));
  if (!image) {
    return {};
  }
  const cv::Mat bgrx(shape->height, shape->width, CV_8UC4, xcb_get_image_data(image.get()));
  cv::Mat bgr(bgrx.size(), CV_8UC3);
  constexpr std::array channel_pairs{0, 0, 1, 1, 2, 2};
  cv::mixChannels(&bgrx, 1, &bgr, 1, channel_pairs.data(), 3);
  return bgr;
}

void Desktop::close(Window window) const {
  const xcb_client_message_event_t message{.response_type = XCB_CLIENT_MESSAGE,
                                           .format = 32,
                                           .window = window,
                                           .type = atom("WM_PROTOCOLS"),
                                           .data = {.data32 = {atom("WM_DELETE_WINDOW")}}};
  xcb_send_event(connection_, 0, window, XCB_EVENT_MASK_NO_EVENT,
                 reinterpret_cast<const char*>(&message));
  xcb_flush(connection_);
}

}  // namespace blitlens::test
