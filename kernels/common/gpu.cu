#include <chrono>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>

#include "kernels/common/check.cuh"
#include "kernels/common/gpu.hpp"
#include "kernels/common/random.hpp"

namespace Atoll::gpu {
namespace {

std::string mebibytes(std::size_t bytes) {
  return std::to_string(divide_up(bytes, std::size_t{1} << 20)) + " MiB";
}

Survey take_survey() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    return {{}, "no NVIDIA driver for CUDA " + std::to_string(CUDART_VERSION / 1000) + " is installed"};
  }
  if (status != cudaSuccess) return {{}, cudaGetErrorString(status)};
  Survey found{{}, cudaGetErrorString(cudaErrorNoDevice)};
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp device{};
    ATOLL_CUDA(cudaGetDeviceProperties(&device, index));
    Uuid uuid{};
    std::memcpy(uuid.data(), device.uuid.bytes, uuid.size());
    int has_time_limit = 0;
    ATOLL_CUDA(cudaDeviceGetAttribute(&has_time_limit, cudaDevAttrKernelExecTimeout, index));
    found.devices.push_back(
        {device.name, device.totalGlobalMem, device.major * 10 + device.minor, device.multiProcessorCount,
         device.sharedMemPerBlockOptin, uuid,
         std::int64_t{device.pciDomainID} << 16 | device.pciBusID << 8 | device.pciDeviceID,
         has_time_limit != 0 || std::getenv("ATOLL_SHORT_LAUNCHES") != nullptr});
  }
  return found;
}

__global__ void draw_words(std::uint64_t seed, int count, std::uint32_t* words) {
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    words[i] = Random({seed}, i, Purpose::kInitial).bits();
}

}  // namespace

bool is_built() { return true; }

const Survey& survey() {
  static const Survey found = take_survey();
  return found;
}

std::string open(int device) {
  cudaFuncAttributes attributes{};
  cudaError_t status = cudaSetDevice(device);
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, draw_words);
  cudaGetLastError();  // so that the next launch is not blamed
  const int capability = survey().devices.at(device).capability;
  switch (status) {
    case cudaSuccess:
      return "";
    case cudaErrorDevicesUnavailable:
      return "is busy in exclusive mode, or is prohibited";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return "has compute capability " + std::to_string(capability / 10) + "." +
             std::to_string(capability % 10) + ", for which this build with CUDA " +
             std::to_string(CUDART_VERSION / 1000) + " has no kernels";
    default:
      return std::string("cannot be opened: ") + cudaGetErrorString(status);
  }
}

void select(int device) { ATOLL_CUDA(cudaSetDevice(device)); }

const Device& current() {
  int device = 0;
  ATOLL_CUDA(cudaGetDevice(&device));
  return survey().devices.at(device);
}

void require_memory(std::size_t bytes) {
  std::size_t available = 0;
  std::size_t total = 0;
  ATOLL_CUDA(cudaMemGetInfo(&available, &total));
  if (bytes <= available) return;
  throw OutOfMemory("out of GPU memory: " + mebibytes(bytes) + " are needed and " + mebibytes(available) +
                    " are free on the " + current().name);
}

std::vector<std::uint32_t> draw_test_words(std::uint64_t seed, int count) {
  const Stream stream;
  const DeviceBuffer<std::uint32_t> words(count);
  launch(draw_words, {1, 128}, stream, seed, count, words.data());
  return words.download(stream);
}

// Releases go unchecked: they run in destructors, and fail only after an error that was already reported.

Event::Event() {
  cudaEvent_t event = nullptr;
  ATOLL_CUDA(cudaEventCreate(&event));
  handle_.reset(event, cudaEventDestroy);
}

void Event::record(const Stream& stream) { ATOLL_CUDA(cudaEventRecord(handle(), stream.handle())); }

double Event::seconds_since(const Event& earlier) const {
  float milliseconds = 0;
  ATOLL_CUDA(cudaEventElapsedTime(&milliseconds, earlier.handle(), handle()));
  return milliseconds / 1e3;
}

Stream::Stream() {
  cudaStream_t stream = nullptr;
  ATOLL_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  handle_.reset(stream, cudaStreamDestroy);
}

void Stream::copy_bytes(void* to, const void* from, std::size_t bytes) const {
  if (bytes > 0) ATOLL_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, handle()));
}

void Stream::zero_bytes(void* device_memory, std::size_t bytes) const {
  if (bytes > 0) ATOLL_CUDA(cudaMemsetAsync(device_memory, 0, bytes, handle()));
}

void Stream::follow(const Event& event) const { ATOLL_CUDA(cudaStreamWaitEvent(handle(), event.handle())); }

void Stream::wait() const { ATOLL_CUDA(cudaStreamSynchronize(handle())); }

bool Stream::wait_for(double seconds) const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  while (cudaStreamQuery(handle()) == cudaErrorNotReady) {
    cudaGetLastError();  // so that the next launch does not report it
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::yield();
  }
  wait();  // which reports any error
  return true;
}

std::shared_ptr<void> allocate_device(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();  // so that the next launch is not blamed
    require_memory(bytes);
  }
  check(status, "cudaMalloc");
  return {memory, cudaFree};
}

std::shared_ptr<void> allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped),
        ("pinning " + mebibytes(bytes) + " of host memory").c_str());
  return {memory, cudaFreeHost};
}

}  // namespace Atoll::gpu
