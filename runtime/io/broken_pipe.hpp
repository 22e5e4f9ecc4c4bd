// SIGPIPE would end a host that has not thought to ignore it, and a guest may not change its disposition.
#pragma once

#include <sys/socket.h>

#include <cerrno>
#include <csignal>
#include <cstdint>

#include "runtime/os/signal_actions.hpp"
#include "scheduler/core/waiting.hpp"

namespace skein {

inline int quiet_send_flag() { return is_guest() ? MSG_NOSIGNAL : 0; }

// Makes a system call that writes to a pipe. In a guest, if nobody is reading, it only fails with EPIPE.
template <class Write>
std::int64_t write_to_pipe(const Write& write) {
  if (!is_guest()) return write();
  sigset_t broken_pipe;
  ::sigemptyset(&broken_pipe);
  ::sigaddset(&broken_pipe, SIGPIPE);
  const SignalMask mask(SIG_BLOCK, broken_pipe);
  const std::int64_t result = write();
  if (result >= 0 || errno != EPIPE) return result;
  const timespec at_once{};
  ::sigtimedwait(&broken_pipe, nullptr, &at_once);
  errno = EPIPE;
  return result;
}

}  // namespace skein
