// The parts of the extension module atoll._core, whose interface python/atoll/_core.pyi states.
#pragma once

#include <nanobind/nanobind.h>

namespace Atoll::python {

namespace nb = nanobind;

void bind_tours(nb::module_& module);
void bind_fleets(nb::module_& module);
void bind_ranking(nb::module_& module);
void bind_objectives(nb::module_& module);

}  // namespace Atoll::python
