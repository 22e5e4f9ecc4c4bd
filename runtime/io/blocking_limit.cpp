#include "runtime/io/blocking_limit.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "runtime/os/time.hpp"
#include "scheduler/core/waiting.hpp"

namespace skein {
namespace {

std::atomic<int> reserved_signal = 0;

// Having arrived, the timer's signal has done its job. One from anywhere else has its default action.
void interrupt_call(int signal, siginfo_t* details, void* /*context*/) {
  if (details->si_code == SI_TIMER) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

// The program may have set a handler of its own since the last time.
int BlockingLimit::reserve_signal() {
  struct sigaction action{};
  if (const int signal = reserved_signal;
      signal && ::sigaction(signal, nullptr, &action) == 0 && action.sa_sigaction == interrupt_call)
    return signal;
  for (int signal = SIGRTMAX - 1; !is_guest() && signal >= SIGRTMIN; --signal) {
    if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_sigaction = interrupt_call;
    action.sa_flags = SA_SIGINFO;
    if (::sigaction(signal, &action, nullptr) == 0) return reserved_signal = signal;
  }
  return 0;
}

// The timer repeats, in case it first expires before the call has begun.
BlockingLimit::BlockingLimit(double seconds) {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = reserve_signal();
  event._sigev_un._tid = ::gettid();
  timer_t timer{};
  if (!event.sigev_signo || ::timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return;
  timer_ = timer;
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, event.sigev_signo);
  unblocked_.emplace(SIG_UNBLOCK, signals);
  const itimerspec period{to_timespec(seconds), to_timespec(seconds)};
  ::timer_settime(timer, 0, &period, nullptr);
}

BlockingLimit::~BlockingLimit() {
  const int error = errno;
  if (timer_) ::timer_delete(*timer_);
  errno = error;
}

}  // namespace skein
