#include "app/cli/guard.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>
#include <string>

#include "support/errors.hpp"

namespace Atoll {
namespace {

constexpr int kExitFailure = 1;
constexpr int kExitBadInput = 2;

void print_error(const std::exception& error) { std::fprintf(stderr, "atoll: error: %s\n", error.what()); }

int announce(const Communicator& communicator, const JobFailure& failure) {
  if (communicator.is_root()) print_error(failure);
  return failure.kind == FailureKind::kInput ? kExitBadInput : kExitFailure;
}

void flush_standard_output() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw RunError(std::string("cannot write to standard output: ") + std::strerror(errno));
}

}  // namespace

int run_guarded(const std::function<int(Communicator&)>& body, std::size_t max_piece_bytes) {
  Communicator communicator;
  try {
    communicator = Communicator(connect_to_launched_ranks(max_piece_bytes));
    const int status = body(communicator);
    flush_standard_output();
    communicator.barrier();  // where the others learn of a late failure
    return status;
  } catch (const JobFailure& failure) {
    return announce(communicator, failure);
  } catch (const TransportError& error) {
    print_error(error);
    communicator.abort(kExitFailure);
    return kExitFailure;
  } catch (const std::bad_alloc&) {
    const RunError error("out of memory; use less data, lower ga.population, or run fewer ranks on a node");
    return announce(communicator, communicator.fail(error));
  } catch (const std::exception& error) {
    return announce(communicator, communicator.fail(error));
  }
}

}  // namespace Atoll
