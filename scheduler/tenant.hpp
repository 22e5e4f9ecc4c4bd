// One Machine's share of a Scheduler: its threads, its signals, and the rules for the end of its program.
// It is the part of a Host that has to do with scheduling.
#pragma once

#include "scheduler/loads.hpp"
#include "scheduler/thread.hpp"
#include "vm/exec/host.hpp"

namespace skein {

class Scheduler;

// "FILE line N" of where it has stopped, looking past the built-in modules to their caller. Empty if it has no frame.
std::string place_of(const Thread& thread);

class Tenant : public Host {
 public:
  static constexpr Budget ticks_between_checks = 2000;

  Tenant(Scheduler& shared, Compiler& compiler);
  ~Tenant() override;
  static Tenant& current() { return static_cast<Tenant&>(skein::machine().host); }

  // To touch its values from outside its threads, hold a Machine::Activation of it.
  Machine& machine() { return *machine_; }

  // Queues a thread that runs `body`. The first is the main thread.
  Ref<Thread> spawn(Ref<Continuation> body);
  Thread& main_thread() { return *main_; }
  Chain<Thread, InTenant>& live_threads() { return live_; }

  Disposition disposition(int signal) const { return dispositions_[signal]; }
  void set_disposition(int signal, Disposition disposition);
  void (*signal_receiver)(int signal) = nullptr;  // Called in the thread that a signal was sent to.

  Scheduler& scheduler;

 protected:
  // Called in the main thread once its body has returned or has been unwound.
  virtual void end_program(PendingUnwind ending) = 0;
  // Tells of the error of a thread that nobody joined.
  virtual void report(const Value& error) = 0;

  // Whether the running code is a module's, which is not written for preemption. If it is, the second has
  // Scheduler::reconsider_preemption called when that returns.
  virtual bool is_in_library() = 0;
  virtual void watch_for_leaving_library() = 0;

  // For end_program.
  void wait_for_threads();  // Until none but daemons can run or be woken.
  void cancel_threads();    // And waits while they unwind.
  void report_unjoined_errors();

 private:
  friend class Scheduler;
  friend class Thread;
  static constexpr int signal_limit = 65;

  bool async_check() override;
  void suspend() override;
  std::size_t stack_headroom() override;
  Ref<Object> begin_loading(String& file) override { return loads_.begin(file); }
  void await_loading(const String& file) override { loads_.await(file); }

  void count_active(const Thread& thread, int change) {
    active_ += change;
    if (!thread.is_daemon()) active_foreground_ += change;
  }
  void check_for_standstill() {
    if (active_foreground_ == 0) resolve_standstill();
  }
  void resolve_standstill();
  std::string describe_deadlock();
  void retire(Thread& thread);
  void exit(Value status);
  void halt_threads();
  void report_later(Value error);
  void report_orphaned_errors();
  void forget_threads_but(Thread& survivor);

  std::unique_ptr<Machine> machine_;
  Thread* main_ = nullptr;  // Counted, and never released.
  Chain<Thread, InTenant> live_;
  Chain<Thread, InTenant> failed_;  // Nobody has asked for their errors yet, but somebody still could.
  Ref<Array> orphaned_errors_;      // Nobody can.
  Loads loads_;
  int active_ = 0;  // Live threads that are not stuck.
  int active_foreground_ = 0;
  bool has_halted_threads_ = false;
  std::array<Disposition, signal_limit> dispositions_{};
};

}  // namespace skein
