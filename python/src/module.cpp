#include "python/src/module.hpp"

#include "cluster/threads.hpp"
#include "python/src/calls.hpp"
#include "python/src/options.hpp"

namespace {

void raise_value_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Atoll::OptionError& error) {
    PyErr_Format(PyExc_ValueError, "%s: %s", Atoll::python::keyword_of(error.option()).c_str(),
                 error.complaint().c_str());
  } catch (const Atoll::InputError& error) {
    PyErr_Format(PyExc_ValueError, "%s", error.what());
  }
}

}  // namespace

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  // An interpreter need not free its objects at exit, so nanobind would print of leaks that are none.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(raise_value_error);
  module.attr("version") = ATOLL_VERSION;
  module.def("release_threads", Atoll::release_threads);
  module.def("end_calls", Atoll::python::end_calls);
  module.def("forget_calls", Atoll::python::forget_calls);
  Atoll::python::bind_tours(module);
  Atoll::python::bind_fleets(module);
  Atoll::python::bind_ranking(module);
  Atoll::python::bind_objectives(module);
}
