// The scheduler runs green threads, one at a time, on one OS thread.
//
// Start with thread.hpp (what a thread is, and how it waits), then scheduler.cpp (the loop). The loop draws on a
// RunQueue, Fibers, a TimerHeap, a SignalRouter and a Reactor. async_check.cpp is what interrupts a thread, sharing.cpp
// has many programs in one process, and turns.cpp runs inside a host's loop. A Tenant is one Machine's share of a
// scheduler. This layer knows Interpreter, Continuation and Value, and nothing of Perl's syntax or ops.
#pragma once

#include "scheduler/core/fibers.hpp"
#include "scheduler/core/input_journal.hpp"
#include "scheduler/core/run_queue.hpp"
#include "scheduler/core/signal_router.hpp"
#include "scheduler/core/timers.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/run_loop.hpp"

namespace skein {

class Allowance;

class Reactor;
class Tenant;
class Thread;

struct Preemption {
  enum class Unit : std::uint8_t { None, Seconds, Ops };  // Ops are counted only by a machine that has a RunLoop.
  enum class Modules : std::uint8_t {
    Unguarded,
    Guarded,  // Each is kept whole: see monitors.hpp.
    Trusted,  // Only installed ones are, and no thread is preempted in them. It is for finding the program's own races.
  };

  Unit unit = Unit::None;
  double quantum = 0;
  Modules modules = Modules::Guarded;
};

class Scheduler {
 public:
  static constexpr std::uint64_t endless_slice = std::uint64_t{1} << 62;  // In ops.

  // A guest leaves the process to its host: it sets no signal's disposition and no interval timer, and does not fork.
  enum class Standing : std::uint8_t { Owner, Guest };

  explicit Scheduler(Standing standing = Standing::Owner);
  ~Scheduler();

  // Settings. The clock must be chosen before any timer starts.
  void set_policy(std::unique_ptr<Policy> policy);
  void set_replay(std::unique_ptr<RecordedPolicy> replay);
  void set_preemption(Preemption preemption);
  const Preemption& preemption() const { return preemption_; }
  bool guards_modules() const {
    return preemption_.unit != Preemption::Unit::None && preemption_.modules != Preemption::Modules::Unguarded;
  }
  void measure_slices();
  void use_virtual_time() { virtual_now_ = 0; }
  void add_observer(std::unique_ptr<Observer> observer);
  void add_chore(std::unique_ptr<Chore> chore);

  // For a chore.
  void lend_observer(Observer& observer);
  void take_back_observer(Observer& observer);
  std::optional<Slice> slice_so_far();  // Nothing unless one is running, and being measured.
  double slice_began() const { return slice_began_; }
  void let_in(Thread& ready) { let_in_ = running_ ? &ready : nullptr; }  // Ahead of the running thread.
  std::uint64_t spawned() const { return spawned_; }
  // Real seconds, as of the last poll and to within a few milliseconds.
  double rough_now() const { return rough_now_; }
  void read_rough_clock();
  bool finish_observing();  // False if an observer could not write its file.

  // Until the program of every tenant has ended. False if an observer could not write its file.
  bool run();

  // In place of `run`, for a host that has a loop of its own. A turn lasts until no thread is ready or the time is up.
  void take_turn(double seconds);
  void end_turn();  // With the slice that is running.
  // Runs one slice of a ready thread, ahead of all others.
  // If it is still running after `seconds`, it is carried over.
  void run_slice(Thread& ready, double seconds = never);
  // The thread that the last turn stopped where it may not be preempted, and that the next one begins with. Or null.
  Thread* carried_over() const { return carried_over_; }
  bool awaits_events() const;  // Whether a timer or a descriptor may yet wake a thread.
  void wait_for_events(double most_seconds);

  void enqueue(Thread& ready);
  // For a ready thread that is about to change, or to vanish.
  void dequeue(Thread& ready);
  void requeue(Thread& ready) {
    run_queue_.add(ready);
    if (is_measuring_) note_rival(ready);
  }
  std::size_t ready_count() const { return run_queue_.size(); }
  Thread* running() const { return running_; }                 // Null between slices.
  Allowance* running_allowance() const { return allowance_; }  // May be null.

  TimerHeap& timers() { return timers_; }
  Fibers& fibers() { return fibers_; }
  // Made on first use, so that a script that never waits does not pay for it. Fails if no descriptors are left.
  Reactor& reactor();
  Reactor* reactor_if_any() { return reactor_.get(); }
  double now() const;  // In seconds.
  bool has_virtual_time() const { return virtual_now_.has_value(); }

  // The rest is for the running thread.
  void suspend();                             // See Host::suspend.
  void leave_stack(Ref<Continuation> first);  // See Host::leave_stack.
  std::size_t stack_headroom() const { return fibers_.headroom(); }
  // Wakes the threads whose time has come, and those whose descriptors are ready if that was not asked just now.
  void poll();
  bool async_check();  // See Host::async_check.
  void poll_within_op();
  bool may_be_preempted();
  void reconsider_preemption();  // It has left a block in which it could not be.
  bool has_had_its_turn();       // For give_way_if_due.
  std::uint64_t ops_in_slice() const;
  double cpu_time_of(const Thread& thread);
  int fork();
  // In a child that was forked from a shared process: the tenant that has it to itself. Otherwise null.
  const Tenant* heir() const { return heir_; }

