#include "app/commands.hpp"

namespace Atoll {

void add_tsp_commands(CLI::App& /*app*/, Invocation& /*invocation*/) {}

}  // namespace Atoll
