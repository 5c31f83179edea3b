// Stands in for gpu.cu in a build without CUDA.
#include "kernels/common/gpu.hpp"

namespace Atoll::gpu {

bool is_built() { return false; }

const Survey& survey() {
  static const Survey nothing{{}, "this build has no CUDA support"};
  return nothing;
}

std::string open(int /*device*/) { absent(); }
void select(int /*device*/) { absent(); }
const Device& current() { absent(); }
void require_memory(std::size_t /*bytes*/) { absent(); }
std::vector<std::uint32_t> draw_test_words(std::uint64_t /*seed*/, int /*count*/) { absent(); }

Event::Event() { absent(); }
void Event::record(const Stream& /*stream*/) { absent(); }
double Event::seconds_since(const Event& /*earlier*/) const { absent(); }

Stream::Stream() { absent(); }
void Stream::copy_bytes(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) const { absent(); }
void Stream::zero_bytes(void* /*device_memory*/, std::size_t /*bytes*/) const { absent(); }
void Stream::follow(const Event& /*event*/) const { absent(); }
void Stream::wait() const { absent(); }
bool Stream::wait_for(double /*seconds*/) const { absent(); }

std::shared_ptr<void> allocate_device(std::size_t /*bytes*/) { absent(); }
std::shared_ptr<void> allocate_pinned(std::size_t /*bytes*/) { absent(); }

}  // namespace Atoll::gpu
