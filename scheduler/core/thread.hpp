// A green thread: an Interpreter, the state that is private to it, and what it is waiting for.
//
// The Thread is also the last continuation of its own chain, where its results and any unwind arrive. So the chain
// keeps a live thread alive, and a finished one lasts for as long as something refers to it.
//
// To wait, a native joins some queues or sets a time, and then calls `park`. The first thing to call `wake` takes the
// thread out of all of them. The native is then called again, and asks `take_wake` what happened.
#pragma once

#include <functional>

#include "scheduler/core/awaited.hpp"
#include "scheduler/core/chain.hpp"
#include "scheduler/core/timers.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/exec/interpreter.hpp"
#include "vm/exec/machine.hpp"

namespace skein {

class SharedLoop;
class Tenant;
class Thread;
class ThreadGroup;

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

// A thread's place in the group that it was spawned into.
struct Membership : Link<Membership> {
  Thread* thread = nullptr;
};

constexpr std::uint64_t signal_bit(int signal) { return std::uint64_t{1} << (signal - 1); }

// The part of a mutex that lends its waiters' priority to its owner.
class InheritingLock : public Object, public Link<InheritingLock> {
 public:
  Thread* owner() const { return owner_; }  // Null too once that has ended.
  void pass_to(Thread* next);
  void note_waiter(Thread& waiter);  // It has joined `waiters`.

  WaitQueue waiters;

 private:
  void dispose() override;

  Thread* owner_ = nullptr;
};

// What few threads have.
struct ThreadDetails : Object {
  Value name;
  int own_priority = 0;  // Without what it inherits.
  Chain<InheritingLock> owned_locks;
  Ref<InheritingLock> wanted_lock;
  double least_quantum = 0;  // It pays for the walk along a deep chain at each preemption.
  double weight = 1;
  double deadline = never;
  std::uint64_t signals = 0;                  // Those whose handlers have yet to run here.
  std::vector<PendingUnwind> posted_unwinds;  // Unwinds that begin as soon as the thread can be interrupted.
  int timers = 0;                             // How many are set to interrupt it.
  Ref<Timer> grace;                           // Runs while a cancellation waits for a clean-up or a file. May be null.
  bool is_urgent = false;                     // The cancellations that are pending do not wait.
  Ref<Timer> allowance;                       // An Allowance, which those that it spawns share. May be null.
  Ref<Timer> alarm;
  std::uint64_t alarms_set = 0;
  Ref<ThreadGroup> group;  // Where the threads that it spawns go: outside any block of its own, its own group.
  Membership membership;
  Scope dynamic_variables;           // Those that its parent could see at its `spawn`.
  Ref<Object> interpreter_owner;     // Unless it runs on its own: see Scheduler::leave_stack.
  SharedLoop* event_loop = nullptr;  // The innermost one that it is in a turn of.
  Value interpreter_object;          // What Perl code sees as its interpreter.
  Value stepper;                     // Whatever has borrowed it, to step another interpreter.
  Value retry_state;                 // What a native needs for its retry, beside the mail.
};

struct InRunQueue;
struct InTenant;

class Thread final : public Continuation, public ThreadState, public Link<InRunQueue>, public Link<InTenant> {
 public:
  enum class State : std::uint8_t { Ready, Running, Blocked, Done, Failed, Cancelled };

  static constexpr std::uint64_t unscheduled_id = 0;  // Of a thread on which a policy runs Perl, between slices.

  // Tenant::spawn makes them.
  Thread(Tenant& owner, std::uint64_t number, Ref<Continuation> body);
  static Thread& current() { return static_cast<Thread&>(thread_state()); }
  // Queues a thread that has this one's hooks for `die` and `warn`, its dynamic variables and its group.
  Ref<Thread> spawn_child(Ref<Continuation> body);

  State state() const { return state_; }
  bool is_live() const { return state_ <= State::Blocked; }
  bool is_daemon() const { return is_daemon_; }
  void set_daemon(bool daemon);
  int priority() const { return priority_; }
  void set_priority(int priority);
  double weight() const { return details_ ? details_->weight : 1; }
  void set_weight(double weight);
  double deadline() const { return details_ ? details_->deadline : never; }  // On the scheduler's clock.
  void set_deadline(double deadline);
  ThreadDetails& details();
  const ThreadDetails* details_if_any() const { return details_.get(); }

