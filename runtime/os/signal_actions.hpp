// What POSIX::sigaction can ask for beyond a handler: a mask, flags, and the details of the signal that arrived.
#pragma once

#include <csignal>

#include "vm/object/code.hpp"

namespace skein {

struct SignalAction {
  sigset_t mask{};  // Blocked while the handler runs.
  int flags = 0;
  bool is_safe = true;  // Every handler runs between two ops, but a safe one is never re-entered.
};

const SignalAction& signal_action(int signal);
// Call it after setting the handler, which puts the action back to the default.
void set_signal_action(int signal, const SignalAction& action);

// Calls a signal's handler as its action says.
void call_signal_handler(int signal, Code& handler, const Value& name);

// After a wait has been interrupted: whether the handler that ran had SA_RESTART, so that the wait is to go on.
bool restarts_interrupted_call();

// Changes the blocked signals, as sigprocmask(2) does, for a C++ scope.
class SignalMask {
 public:
  SignalMask(int how, const sigset_t& signals) { ::pthread_sigmask(how, &signals, &previous_); }
  ~SignalMask() { ::pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }
  SignalMask(const SignalMask&) = delete;
  SignalMask& operator=(const SignalMask&) = delete;

 private:
  sigset_t previous_;
};

}  // namespace skein
