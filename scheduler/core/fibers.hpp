// C++ stacks, for the few threads that need one.
//
// The scheduler's loop runs on a Boost.Context fiber. When a thread must stop with C++ frames under it (in a sort
// block, a tie method, BEGIN), it keeps that fiber as its continuation, and the loop goes on on another. When the
// thread is picked again, the fiber that picked it becomes a spare.
#pragma once

#include <functional>
#include <memory>

#include "vm/exec/interpreter.hpp"

namespace skein {

class Fibers {
 public:
  // `loop` runs on each fiber. It must keep nothing in local variables while a thread runs.
  explicit Fibers(std::function<void()> loop);
  ~Fibers();

  // Returns when `loop` has returned on any fiber. It can be called again, on any OS thread.
  void run();

  // Whether there is a stack to be had for `keep`. The last few are for those who are `Urgent`.
  enum class Need : std::uint8_t { Ordinary, Urgent };
  bool can_suspend(Need need = Need::Ordinary);
  std::size_t kept() const;
  // Puts this stack on top of the interpreter's chain. Results or an unwind that come to it go to the link before it.
  void keep(Interpreter& interpreter);
  // After `keep`: goes on with the loop on another stack, and returns once that continuation is run.
  void leave();

  std::size_t headroom() const;  // See Host::stack_headroom.
  // For code that has moved to a stack of its own, and has so many bytes of that left.
  void assume_headroom(std::size_t size);
  static void run_on_further_stack(std::size_t headroom, const std::function<void()>& job);  // See Host.

 private:
  class Fiber;
  struct Stacks;
  std::unique_ptr<Stacks> stacks_;
};

}  // namespace skein
