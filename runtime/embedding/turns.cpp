// Entering a runtime, and keeping the host's loop told of when it next needs a turn.
#include "runtime/embedding/core.hpp"
#include "runtime/embedding/crossing.hpp"
#include "scheduler/core/allowance.hpp"
#include "scheduler/core/reactor.hpp"

namespace skein::api::detail {
namespace {

constexpr double longest_wait = 86'400;

}  // namespace

Core::Visit::Visit(Core& core) : core_(core), is_nested_(core.lock_.is_held_here()) {
  if (!is_nested_) core.lock_.lock();
  // Not in the middle of freeing a value, and not on the stack of another runtime that this one has called.
  else
    may_run_perl_ = running_heap == core.machine_ && core.is_open() && heap().destroy_depth == 0 &&
                    &thread_state() == core.scheduler_->running();
  outer_ = std::exchange(running_heap, core.machine_);
}

Core::Visit::Visit(Core& core, std::adopt_lock_t /*held*/)
    : core_(core), is_nested_(false), outer_(std::exchange(running_heap, core.machine_)) {}

Core::Visit::~Visit() {
  while (!is_nested_) {
    if (core_.is_open()) core_.settle();
    const std::vector<FairLock::Errand> errands = core_.lock_.unlock_unless_errands();
    if (errands.empty()) break;
    for (const FairLock::Errand& errand : errands) errand();
  }
  running_heap = outer_;
}

void Core::submit(FairLock::Errand errand) {
  if (lock_.is_held_here()) {
    const Visit visit(*this);
    errand();
  } else if (lock_.try_lock_or_leave(errand)) {
    const Visit visit(*this, std::adopt_lock);
    errand();
  }
}

EventLoop::Turn Core::turn_after(void (*note)(Core&)) {
  return [weak = weak_from_this(), note] {
    if (const std::shared_ptr<Core> core = weak.lock())
      core->submit([&self = *core, note] {
        note(self);
        self.has_news_ = true;
      });
  };
}

// It is not free if a host function is running the loop, or another OS thread is in a synchronous call.
bool Core::take_turn_if_free() {
  FairLock::Errand queue_again = [this] { is_queued_ = false; };
  if (!lock_.try_lock_or_leave(queue_again)) return false;
  const Visit visit(*this, std::adopt_lock);
  is_queued_ = false;
  if (!is_open()) return false;
  if (rota_->owes_host_a_round.exchange(false)) return rota_->post_if_needed(*loop_), true;
  has_news_ = false;
  rota_->post_if_needed(*loop_);
  const double start = processor_time();
  if (!has_ended()) scheduler_->take_turn(turn_seconds_);
  const double seconds = processor_time() - start;
  if (seconds >= turn_seconds_ / 2) rota_->owes_host_a_round = true;
  note_turn(seconds);
  return true;
}

void Core::note_turn(double seconds) {
  used_ += seconds / weight_;
  const std::chrono::nanoseconds time = in_nanoseconds(seconds);
  figures_.cpu_time += time;
  figures_.longest_turn = std::max(figures_.longest_turn, time);
}

void Core::publish_figures() {
  figures_.memory = machine_->bytes_in_use();
  figures_.peak_memory = std::max(figures_.memory, machine_->most_bytes_used());
  figures_.threads = perl_->live_count() - !has_ended();
  const std::lock_guard guard(published_mutex_);
  published_ = figures_;
}

Stats Core::stats() const {
  const std::lock_guard guard(published_mutex_);
  return published_;
}

// If the loop cannot be asked, as when there are no descriptors left, nothing would wake the threads that wait.
void Core::settle() noexcept {
  const std::exception_ptr error = exception_from([&] {
    run_destructors_of_host();
    while (has_ended() && !tasks.empty()) tasks.front().give_up();
    publish_figures();
    if (on_closed_) go_on_closing();
    if (loop_) ask_for_turn();
  });
  if (!error || !is_open()) return;
  while (!tasks.empty()) tasks.front().fail_with(error);
  awaits_descriptor_ = false;
  timer_due_ = -never;
}

// A busy runtime looks at its timers and descriptors itself, and an idle one leaves the loop with no work.
void Core::ask_for_turn() {
  const bool is_live = !has_ended();
  if (is_live && (has_news_ || scheduler_->ready_count() > 0)) {
    if (!std::exchange(is_queued_, true)) rota_->enqueue(weak_from_this(), used_, *loop_);
    else rota_->post_if_needed(*loop_);
    return;
  }

  const double due = is_live ? std::min(scheduler_->timers().earliest(), patience_ends_) : never;
  if (std::exchange(timer_due_, due) != due) {
    const auto time = EventLoop::Clock::now() + in_nanoseconds(std::min(due - scheduler_->now(), longest_wait));
    loop_->wait_until(due == never ? std::nullopt : std::optional(time),
                      turn_after([](Core& core) { core.timer_due_ = -never; }));
  }

  const Reactor* reactor = scheduler_->reactor_if_any();
  const bool must_await = is_live && reactor && reactor->has_waiters();
  if (std::exchange(awaits_descriptor_, must_await) != must_await)
    loop_->wait_until_readable(must_await ? std::optional(reactor->descriptor()) : std::nullopt,
                               turn_after([](Core& core) { core.awaits_descriptor_ = false; }));
}

}  // namespace skein::api::detail
