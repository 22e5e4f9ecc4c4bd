// What the machine needs from whoever runs it. runtime/ implements this; vm/ knows nothing of files or scheduling.
#pragma once

#include <functional>
#include <optional>

#include "vm/exec/quotas.hpp"
#include "vm/object/value.hpp"

namespace skein {

class Body;
class Continuation;
struct Site;

class Host {
 public:
  virtual ~Host() = default;

  // Called between ops when the machine's budget has run out. It polls for events, and may run signal handlers.
  // Returns true if the running thread should stop and let another run.
  virtual bool async_check() = 0;
  // Whether one of this machine's threads is running, and has not begun to wait: only then can C++ do that check.
  virtual bool may_interrupt() = 0;
  // The running thread has to stop with C++ frames under it. Returns when it is next scheduled.
  virtual void suspend() = 0;
  // Makes the C++ stack in use the running thread's continuation, and goes on with `first`, which returns to that, on
  // another stack. Returns, perhaps in another thread, when results or an unwind have come to what was current.
  virtual void leave_stack(Ref<Continuation> first) = 0;
  virtual bool can_leave_stack() = 0;  // Not in Perl that the scheduler itself is waiting for.
  // How many bytes are left on the C++ stack that is in use, less what may be needed between two checks of it.
  virtual std::size_t stack_headroom() = 0;
  // For work that knows how deep it will go: runs `job` on a new stack with that much headroom, or on this one if there
  // is no address space for it. The job may throw, and may run Perl that blocks.
  virtual void run_on_further_stack(std::size_t headroom, const std::function<void()>& job) = 0;

  // For what only one thread is to do: loading a file, by its name, or initialising a `state` variable, by a reference.
  // Others wait until what `begin_once` gave is released. False if it is under way and that wait would never end.
  virtual Ref<Object> begin_once(const Value& subject) = 0;
  virtual bool await_once(const Value& subject) = 0;

  // Prints to Perl's STDERR.
  virtual void write_error(String& text) = 0;

  // The whole of a source file, or nothing with ThreadState::os_error set.
  virtual std::optional<std::string> read_source(const std::string& path) = 0;
  // The text of a module that is built in ("strict.pm"), whatever @INC holds. It may define natives as well.
  virtual std::optional<std::string_view> builtin_module(std::string_view path) = 0;
  // Opens DATA at `offset` of `source`, the text of the file named `file` (which may be "-e" or an eval).
  virtual void open_data(Glob& glob, const String& file, std::string_view source, std::size_t offset,
                         Encoding encoding) = 0;
  // Applies the switches on a script's #! line, such as "-w -l".
  virtual void apply_switches(std::string_view switches) = 0;

  virtual void note_loaded(const Value& file) = 0;  // `require` has run it to its end.
  virtual void note_body(Body& compiled) = 0;       // Before it first runs.
  // A sub has been defined in C++, and nothing can have called it yet.
  virtual void vet_native(Code& /*native*/) {}

  Quotas quotas;
};

}  // namespace skein
