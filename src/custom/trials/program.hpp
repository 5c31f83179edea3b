// A user's program as an objective.
#pragma once

#include "custom/black_box.hpp"
#include "custom/trials/command.hpp"
#include "kernels/common/cancel_flag.hpp"

namespace Atoll::custom {

class Program {
 public:
  // Each running copy may use `cores`. Throws OptionError for a bad command. The box and the space must
  // outlive it.
  Program(const BlackBox& box, const Space& space, int cores = 1);

  // Gives the trial its values or its failure, and returns true unless it was cancelled. `gpu` is a device of
  // this process. Any thread may call it.
  bool evaluate(Trial& trial, std::optional<int> gpu, const CancelFlag& cancel) const;

 private:
  const BlackBox& box_;
  Command command_;
  std::filesystem::path directory_;
  std::vector<std::string> environment_;
};

}  // namespace Atoll::custom
