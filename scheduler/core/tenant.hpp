// One Machine's share of a Scheduler: its threads, its signals, and the rules for the end of its program.
// It is the part of a Host that has to do with scheduling.
#pragma once

#include <atomic>
#include <bitset>

#include "scheduler/core/monitors.hpp"
#include "scheduler/core/once.hpp"
#include "scheduler/core/thread.hpp"
#include "vm/exec/host.hpp"

namespace skein {

class Scheduler;

// "FILE line N" of where it has stopped, looking past the built-in modules to their caller. Empty if it has no frame.
std::string place_of(const Thread& thread);

class Tenant : public Host {
 public:
  enum class Role : std::uint8_t {
    Program,   // It was asked for by name, and the process's signals are meant for it.
    Instance,  // It works for a program, and gets only the signals that no program catches.
  };

  Tenant(Scheduler& shared, Compiler& compiler);
  ~Tenant() override;
  static Tenant& current() { return static_cast<Tenant&>(skein::machine().host); }

  // To touch its values from outside its threads, hold a Machine::Activation of it.
  Machine& machine() { return *machine_; }

  // Queues a thread that runs `body`. The first is the main thread.
  Ref<Thread> spawn(Ref<Continuation> body);
  Thread& main_thread() { return *main_; }
  Chain<Thread, InTenant>& live_threads() { return live_; }

  std::size_t live_count() const { return live_count_; }
  bool is_at_standstill() const { return active_foreground_ == 0; }  // No thread but a daemon can run or be woken.
  std::string describe_waits();                                      // A line for each thread that is blocked.
  // To time every slice costs too much, so that begins when code is compiled that names Skein::Thread::cpu_time.
  void watch_for_cpu_time() { watches_for_cpu_time_ = true; }

  Disposition disposition(int signal) const;
  void set_disposition(int signal, Disposition disposition);
  void pass_signal(int signal, Thread& handler);  // For `route_signal`.

  // These end its program, from any tenant's thread or from a timer: as `exit` would, or with no more Perl run.
  void exit(Value status);
  void kill(int status);

  Scheduler& scheduler;
  Role role = Role::Program;
  const std::atomic<int>* kill_request = nullptr;  // Once that is not zero it is killed, with that status. May be null.
  // Those of the descriptors 0 to 2 that are other files while it runs. The reactor knows them only as the process's.
  std::bitset<3> own_streams;

 protected:
  // Called in the main thread once its body has returned or has been unwound.
  virtual void end_program(PendingUnwind ending) = 0;
  // A signal has come from outside: passes it to the threads that are to handle it. It runs no Perl.
  virtual void route_signal(int signal) = 0;
  // Called in the thread that a signal was sent to.
  virtual void handle_signal(int signal) = 0;
  // Its threads are about to run, or another tenant's are: the process's directory and the like change hands.
  virtual void move_in() = 0;
  virtual void move_out() = 0;
  // Called in the child of a fork, for each tenant. Only the one that has forked goes on there.
  virtual void on_fork(const Tenant& survivor) = 0;
  // Tells of the error of a thread that nobody joined.
  virtual void report(const Value& error) = 0;

  // Whether the running sub is one of the installed library's.
  virtual bool is_in_library() = 0;
  // Whether it is where no thread is preempted; and whether a file is one that monitors.hpp is for.
  virtual bool is_in_unpreemptible_code() = 0;
  virtual bool is_guarded_module(const Ref<String>& file) = 0;

  bool may_interrupt() override;

  // For end_program.
  void wait_for_threads();  // Until none but daemons can run or be woken.
  void cancel_threads();    // And waits while they unwind.
  void report_unjoined_errors();

 private:
  friend class Scheduler;
  friend class SignalRouter;
  friend class Thread;
  static constexpr int signal_limit = 65;

  bool async_check() override;
  void suspend() override;
  void leave_stack(Ref<Continuation> first) override;
  bool can_leave_stack() override;
  std::size_t stack_headroom() override;
  void run_on_further_stack(std::size_t headroom, const std::function<void()>& job) override;
  void note_body(Body& compiled) override;
  Ref<Object> begin_once(const Value& subject) override { return once_.begin(subject); }
  bool await_once(const Value& subject) override { return once_.await(subject); }

  void count_active(const Thread& thread, int change) {
    active_ += change;
    if (!thread.is_daemon()) active_foreground_ += change;
  }
  void check_for_standstill() {
    if (active_foreground_ == 0) resolve_standstill();
  }
  void resolve_standstill();
  void retire(Thread& thread);
  void halt_threads();
  void report_later(Value error);
  void report_orphaned_errors();
  void forget_threads_but(Thread& survivor);

  std::unique_ptr<Machine> machine_;
  Thread* main_ = nullptr;  // Counted, and never released.
  Chain<Thread, InTenant> live_;
  Chain<Thread, InTenant> failed_;  // Nobody has asked for their errors yet, but somebody still could.
  Ref<Array> orphaned_errors_;      // Nobody can.
  OnceTable once_;
  Monitors monitors_;
  Ref<Thread> signalled_;     // The last thread that a signal from outside was passed to. May be null.
  Thread* holder_ = nullptr;  // It has given way to other tenants, and no other thread of this one runs before it.
  std::size_t live_count_ = 0;
  int active_ = 0;  // Live threads that are not stuck.
  int active_foreground_ = 0;
  bool has_halted_threads_ = false;
  bool watches_for_cpu_time_ = false;
  std::array<std::optional<Disposition>, signal_limit> dispositions_{};  // Those that its program has set.
};

}  // namespace skein
