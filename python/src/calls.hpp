// What all calls share: arrays, the GIL, Ctrl-C, and the summary of a run.
#pragma once

#include <nanobind/ndarray.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "engine/summary.hpp"
#include "python/src/module.hpp"
#include "support/stopwatch.hpp"

namespace Atoll::python {

// The caller's own memory, in any layout.
template <class T, std::size_t kDimensions>
using Array = nb::ndarray<const T, nb::ndim<kDimensions>, nb::device::cpu>;

template <class T>
std::vector<T> to_vector(const Array<T, 1>& array) {
  std::vector<T> values(array.shape(0));
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = array(index);
  return values;
}

// A flat NumPy array that takes over the vector's memory.
template <class T>
nb::object to_numpy(std::vector<T> values) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(owned.get(),
                          [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>* const vector = owned.release();
  return nb::ndarray<nb::numpy, T, nb::ndim<1>>(vector->data(), {vector->size()}, owner).cast();
}

// Text from a file need not be valid UTF-8.
nb::str to_str(const std::string& text);

// Opens the message of any error in the data with the name of the argument that held it.
template <class Work>
auto naming(const std::string& argument, const Work& work) {
  try {
    return work();
  } catch (const OptionError&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(argument + ": " + error.what());
  }
}

// Releases the GIL for its lifetime. Python ends a thread that takes the GIL during its shutdown, which C++
// code does not survive. So end_calls() waits for all of these, and on other threads later ones block for
// ever.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;
};

// At exit: cancels the runs of daemon threads, and waits for them.
void end_calls();
// In the child of a fork, which has none of those threads.
void forget_calls();

// Passes a run's events to an atoll._monitor.Monitor, and lets Python handle its signals. An exception from
// either ends the run.
class MonitorObserver : public Observer {
 public:
  explicit MonitorObserver(nb::handle monitor);

  // Calls work(*this) without the GIL.
  template <class Work>
  auto run(const Work& work) {
    const WithoutGil released;
    return work(*this);
  }

  void note(const std::string& message) override;
  void warn(const std::string& message) override;
  void activity(const std::string& what, std::optional<double> fraction) override;
  void progress(const GenerationSummary& latest, std::optional<double> fraction) override;
  bool cancelled() override;

 private:
  void check_signals();

  nb::handle monitor_;
  bool wants_progress_;
  bool was_stopped_ = false;
  Stopwatch since_signal_check_;
};

// The members of atoll.Run.
nb::dict run_fields(const CommonSummary& run);

}  // namespace Atoll::python
