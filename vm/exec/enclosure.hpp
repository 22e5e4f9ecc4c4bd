// An Enclosure stands between a block and its caller, to do something however the block ends: release a lock, stop a
// timer, wait for threads. A cancellation can be addressed to one, and then ends there rather than ending the thread.
#pragma once

#include "vm/exec/interpreter.hpp"
#include "vm/exec/native.hpp"

namespace skein {

// Starts a cancellation or an exit in the running thread.
[[noreturn]] void begin_unwind(PendingUnwind unwind);
// Whether unwinding from `top` to `end` (null for all the way) would leave a clean-up half run or a file half loaded.
bool would_cut_short(Continuation* top, const Continuation* end);

class Enclosure : public Continuation {
 public:
  // Ends a native: `block` runs inside this, in the native's context.
  void enclose(Call& call, Code& block, Values arguments = {});
  // The unwind that ends at this enclosure.
  PendingUnwind cancellation() { return {PendingUnwind::Reason::Cancel, Value::object(*this)}; }

  bool eval(Interpreter& interpreter) override;
  void setr(Values results) override { results_.take(results); }
  Handler control(const PendingUnwind& jump) override;
  void land(const Handler& handler) override;
  void abandon() override { close(); }
  void dispose() override;

 protected:
  // The running thread has entered the block, or left it. A generator takes its blocks in and out at each `next`.
  virtual void attach() {}
  virtual void detach() {}
  // A cancellation has begun that will pass through here.
  virtual void on_doomed() {}

  void open(Saved*& place);  // Puts its record at that place among the running thread's, and attaches.
  void close();              // Detaches for good.
  const Saved& extent() const;

  List results_;
  bool was_cancelled_ = false;  // Its own cancellation has landed.

 private:
  friend void begin_unwind(PendingUnwind unwind);
  class Extent;

  Ref<Extent> extent_;  // Its record among the thread's `local`s. Null once it is closed.
};

}  // namespace skein
