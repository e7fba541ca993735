#pragma once

#include <nanobind/nanobind.h>

namespace blitlens::python {

namespace nb = nanobind;

// Each of these adds one file's functions and classes to the module `blitlens._native`.

void bind_array(nb::module_& module);

void bind_filters(nb::module_& module);
void bind_writer(nb::module_& module);
void bind_imshow(nb::module_& module);
void bind_shown_image(nb::module_& module);

void bind_lending(nb::module_& module);
void bind_play(nb::module_& module);

void bind_reader(nb::module_& module);

}  // namespace blitlens::python
