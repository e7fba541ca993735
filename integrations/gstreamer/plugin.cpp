#include <gst/gst.h>

#include "integrations/gstreamer/element.hpp"

namespace {

gboolean register_elements(GstPlugin* plugin) {
  using namespace blitlens::gstreamer;
  const auto add = [plugin](const char* name, GType type) {
    return gst_element_register(plugin, name, GST_RANK_NONE, type) == TRUE;
  };
  return add("blitlensfilter", filter_element_type()) && add("blitlenssink", sink_element_type())
             ? TRUE
             : FALSE;
}

}  // namespace

#define PACKAGE "blitlens"  // GST_PLUGIN_DEFINE reads it

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, blitlens, "Blitlens's filters and viewer",
                  register_elements, BLITLENS_VERSION, "MIT/X11", "Blitlens", "Blitlens")
