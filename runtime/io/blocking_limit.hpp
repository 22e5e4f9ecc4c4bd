// For the few system calls that cannot be told not to wait, such as accept(2) or a write to a terminal. poll(2) is
// asked first, but it promises little, and another process may get in between.
#pragma once

#include <csignal>
#include <ctime>
#include <optional>

#include "runtime/os/signal_actions.hpp"

namespace skein {

// While one exists, a system call of this OS thread that waits for that long gives EINTR, or what it has done so far.
class BlockingLimit {
 public:
  explicit BlockingLimit(double seconds = 0.001);
  ~BlockingLimit();
  BlockingLimit(const BlockingLimit&) = delete;
  BlockingLimit& operator=(const BlockingLimit&) = delete;

  bool is_in_force() const { return timer_.has_value(); }

  // It takes a real-time signal that nothing else uses. A guest may not, so its host has to call this for it.
  // Gives zero if there is none.
  static int reserve_signal();

 private:
  std::optional<SignalMask> unblocked_;
  std::optional<timer_t> timer_;
};

}  // namespace skein
