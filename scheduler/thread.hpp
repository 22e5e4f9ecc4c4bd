// A green thread: an Interpreter, the state that is private to it, and what it is waiting for.
//
// The Thread is also the last continuation of its own chain, where its results and any unwind arrive. So the chain
// keeps a live thread alive, and a finished one lasts for as long as something refers to it.
//
// To wait, a native joins some queues or sets a time, and then calls `park`. The first thing to call `wake` takes the
// thread out of all of them. The native is then called again, and asks `take_wake` what happened.
#pragma once

#include "scheduler/chain.hpp"
#include "scheduler/timers.hpp"
#include "scheduler/waiting.hpp"
#include "vm/exec/interpreter.hpp"
#include "vm/exec/machine.hpp"

namespace skein {

class Tenant;
class Thread;

// A thread's place in one queue.
struct Waiter : Link<Waiter> {
  explicit Waiter(Thread& waiting) : thread(waiting) {}

  Thread& thread;
  Waiter* sibling = nullptr;  // Its place in another queue, if it waits for several things.
  Value offer;                // What it is trying to send.
  std::uint32_t choice = 0;   // Which of those things this is.
};
using WaitQueue = Chain<Waiter>;

void wake_all(WaitQueue& queue, Wake reason);

// What a thread is blocked on. Threads that only other threads could wake are what a deadlock is made of.
struct Awaited {
  enum class Source : std::uint8_t { Threads, World };

  const char* description;
  Source source = Source::Threads;
};

// What few threads have.
struct ThreadDetails : Object {
  Value name;
  double weight = 1;
  double deadline = never;
  std::uint64_t signals = 0;           // Bit n - 1 is set while the handler of signal n has yet to run here.
  std::vector<PendingUnwind> strikes;  // Unwinds that begin as soon as the thread can be interrupted.
  std::uint32_t timers = 0;            // How many are set to interrupt it.
};

struct InRunQueue;
struct InTenant;

class Thread final : public Continuation, public ThreadState, public Link<InRunQueue>, public Link<InTenant> {
 public:
  enum class State : std::uint8_t { Ready, Running, Blocked, Done, Failed, Cancelled };

  // Tenant::spawn makes them.
  Thread(Tenant& owner, std::uint64_t number, Ref<Continuation> body);
  static Thread& current() { return static_cast<Thread&>(thread_state()); }

  State state() const { return state_; }
  bool is_live() const { return state_ <= State::Blocked; }
  bool is_daemon() const { return is_daemon_; }
  void set_daemon(bool daemon);
  int priority() const { return priority_; }
  void set_priority(int priority);
  ThreadDetails& details();
  const ThreadDetails* details_if_any() const { return details_.get(); }
  Interpreter& own_interpreter() { return own_interpreter_; }

  // Waiting. All but `wake` are for the thread itself to call.
  Waiter& wait_in(WaitQueue& queue);
  void wake_at(double deadline);
  void park(Call& call, const Awaited& awaited);
  Wake wait(const Awaited& awaited);  // For C++ that cannot be retried. The thread keeps a fiber meanwhile.
  void wake(Wake reason);
  // None if the thread has not waited. If it was interrupted, this runs the handler or throws Unwinding.
  Wake take_wake() { return wake_ == Wake::None ? Wake::None : claim_wake(); }
  const Awaited* awaited() const { return awaited_; }

  // Interruptions wake a blocked thread; a running one meets them at its next async check, or when it next waits.
  void cancel();
  void strike(PendingUnwind unwind);
  void send_signal(int signal);
  void attend_to_interruptions();

  // Once it has ended: its values, or its error alone. An error that is never asked for is reported.
  Values outcome();
  WaitQueue joiners;

  Tenant& tenant;
  const std::uint64_t id;
  Value mail;                // Left by whoever wakes it, or by the native for its own retry.
  std::uint32_t choice = 0;  // Of the Waiter that was served.
  Ref<Scalar> handle;        // While it lives: the object that stands for it in Perl, if there is one yet.

 private:
  friend class Scheduler;
  friend class Tenant;

  bool eval(Interpreter& interpreter) override;
  Stop run(Interpreter& interpreter, Budget& budget) override;
  void setr(Values results) override { outcome_.take(results); }
  Handler catcher() override { return {.exists = true}; }
  Handler control(const PendingUnwind& /*jump*/) override { return {.exists = true}; }
  void land(const Handler& handler) override;
  bool is_barrier() const override { return true; }
  void dispose() override;

  void block(const Awaited& awaited);
  void stop_waiting();
  Wake claim_wake();
  void interrupt();
  void let_go_of_values();

  State state_ = State::Ready;
  Wake wake_ = Wake::None;
  PendingUnwind::Reason ending_ = PendingUnwind::Reason::None;  // The unwind that reached the end of the chain.
  bool is_daemon_ = false;
  bool is_stuck_ = false;  // Blocked, and only another thread could change that.
  bool is_interrupted_ = false;
  bool was_cancelled_ = false;
  bool is_outcome_known_ = false;
  int priority_ = 0;
  Interpreter own_interpreter_;
  const Awaited* awaited_ = nullptr;
  Waiter* waiters_ = nullptr;
  Ref<Timer> wake_timer_;
  Ref<ThreadDetails> details_;
  List outcome_;
};

}  // namespace skein
