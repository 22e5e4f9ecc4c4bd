// What stands behind a public Runtime and all its handles: a scheduler, one Perl instance on it, and a lock.
//
// This folder implements runtime/include/skein. Its code is in skein::api, where Value and List are the public classes
// and skein::Value and skein::List the VM's. Perl never runs on the host's stack: whatever the host asks for becomes a
// Task in a green thread, unless it is Perl that has called the host.
#pragma once

#include <unordered_map>

#include "runtime/core/runtime.hpp"
#include "runtime/embedding/lock.hpp"
#include "runtime/embedding/rota.hpp"
#include "runtime/embedding/task.hpp"
#include "scheduler/core/scheduler.hpp"

namespace skein::api::detail {

inline constexpr Awaited the_host{"host", "the host", Awaited::Source::World};

inline double in_seconds(std::chrono::nanoseconds time) { return std::chrono::duration<double>(time).count(); }
inline std::chrono::nanoseconds in_nanoseconds(double seconds) {
  return std::chrono::ceil<std::chrono::nanoseconds>(std::chrono::duration<double>(seconds));
}

class Core : public std::enable_shared_from_this<Core> {
 public:
  // Holds the lock and makes the machine the running one, unless this OS thread is inside the runtime already.
  // On the way out, it asks the loop for whatever the threads now need.
  class Visit {
   public:
    explicit Visit(Core& core);
    Visit(Core& core, std::adopt_lock_t held);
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
  static Core& current();
  // Does that with the lock, now if it is free, and otherwise when its holder has finished. It never waits.
  void submit(FairLock::Errand errand);
  bool take_turn_if_free();  // For the rota.

  // closing.cpp
  void close() noexcept;
  void start_closing(std::function<void()> on_closed);
  void kill();

  // Both run a step at once, and throw Error if it dies. A call leaves a carried-over thread to reach a point where it
  // may be interrupted; the other is for a mere look at a value.
  List call(Request request);
  void perform(const std::function<void()>& action);
  Canceller start(Request request, Completion completion);
  void release(skein::Value& value) noexcept;  // Leaves it alone if the heap has gone.
  void send_signal(int signal);

  bool is_open() const { return static_cast<bool>(perl_); }
  std::optional<int> exit_status();
  std::size_t memory_in_use();
  Stats stats() const;
  std::shared_ptr<EventLoop> loop() const { return host_loop_.lock(); }
  skein::Runtime& perl() const { return *perl_; }
  void note_exit(int status) { exit_status_ = exit_status_.value_or(status); }
  Error reason_for_stopping() const;  // Why a call was unwound, or cannot start.

  Chain<Task> tasks;  // Those that have not completed.
  std::unordered_map<std::type_index, std::string> class_names;
  std::vector<std::unique_ptr<skein::RunLoop>> run_loops;  // The last is in use, and a thread may be inside any.

 private:
  struct Budget {
    std::chrono::nanoseconds time{};
    std::uint64_t ops = 0;
  };
  enum class Precedence : std::uint8_t { AfterCarriedOver, Immediate };

  Ref<Thread> spawn(Task& task, const Budget& budget);
  List run(Task::Step step, Context context, const Budget& budget, Precedence precedence);
  List run_nested(const Task::Step& step);
  void run_unblocked(Thread& thread);
  void run_until_done(Thread& thread);
  void run_destructors_of_host();
  bool accepts_calls() const;
  bool has_ended() const { return !perl_->main_thread().is_live(); }

  // closing.cpp
  void begin_closing();
  void press_to_end();
  void go_on_closing();
  void close_now();
  void tear_down();

  // turns.cpp
  void settle() noexcept;
  void ask_for_turn();
  void note_turn(double seconds);
  void publish_figures();
  EventLoop::Turn turn_after(void (*note)(Core&));

  FairLock lock_;
  std::shared_ptr<EventLoop> loop_;
  const std::weak_ptr<EventLoop> host_loop_;  // The same, for those without the lock.
  std::shared_ptr<Rota> rota_;
  const double turn_seconds_, grace_seconds_, weight_;
  std::optional<Scheduler> scheduler_;
  std::unique_ptr<skein::Runtime> perl_;  // Null once it is closed.
  Machine* machine_ = nullptr;            // It outlasts `perl_` by the length of the teardown.
  std::optional<int> exit_status_;
  int final_status_ = 0;  // Once it is closed.

  bool is_closing_ = false;
  bool has_cancelled_main_ = false;
  double patience_ends_ = never;
  std::function<void()> on_closed_;  // While it is being closed in turns. It keeps this alive.
  std::atomic<bool> closes_by_itself_ = false;
  std::atomic<int> kill_request_ = 0;

  double used_ = 0;  // See Rota.
  Stats figures_;
  mutable std::mutex published_mutex_;
  Stats published_;

  // What has been asked of the loop.
  bool is_queued_ = false;  // In the rota.
  bool has_news_ = false;   // A timer or a descriptor has called for a turn.
  bool awaits_descriptor_ = false;
  double timer_due_ = never;
};

}  // namespace skein::api::detail
