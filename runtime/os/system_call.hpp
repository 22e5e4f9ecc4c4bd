// What every builtin that makes a system call needs: its path arguments, and $!.
#pragma once

#include <cerrno>

#include "vm/exec/machine.hpp"

namespace skein {

// Sets $! and gives false.
inline bool failed_with(int error) {
  thread_state().os_error = error;
  return false;
}

// Whether a call that gives -1 on failure worked. If it did not, errno becomes $!.
inline bool succeeded(std::int64_t result) { return result >= 0 || failed_with(errno); }

// The bytes of a file name. A NUL would cut it short and name another file, so then it warns, sets $! and gives null.
// It fails if files are denied.
Ref<String> to_path(const Value& name, std::string_view operation);

// Closes a descriptor at the end of a C++ scope, first waking any thread that waits for it.
class ScopedDescriptor {
 public:
  explicit ScopedDescriptor(int number) : number_(number) {}
  ScopedDescriptor(ScopedDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~ScopedDescriptor();

  int number() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

}  // namespace skein
