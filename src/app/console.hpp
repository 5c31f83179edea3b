// Standard error: notes, warnings and progress. A terminal gets a live line, and a batch log a plain one now
// and then.
#pragma once

#include <optional>
#include <string>

#include "engine/progress.hpp"
#include "engine/stopping.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

class Console {
 public:
  // One that does not speak ignores everything, as on all ranks but the root.
  explicit Console(bool speaks);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { erase_live_line(); }

  void note(const std::string& message);
  void warn(const std::string& message) { note("warning: " + message); }

  // Cheap to call often: most calls print nothing. `share` is how much is done, from 0 to 1.
  void activity(const std::string& what, std::optional<double> share);
  void progress(const Progress& progress, const StopSettings& stop);

 private:
  bool due() const;
  void erase_live_line();

  bool speaks_;
  bool terminal_;
  bool live_line_ = false;
  Stopwatch watch_;
  double next_line_;
};

}  // namespace Atoll
