// Signal handlers. A runtime keeps its own, and tells the scheduler which signals it wants caught or ignored.
//
// A signal from outside runs the handler that the main thread sees, in that thread, and the `local` handler of every
// other thread that has one, in that one. ALRM and PIPE go only to the thread that caused them.
#pragma once

#include <csignal>
#include <vector>

#include "vm/object/value.hpp"

namespace skein {

class Saved;

// $SIG{NAME}, by number, as the running thread sees it.
Value signal_handler(int signal);
void set_signal_handler(int signal, const Value& handler);
Ref<Saved> localize_signal_handler(int signal);
bool ignores_signal(int signal);
// The name of a sub is looked up in main, wherever it was assigned.
Value qualified_handler(const Value& handler);

// These two are Tenant's.
void route_signal(int signal);
void handle_signal(int signal);
// For `kill`. False unless it was for this program or thread alone, which the kernel would not know.
bool send_signal_to_self(int signal, int pid);
// Call it when a write has failed with EPIPE. Where programs share the process, the kernel raises no signal for that.
void note_broken_pipe();

// While the main thread has one, INT and QUIT from the terminal are for the child that its `system` waits for.
class TerminalSignalsMuted {
 public:
  TerminalSignalsMuted();
  ~TerminalSignalsMuted();
  TerminalSignalsMuted(const TerminalSignalsMuted&) = delete;
  TerminalSignalsMuted& operator=(const TerminalSignalsMuted&) = delete;

 private:
  bool is_in_effect_;
};

// While one exists, the process ignores just the signals that the running thread does, for a command to inherit.
// Those that this changes are blocked meanwhile.
class SignalsForCommand {
 public:
  SignalsForCommand();
  ~SignalsForCommand();
  SignalsForCommand(const SignalsForCommand&) = delete;
  SignalsForCommand& operator=(const SignalsForCommand&) = delete;

  const sigset_t& mask() const { return mask_; }  // The signals that were blocked before.

 private:
  sigset_t mask_;
  std::vector<std::pair<int, struct sigaction>> replaced_;
};

}  // namespace skein
