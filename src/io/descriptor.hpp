// A POSIX file descriptor that is closed with its owner.
#pragma once

#include <unistd.h>

namespace Atoll {

class FileDescriptor {
 public:
  // Takes what open() returned, which may be -1.
  explicit FileDescriptor(int descriptor) : descriptor_(descriptor) {}
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor() { close(); }

  void close() {
    if (is_open()) ::close(descriptor_);
    descriptor_ = -1;
  }

  bool is_open() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace Atoll
