// A last word before a signal that nothing handles ends the process, as it then still does.
//
// It is said at the scheduler's next poll, or at once if that is idle. If neither comes soon, it is said from the
// signal's handler all the same, and if that hangs the process is killed.
#pragma once

#include <atomic>
#include <functional>

namespace skein::fatal_signals {

// For the OS thread of the scheduler that owns the process.
void watch(int signal);
void set_last_word(std::function<void(int signal)> last_word);
void watch_again(int signal);  // It has just been given its default action.

inline std::atomic<int> pending = 0;
void take_effect(int signal);

// While one lasts, this OS thread is waiting with all that it has in order.
class Idle {
 public:
  Idle();
  ~Idle();
  Idle(const Idle&) = delete;
  Idle& operator=(const Idle&) = delete;
};

}  // namespace skein::fatal_signals
