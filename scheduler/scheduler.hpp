// The scheduler runs green threads, one at a time, on one OS thread.
//
// Start with thread.hpp (what a thread is, and how it waits), then scheduler.cpp (the loop). A Tenant is one Machine's
// share of a scheduler, a Policy picks the next thread, and the Reactor brings in I/O, time and signals through Asio.
// This folder knows Interpreter, Continuation and Value, and nothing of Perl's syntax or ops.
#pragma once

#include "scheduler/fibers.hpp"
#include "scheduler/policy.hpp"
#include "scheduler/timers.hpp"
#include "scheduler/waiting.hpp"

namespace skein {

class Reactor;
class Tenant;
class Thread;

class Scheduler {
 public:
  explicit Scheduler(std::unique_ptr<Policy> policy = make_priority_policy());
  ~Scheduler();

  // Until the program of every tenant has ended.
  void run();

  Policy& policy() { return *policy_; }
  TimerHeap& timers() { return timers_; }
  Fibers& fibers() { return fibers_; }
  Reactor& reactor();  // Made on first use, so that a script that never waits does not pay for it.
  Reactor* reactor_if_any() { return reactor_.get(); }
  double now() const;  // In seconds.

  // The rest is for the running thread.
  void suspend();  // See Host::suspend.
  std::size_t stack_headroom() const { return fibers_.headroom(); }
  // Wakes the threads whose time has come, and those whose descriptors are ready if that was not asked just now.
  void poll();
  int fork();

  std::uint64_t next_thread_id() { return ++spawned_; }
  // Whether one program has the process to itself, and so may use the process's timer and die of its signals.
  bool has_sole_owner() const { return admitted_ == 1; }

  void admit(Tenant& tenant) {
    tenants_.push_back(&tenant);
    ++admitted_;
  }
  void dismiss(Tenant& tenant) { std::erase(tenants_, &tenant); }
  // Tenants share the process's signals. One is caught if any of them catches it, else ignored if any ignores it.
  void update_disposition(int signal);

 private:
  void loop();
  Thread* next_thread();
  void begin_slice(Thread& thread);
  void end_slice();

  std::unique_ptr<Policy> policy_;
  TimerHeap timers_;
  std::unique_ptr<Reactor> reactor_;
  Fibers fibers_;
  std::vector<Tenant*> tenants_;  // Those whose programs have not ended.
  Thread* running_ = nullptr;
  std::uint64_t spawned_ = 0;
  unsigned admitted_ = 0;
  unsigned slices_since_poll_ = 0;
  double next_descriptor_poll_ = 0;
};

}  // namespace skein
