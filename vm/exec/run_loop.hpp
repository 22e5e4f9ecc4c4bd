// A replacement for the standard run loop. It takes frames one op at a time through Frame::eval, and counts them.
// A tracer or a profiler derives from it and watches; a host installs one by setting Machine::run_loop.
#pragma once

#include "vm/exec/continuation.hpp"

namespace skein {

class Frame;

class RunLoop {
 public:
  virtual ~RunLoop() = default;

  // As Continuation::run, for as long as the interpreter's continuation is a Frame.
  virtual Stop run(Interpreter& interpreter);
  virtual void flush() {}  // As Observer::flush.
  // The program has ended.
  virtual void finish() {}

 protected:
  // The frame's `pc` is about to run. It must not run Perl.
  virtual void before_op(Frame& /*frame*/) {}
};

}  // namespace skein