  // For a policy. The first prints the message, and ends every program with status 255.
  void abandon_policy(const std::string& message);
  bool has_abandoned_policy() const { return has_abandoned_policy_; }
  void expire_when_due(std::uint64_t timer_label);
  void expire_early();  // A virtual clock jumps to the earliest timer, though threads are ready.
  // Runs Perl that is no part of any slice.
  void run_aside(const std::function<void()>& job);
  void deliver_signal(int signal);

  std::uint64_t next_thread_id() { return ++spawned_; }
  // Whether one program has the process to itself, and so may use the process's timer and die of its signals.
  bool has_sole_owner() const { return admitted_ == 1 && !is_guest(); }
  bool is_shared() const { return admitted_ > 1 && !is_guest(); }  // By programs that each take it for their own.
  bool is_guest() const { return standing_ == Standing::Guest; }
  // From now on no tenant keeps the others waiting for long. Each still sees its own threads switch only as before.
  void share_time_among_tenants() { shares_time_ = true; }

  const std::vector<Tenant*>& tenants() const { return tenants_; }
  void admit(Tenant& tenant);
  void dismiss(Tenant& tenant);
  SignalRouter& signals() { return signals_; }

 private:
  static constexpr unsigned slices_between_polls = 64;

  struct Turn {
    double ends = never;
    Thread* only = nullptr;  // For `run_slice`.
    bool is_one_slice = false;
    bool waits_when_idle = false;
    bool is_over = false;  // Then `slices_since_poll_` is kept at its limit, so a switch has nothing more to test.
  };

  // scheduler.cpp
  void loop();
  Thread* next_thread();
  Thread* wait_for_thread();
  void idle_until(double deadline);
  void idle_for(double seconds);
  void expire_timers(double time);
  void begin_slice(Thread& thread);
  void end_slice();

  // slices.cpp
  void update_measuring();
  void begin_measuring();
  void end_measuring(Thread& thread);
  void set_op_alarm();
  // Work that is not charged counts for less where there are rivals. A repeatable run has only one figure.
  Budget ticks_between_checks() const {
    constexpr Budget usual = 2000, beside_rivals = 512;
    return heap().rivals == Heap::Rivals::Threads && !machine().run_loop && !virtual_now_ ? beside_rivals : usual;
  }
  void spend_virtual_time(Budget ticks);
  void update_monitors(Thread& stopped);
  Thread& lend_turn(Thread& picked);
  void note_arrival(const Arrival& arrival);

  // async_check.cpp
  void poll_reactor(double seconds);
  void note_rival(Thread& ready);
  bool should_preempt();
  bool is_holding_up_signal();

  // chores.cpp
  void do_chores();
  bool should_let_one_in();

  // sharing.cpp
  bool should_give_way_to_tenants();
  void change_resident(Tenant* tenant);
  Thread& pick_past_held_tenants(Thread& first);

  // turns.cpp
  void run_turn(Turn turn);
  Thread* take_out_of_turn(Thread& ready);
  bool should_stop_for_host();

  const Standing standing_;
  RunQueue run_queue_;
  SignalRouter signals_{*this};
  RecordedPolicy* replay_ = nullptr;  // The policy, if it is one.
  std::vector<Observer*> observers_;
  std::vector<std::unique_ptr<Observer>> own_observers_;
  double rough_now_ = 0, next_chores_ = never;
  Thread* let_in_ = nullptr;
  Preemption preemption_;
  std::optional<double> virtual_now_;
  TimerHeap timers_;
  std::unique_ptr<Reactor> reactor_;
  Fibers fibers_;
  std::vector<Tenant*> tenants_;  // Those whose programs have not ended.
  Tenant* resident_ = nullptr;    // The one whose directory and the like the process has.
  const Tenant* heir_ = nullptr;
  bool shares_time_ = false;
  double next_handover_ = 0;
  std::uint64_t spawned_ = 0;
  unsigned admitted_ = 0;
  unsigned slices_since_poll_ = 0;
  double signal_waiting_since_ = never;
  double next_descriptor_poll_ = 0;
  bool is_polling_ = false;  // Whoever is woken meanwhile is not woken by the running thread.
  bool is_in_reactor_ = false;
  bool has_abandoned_policy_ = false;

  Turn turn_;
  Thread* carried_over_ = nullptr;
  double carried_over_since_ = 0;  // When its slice began. Its quantum runs on from one turn to the next.
  bool is_resuming_ = false;

  // The slice that is running. Only a scheduler that is measuring keeps more than its thread.
  Thread* running_ = nullptr;
  bool has_left_stack_ = false;  // It is to go on, on the stack that has taken over.
  bool is_measuring_ = false;
  bool always_measures_ = false;  // Not only for an observer that has been lent.
  bool is_preempted_ = false;
  bool is_overdue_ = false;  // It would have been preempted, but for where it was.
  Allowance* allowance_ = nullptr;
  RunLoop counting_loop_;  // For one that limits ops.
  double quantum_ = 0;
  std::vector<Thread*> rivals_;  // They have become ready in it, and the policy has yet to say whether they end it.
  Thread* lender_ = nullptr;
  double reading_since_ = never;  // Without having had to wait.
  double slice_start_ = 0;        // Or that of the slice that it was carried over from.
  double slice_began_ = 0;
  std::uint64_t ops_before_slice_ = 0;

  std::vector<std::unique_ptr<Chore>> chores_;  // They use the rest until they are destroyed.
};

}  // namespace skein
