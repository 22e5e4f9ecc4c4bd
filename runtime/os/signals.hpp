// %SIG. A runtime keeps its own handlers, and tells the scheduler which signals it wants caught or ignored.
#pragma once

#include "vm/value/value.hpp"

namespace skein {

// $SIG{NAME}, by number.
Value signal_handler(int signal);
void set_signal_handler(int signal, const Value& handler);

// While one exists, INT and QUIT from the terminal are for the child that `system` waits for, not for this program.
class TerminalSignalsMuted {
 public:
  TerminalSignalsMuted();
  ~TerminalSignalsMuted();
  TerminalSignalsMuted(const TerminalSignalsMuted&) = delete;
  TerminalSignalsMuted& operator=(const TerminalSignalsMuted&) = delete;
};

// Has SIGALRM sent after `seconds` (never, if that is zero) and then at each `interval`. Gives what was left of the
// previous alarm.
double set_alarm(double seconds, double interval = 0);

}  // namespace skein
