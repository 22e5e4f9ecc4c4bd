// Starting child processes and waiting for them, for `system`, backticks and pipe opens.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "vm/object/value.hpp"

namespace skein {

struct Command {
  // As perl reads a command line: split at white space, or handed to /bin/sh if it has shell metacharacters.
  static Command from_line(std::string_view line);
  // A program and its arguments; no shell, even for a single word. Converting the words may run Perl.
  static Command from_words(Values words);

  std::string program;                 // Searched for in $ENV{PATH} unless it has a slash.
  std::vector<std::string> arguments;  // From argv[0] on. Empty if the line was blank.
  bool errors_to_output = false;       // The line ended in 2>&1.
};

// In the child, `target` becomes a copy of `source`, and is inherited even if the two are the same.
struct Redirection {
  int source;
  int target;
};

// Flushes all handles, and starts the command with the calling thread's %ENV. Gives its pid; or -1 with $! set, after
// warning "Can't exec".
int spawn_process(const Command& command, std::span<const Redirection> redirections = {});

// Replaces this process with the command. If it returns, it has failed as `spawn_process` does. Where programs share
// the process, this one ends instead, and the command is its successor.
void execute_command(const Command& command);

// Waits for a child while other threads run; a signal's handler runs, and the wait goes on. Gives the status of
// waitpid(2), or -1 with $! set. It leaves $? alone. A timeout or a cancellation disowns the child.
int wait_for_process(int pid);

// Perl's `waitpid`, which sets $?. Where `pid` names no single child it takes only this runtime's, and none that
// `wait_for_process` is waiting for.
int reap_child(int pid, int flags);
// Call it before starting a process.
void prepare_for_child();
// Makes a new process one of this runtime's children.
void adopt_child(int pid);
// Keeps a child from `wait`, for whoever is going to call `wait_for_process`.
void claim_child(int pid);
// The same for the command of a piped open, except that the thread which opened it may take it, as in perl.
void reserve_child(int pid);
// For a child whose status nobody wants any more. It is reaped unseen, as soon as it ends.
void disown_child(int pid);

// Whether one of this runtime's children has ended, stopped or gone on, and that has not been reaped.
bool has_changed_child();

// Sets $? and ${^CHILD_ERROR_NATIVE} from what those gave.
void set_child_status(int status);

// Perl's `fork`, also for open(FH, "-|"): flushes all handles first. Gives -1 with $! set if it fails.
int fork_program();

}  // namespace skein
