#include "integrations/python/bindings.hpp"

NB_MODULE(_native, module) {
  using namespace blitlens::python;

  module.doc() = "The compiled part of blitlens. Only Array is public.";
  module.attr("__version__") = BLITLENS_VERSION;
  // A daemon thread or another library may rightly hold an array while the interpreter exits.
  nb::set_leak_warnings(false);

  bind_array(module);
  bind_filters(module);
  bind_writer(module);
  bind_lending(module);
  bind_reader(module);
  bind_shown_image(module);
  bind_imshow(module);
}
