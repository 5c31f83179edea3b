#include "app/commands.hpp"

namespace Atoll {

void add_rank_commands(CLI::App& /*app*/, Invocation& /*invocation*/) {}

}  // namespace Atoll
