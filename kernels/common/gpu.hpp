// The CUDA runtime as host code sees it: checked, owning, and free of CUDA headers. In a build without CUDA
// the survey finds no device and everything else throws.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct CUstream_st;
struct CUevent_st;

namespace Atoll::gpu {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct OutOfMemory : Error {
  using Error::Error;
};

using Uuid = std::array<char, 16>;

struct Device {
  std::string name;
  std::size_t memory = 0;
  int capability = 0;  // 90 for compute capability 9.0
  int multiprocessors = 0;
  std::size_t shared_memory = 0;  // the most that one block may ask for
  Uuid uuid = {};
  std::int64_t pci_address = 0;  // ordered as the domain, bus and device are
  bool has_watchdog =
      false;  // whether the driver ends kernels that run for seconds, as on a GPU with a display
};

struct Survey {
  std::vector<Device> devices;
  std::string why_none;
};

// Whether this build has CUDA. It asks no driver.
bool is_built();

const Survey& survey();

// Creates this process's context on a device, and makes the device current. Returns what keeps it from being
// used, as in "is busy", or else nothing.
std::string open(int device);

// Makes a device current for the calling thread; everything below acts on the current device.
void select(int device);
const Device& current();

// Throws OutOfMemory, naming the whole need, before a series of allocations would fail half way.
void require_memory(std::size_t bytes);

// Draws the first word of each of `count` individuals' initial streams in a kernel, to prove the device.
std::vector<std::uint32_t> draw_test_words(std::uint64_t seed, int count);

// What the stand-in for a kernel does in a build without CUDA.
[[noreturn]] inline void absent() { throw Error("this build of Atoll has no CUDA support"); }

class Stream;

class Event {
 public:
  Event();
  void record(const Stream& stream);
  // Both events must have happened.
  double seconds_since(const Event& earlier) const;
  CUevent_st* handle() const { return handle_.get(); }

 private:
  std::shared_ptr<CUevent_st> handle_;
};

class Stream {
 public:
  Stream();
  // Queues a copy in either direction.
  void copy_bytes(void* to, const void* from, std::size_t bytes) const;
  void zero_bytes(void* device_memory, std::size_t bytes) const;
  // Holds back later work until the event has happened.
  void follow(const Event& event) const;
  // Blocks the host until the queued work is done.
  void wait() const;
  // The same for at most about so long. Returns whether it is done.
  bool wait_for(double seconds) const;
  CUstream_st* handle() const { return handle_.get(); }

  template <class T>
  void copy(T* to, const T* from, std::size_t count) const {
    copy_bytes(to, from, count * sizeof(T));
  }

 private:
  std::shared_ptr<CUstream_st> handle_;
};

std::shared_ptr<void> allocate_device(std::size_t bytes);
std::shared_ptr<void> allocate_pinned(std::size_t bytes);

// An uninitialised array that is freed with its last copy.
template <class T>
class Array {
 public:
  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }

 protected:
  Array() = default;
  Array(std::shared_ptr<void> memory, std::size_t size) : memory_(std::move(memory)), size_(size) {}

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

template <class T>
class DeviceBuffer : public Array<T> {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::size_t size) : Array<T>(allocate_device(size * sizeof(T)), size) {}
  DeviceBuffer(const T* items, std::size_t size) : DeviceBuffer(size) {
    const Stream stream;
    stream.copy(this->data(), items, size);
    stream.wait();
  }
  explicit DeviceBuffer(const std::vector<T>& items) : DeviceBuffer(items.data(), items.size()) {}

  // Waits for the stream's earlier work.
  std::vector<T> download(const Stream& stream) const {
    std::vector<T> items(this->size());
    stream.copy(items.data(), this->data(), items.size());
    stream.wait();
    return items;
  }
};

// The buffer's items, after it has been replaced if it was too small. A new one has some to spare.
template <class T>
T* at_least(std::size_t size, DeviceBuffer<T>& buffer) {
  if (buffer.size() < size) {
    buffer = {};
    buffer = DeviceBuffer<T>(size + size / 4);
  }
  return buffer.data();
}

// Host memory. When pinned, copies of it overlap with kernels, and kernels on any device may address it.
template <class T>
class HostBuffer : public Array<T> {
 public:
  HostBuffer() = default;
  HostBuffer(std::size_t size, bool pinned)
      : Array<T>(pinned ? allocate_pinned(size * sizeof(T)) : std::shared_ptr<T[]>(new T[size]), size) {}
  T& operator[](std::size_t index) const { return this->data()[index]; }
};

}  // namespace Atoll::gpu
