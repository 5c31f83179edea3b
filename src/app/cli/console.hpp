// The command line's observer. It writes notes, warnings and progress to standard error, and cancels the run
// on a stop signal. A terminal gets a live line of progress, and a batch log a plain one now and then.
#pragma once

#include <optional>
#include <string>

#include "support/observer.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

class Console : public Observer {
 public:
  // One that is not enabled writes nothing, as on all ranks but the root.
  explicit Console(bool enabled);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override { erase_live_line(); }

  void note(const std::string& message) override;
  void warn(const std::string& message) override { note("warning: " + message); }
  void activity(const std::string& what, std::optional<double> fraction) override;
  void progress(const GenerationSummary& latest, std::optional<double> fraction) override;
  void batch_progress(const BatchProgress& latest) override;
  bool cancelled() override;

 private:
  bool line_is_due() const;
  void erase_live_line();

  bool enabled_;
  bool terminal_;
  bool live_line_ = false;
  Stopwatch watch_;
  double next_line_;
};

}  // namespace Atoll
