// A Continuation is the rest of a computation. Each knows the one it returns to, and so they form a chain, which is
// all there is to a thread's call stack. Any mix of kinds can form one chain: `return`, `die` and `caller` reach
// them all through this interface, and chain_walk.hpp goes along them.
#pragma once

#include <vector>

#include "vm/exec/thread_state.hpp"

namespace skein {

class ChainCopy;
class Frame;
class Interpreter;

// Why `run` came back.
enum class Stop : std::uint8_t {
  Finished,     // Nothing is left for this loop to run.
  Transferred,  // The interpreter has another continuation now.
  OutOfBudget,  // Time for the async check.
  Parked,       // A native has made the thread wait.
  Preempted,
};

using Budget = std::int32_t;  // Calls and jumps.

// Where, within a continuation, an unwind can end. False if it cannot end there.
struct Handler {
  explicit operator bool() const { return exists; }

  bool exists = false;
  std::uint32_t region = 0, op = 0;  // For a Frame.
  std::uint32_t first_temporary = 0;
  std::int32_t mark = 0;
};

// The variables in scope, innermost first: a name with its sigil, and a reference.
using Scope = std::vector<std::pair<std::string, Value>>;

class Continuation : public Object {
 public:
  // Runs exactly one op. False when nothing is left.
  virtual bool eval(Interpreter& interpreter) = 0;
  // Runs many. It may throw Unwinding, which Interpreter::run deals with.
  virtual Stop run(Interpreter& interpreter, Budget& budget);

  virtual Continuation* back() { return back_.get(); }
  // Delivers the results that it is waiting for, and may move them.
  virtual void setr(Values results) = 0;
  virtual Scope lexical() { return {}; }
  virtual Scope dynamic_variables();  // Those of `lexical` that have a * after the sigil.

  // A failure is about to unwind the chain, which is still whole. True if those further back need not hear of it.
  virtual bool foresee_failure(const Value& /*error*/) { return false; }
  // Whether it would catch a failure; and a jump out of a sub, an `exit` or a cancellation.
  virtual Handler catcher() { return {}; }
  virtual Handler control(const PendingUnwind& /*jump*/) { return {}; }
  // An unwind ends here, at a handler that one of those two gave. It is still in ThreadVariables::unwind.
  virtual void land(const Handler& /*handler*/) {}
  // An unwind passes through: it will never go on. It may run Perl; if that fails, it is called again.
  virtual void abandon() {}
  // A twin that has nothing to return to, for chain_copy.hpp. Null if it can go on only once.
  virtual Ref<Continuation> copy(ChainCopy& /*chain*/) { return nullptr; }

  // Nothing but returning leads out of C++ code, so the search for a loop or a label stops at it.
  virtual bool is_barrier() const { return false; }
  virtual bool waits_on_stack() const { return false; }  // It stands for C++ that has called what is above it.
  bool is_last() const { return !back_; }
  Continuation* known_back() const { return back_.get(); }  // Unlike `back`, it never runs Perl.
  void set_back(Ref<Continuation> back) { back_ = std::move(back); }

 protected:
  // For `eval`: hands the results to the continuation that this one returns to, and makes that current.
  bool return_to_back(Interpreter& interpreter, Values results);

  friend Frame* as_frame(Continuation* link);
  Ref<Continuation> back_;
  bool is_frame_ = false;
};

// A line "at FILE line N" for each frame from `top` back.
std::string backtrace(Continuation* top, std::size_t most_frames = ~std::size_t{0});

}  // namespace skein
