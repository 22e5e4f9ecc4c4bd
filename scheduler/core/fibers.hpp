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

class Fibers;

// Runs a job on another stack, which the job can leave part of the way through and be resumed on.
class SideStack {
 public:
  SideStack();
  ~SideStack();

  // Starts the job, or goes on with one that has left. Returns when it ends or leaves. No exception may escape it.
  void run(Fibers& fibers, const std::function<void()>& job);
  void leave();  // For the job to call.
  bool is_held() const { return static_cast<bool>(side_); }

 private:
  friend class Fibers;
  struct Side;
  std::unique_ptr<Side> side_;
};

class Fibers {
 public:
  // `loop` runs on each fiber. It must keep nothing in local variables while a thread runs.
  explicit Fibers(std::function<void()> loop);
  ~Fibers();

  // Returns when `loop` has returned on any fiber. It can be called again, on any OS thread.
  void run();

  // Whether there is a stack to be had for `keep`, or for a SideStack. The last few are for those who are `Urgent`.
  enum class Need : std::uint8_t { Ordinary, Urgent };
  bool can_suspend(Need need = Need::Ordinary);
  std::size_t kept() const;
  // Puts this stack on top of the interpreter's chain.
  void keep(Interpreter& interpreter);
  // After `keep`: goes on with the loop on another stack, and returns once that continuation is run.
  void leave();

  std::size_t headroom() const;  // See Host::stack_headroom.
  static void run_on_further_stack(std::size_t headroom, const std::function<void()>& job);  // See Host.

 private:
  friend class SideStack;
  class Fiber;
  struct Stacks;
  std::unique_ptr<Stacks> stacks_;
};

}  // namespace skein