  // Waiting. All but `wake` are for the thread itself to call.
  void check_may_block();  // Fails as blocking would, for a native to ask before it starts anything.
  Waiter& wait_in(WaitQueue& queue);
  void wake_at(double deadline);
  void park(Call& call, const Awaited& awaited);
  void park(const Awaited& awaited);  // For a continuation, whose `eval` is then called again.
  Wake wait(const Awaited& awaited);  // For C++ that cannot be retried. The thread keeps a fiber meanwhile.
  // The same, but the signals that have come are taken out, for the caller to send again.
  Wake wait_without_handlers(const Awaited& awaited, std::uint64_t& signals);
  void wake(Wake reason);
  // None if the thread has not waited. If it was interrupted, this runs the handler or throws Unwinding.
  Wake take_wake() { return wake_ == Wake::None ? Wake::None : claim_wake(); }
  bool is_woken() const { return wake_ != Wake::None; }
  const Awaited* awaited() const { return awaited_; }
  double seconds_blocked() const;  // Roughly, and really, whatever the scheduler's clock.

  // Interruptions wake a blocked thread; a running one meets them at its next async check, or when it next waits.
  // A cancellation first lets a clean-up that is running, or a file that is loading, finish.
  void cancel();
  void cancel_at_once();  // Even a clean-up, and even if it has been cancelled before.
  void post_unwind(PendingUnwind unwind);
  bool withdraw_unwind(const Object& target);  // False if none that ends there was waiting.
  void send_signal(int signal);
  // Has SIGALRM sent after `seconds` (never, if that is zero) and then at each `interval`. Gives what was left of the
  // previous alarm.
  double set_alarm(double seconds, double interval = 0);
  bool is_interrupted() const { return is_interrupted_; }
  void attend_to_interruptions();

  // Once it has ended: its values, or its error alone. An error that is never asked for is reported.
  Values outcome();
  WaitQueue joiners;

  Tenant& tenant;
  const std::uint64_t id;
  Value mail;                      // Left by whoever wakes it, or by the native for its own retry.
  std::uint32_t choice = 0;        // Of the Waiter that was served.
  std::uint32_t atomic_depth = 0;  // It is not preempted while this is above zero.
  Ref<Scalar> handle;              // While it lives: the object that stands for it in Perl, if there is one yet.
  double cpu_time = 0;             // In seconds, while its scheduler is measuring slices.
  bool may_block;                  // Not in a synchronous call from a host, nor in a policy.

 private:
  friend class InheritingLock;
  friend class Monitors;
  friend class Scheduler;
  friend class Tenant;

  bool eval(Interpreter& interpreter) override;
  Stop run(Interpreter& interpreter, Budget& budget) override;
  void setr(Values results) override { outcome_.take(results); }
  Scope lexical() override { return details_ ? details_->dynamic_variables : Scope(); }
  Handler catcher() override { return {.exists = true}; }
  Handler control(const PendingUnwind& /*jump*/) override { return {.exists = true}; }
  void land(const Handler& handler) override;
  bool is_barrier() const override { return true; }
  void dispose() override;

  void block(const Awaited& awaited);
  void stop_waiting();
  Wake claim_wake();
  void stop_timers();
  // interruptions.cpp
  class Grace;
  void interrupt();
  bool can_be_interrupted();
  bool must_wait(const PendingUnwind& unwind);
  void note_interruptions();
  void cancel_groups_inside(const Continuation* end);
  void let_go_of_values();
  void requeue(const std::function<void()>& change);
  void update_priority();

  State state_ = State::Ready;
  Wake wake_ = Wake::None;
  PendingUnwind::Reason ending_ = PendingUnwind::Reason::None;  // The unwind that reached the end of the chain.
  bool has_started_ = false;
  bool is_daemon_ = false;
  bool is_stuck_ = false;  // Blocked, and only another thread could change that.
  bool is_interrupted_ = false;
  bool was_cancelled_ = false;
  bool is_outcome_known_ = false;
  bool is_at_entrance_ = false;  // Of a module that it waits for: see monitors.hpp.
  int priority_ = 0;
  std::uint32_t blocked_at_ = 0;  // In hundredths of a second, round and round.
  Budget ticks_left_ = 0;         // Until its next async check, if it has been preempted; otherwise zero.
  Interpreter own_interpreter_;
  const Awaited* awaited_ = nullptr;
  Waiter* waiters_ = nullptr;
  Ref<Timer> wake_timer_;
  Ref<ThreadDetails> details_;
  List outcome_;
};

}  // namespace skein
