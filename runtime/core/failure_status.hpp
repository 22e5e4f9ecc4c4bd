// The exit status of a program that fails.
#pragma once

#include "vm/exec/machine.hpp"

namespace skein {

constexpr int failure_status = 255;

// After an uncaught `die`: $!, else the status in $?, else 255.
inline int status_after_failure() {
  if (const int error = thread_state().os_error & 0xFF) return error;
  const auto child = static_cast<int>(thread_variables().child_status >> 8 & 0xFF);
  return child ? child : failure_status;
}

}  // namespace skein
