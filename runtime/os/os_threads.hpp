// OS threads beside the one that runs the program: for workers, and for calls that block.
#pragma once

#include <sched.h>

#include <csignal>
#include <thread>
#include <utility>

#include "runtime/os/signal_actions.hpp"

namespace skein {

inline int usable_cores() {
  cpu_set_t allowed;
  return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

// The new thread blocks every signal, so that they all go on reaching the program that asked for them.
// Throws std::system_error if the system has no thread to give.
template <class... Arguments>
std::thread start_os_thread(Arguments&&... function_and_arguments) {
  sigset_t all;
  ::sigfillset(&all);
  const SignalMask mask(SIG_BLOCK, all);
  return std::thread(std::forward<Arguments>(function_and_arguments)...);
}

}  // namespace skein
