// What stands behind a public Runtime and all its handles: a scheduler, one Perl instance on it, and a lock.
//
// This folder implements runtime/include/skein. Its code is in skein::api, where Value and List are the public classes
// and skein::Value and skein::List the VM's. Perl never runs on the host's stack: whatever the host asks for becomes a
// Task in a green thread, unless it is Perl that has called the host.
#pragma once

#include <unordered_map>

#include "runtime/core/runtime.hpp"
#include "runtime/embedding/lock.hpp"
#include "runtime/embedding/task.hpp"
#include "scheduler/core/scheduler.hpp"

namespace skein::api::detail {

class Core : public std::enable_shared_from_this<Core> {
 public:
  // Holds the lock and makes the machine the running one, unless this OS thread is inside the runtime already.
  // On the way out, it asks the loop for whatever the threads now need.
  class Visit {
   public:
    explicit Visit(Core& core);
    ~Visit();
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;

    bool is_nested() const { return is_nested_; }
    bool may_run_perl() const { return may_run_perl_; }

   private:
    Core& core_;
    const bool is_nested_;
    bool may_run_perl_ = true;
    Heap* outer_ = nullptr;
  };

  Core(std::shared_ptr<EventLoop> loop, const Options& options);
  void open(const Options& options);
  void close() noexcept;
  static Core& current();

  // Both run a step at once, and throw Error if it dies. A call leaves a carried-over thread to reach a point where it
  // may be interrupted; the other is for a mere look at a value.
  List call(Task::Step step, Context context);
  void perform(const std::function<void()>& action);
  Canceller start(Task::Step step, Context context, Completion completion);
  void release(skein::Value& value) noexcept;  // Leaves it alone if the heap has gone.
  void send_signal(int signal);

  bool is_open() const { return static_cast<bool>(perl_); }
  std::optional<int> exit_status();
  std::size_t memory_in_use();
  const std::shared_ptr<EventLoop>& loop() const { return loop_; }
  void note_exit(int status) { exit_status_ = exit_status_.value_or(status); }
  Error reason_for_stopping() const;  // Why a call was unwound, or cannot start.

  Chain<Task> tasks;  // Those that have not completed.
  std::unordered_map<std::type_index, std::string> class_names;

 private:
  enum class Precedence : std::uint8_t { AfterCarriedOver, Immediate };

  List run(Task::Step step, Context context, Precedence precedence);
  List run_nested(const Task::Step& step);
  void run_unblocked(Thread& thread);
  void run_until_done(Thread& thread);
  void run_destructors_of_host();
  void run_out(const std::function<bool()>& is_done, double patience_ends);
  bool accepts_calls() const;
  bool has_ended() const { return !perl_->main_thread().is_live(); }

  // turns.cpp
  void take_turn();
  void settle();
  EventLoop::Turn turn_after(void (*note)(Core&));

  FairLock lock_;
  std::shared_ptr<EventLoop> loop_;
  const double turn_seconds_, grace_seconds_;
  std::optional<Scheduler> scheduler_;
  std::unique_ptr<skein::Runtime> perl_;  // Null once it is closed.
  Machine* machine_ = nullptr;            // It outlasts `perl_` by the length of the teardown.
  std::optional<int> exit_status_;
  bool is_closing_ = false;

  // What has been asked of the loop.
  bool is_turn_posted_ = false;
  bool awaits_descriptor_ = false;
  double timer_due_ = never;
};

}  // namespace skein::api::detail
