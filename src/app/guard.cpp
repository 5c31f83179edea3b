#include "app/guard.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>
#include <string>

#include "support/errors.hpp"

namespace Atoll {
namespace {

int announce(const Communicator& communicator, const JobFailure& failure) {
  if (communicator.is_root()) std::fprintf(stderr, "atoll: error: %s\n", failure.what());
  return failure.exit_status;
}

}  // namespace

int guarded(Communicator& communicator, const std::function<int()>& body) {
  try {
    const int status = body();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw RunError(std::string("cannot write to standard output: ") + std::strerror(errno));
    }
    communicator.barrier();  // where the others learn of a late failure
    return status;
  } catch (const JobFailure& failure) {
    return announce(communicator, failure);
  } catch (const InputError& error) {
    return announce(communicator, communicator.fail(2, error.what()));
  } catch (const std::bad_alloc&) {
    return announce(communicator,
                    communicator.fail(1, "out of memory; lower ga.population, or run fewer ranks on a node"));
  } catch (const std::exception& error) {
    return announce(communicator, communicator.fail(1, error.what()));
  }
}

}  // namespace Atoll
