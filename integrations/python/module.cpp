#include <exception>
#include <stdexcept>

#include "integrations/python/bindings.hpp"

namespace {

/// nanobind would decode a message as UTF-8, which a file's name need not be.
void translate_with_file_names(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](PyObject* type, const std::exception& error) {
    const nanobind::object message = nanobind::steal(PyUnicode_DecodeFSDefault(error.what()));
    if (message.is_valid()) {
      PyErr_SetObject(type, message.ptr());
    }
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const std::invalid_argument& error) {
    raise(PyExc_ValueError, error);
  } catch (const std::runtime_error& error) {
    raise(PyExc_RuntimeError, error);
  }
}

}  // namespace

NB_MODULE(_native, module) {
  using namespace blitlens::python;

  module.doc() = "The compiled part of blitlens. Only Array is public.";
  module.attr("__version__") = BLITLENS_VERSION;
  // A daemon thread or another library may rightly hold an array while the interpreter exits.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_with_file_names);

  bind_array(module);
  bind_filters(module);
  bind_writer(module);
  bind_lending(module);
  bind_reader(module);
  bind_shown_image(module);
  bind_imshow(module);
  bind_play(module);
}
