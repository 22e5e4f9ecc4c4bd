// The end of a runtime: at once, or a turn at a time.
#include <csignal>

#include "runtime/embedding/core.hpp"

namespace skein::api::detail {
namespace {

constexpr double closing_turn_seconds = 0.001;
constexpr double last_chance_seconds = 0.1;  // For END blocks and destructors, after others have used up the grace.
constexpr int killed_status = 128 + SIGKILL;

}  // namespace

void Core::begin_closing() {
  if (!std::exchange(is_closing_, true)) patience_ends_ = scheduler_->now() + grace_seconds_;
}

// The threads go first, since the end of a program would leave one that is stuck in its cleaning up as it is, C++
// frames and all. Cleaning up that is stuck, or that outlasts our patience, is itself cancelled, a block at a time.
void Core::press_to_end() {
  Thread& main = perl_->main_thread();
  Chain<Thread, InTenant>& threads = perl_->live_threads();
  for (Thread& thread : threads)
    if (&thread != &main) thread.cancel();
  if (perl_->live_count() == 1 && !exit_status_ && !std::exchange(has_cancelled_main_, true))
    main.post_unwind({PendingUnwind::Reason::Cancel, {}});

  const double patience = patience_ends_ - scheduler_->now();
  if (patience > 0 && (scheduler_->ready_count() > 0 || scheduler_->awaits_events())) return;
  for (Thread& thread : threads)
    if (thread.awaited() != &the_host && (thread.awaited() || &thread == scheduler_->carried_over()))
      thread.cancel_at_once();
  if (patience <= 0) scheduler_->set_preemption({});  // So that a busy thread is carried over.
  if (patience < -std::max(grace_seconds_, last_chance_seconds)) perl_->kill(killed_status);
}

void Core::tear_down() {
  while (!tasks.empty()) tasks.front().give_up();
  if (loop_) {
    rota_->post_if_needed(*loop_);
    rota_->leave(*loop_);
    loop_->wait_until(std::nullopt, nullptr);
    loop_->wait_until_readable(std::nullopt, nullptr);
  }
  publish_figures();
  final_status_ = perl_->exit_status();
  loop_ = nullptr;
  perl_.reset();
  machine_ = nullptr;
  scheduler_.reset();
  if (on_closed_) std::exchange(on_closed_, nullptr)();
}

void Core::close() noexcept {
  if (closes_by_itself_) return;
  const Visit visit(*this);
  if (visit.is_nested()) std::terminate();
  if (is_open()) close_now();
}

void Core::close_now() {
  for (begin_closing(); !has_ended(); scheduler_->take_turn(closing_turn_seconds)) {
    press_to_end();
    if (scheduler_->ready_count() == 0) scheduler_->wait_for_events(std::max(patience_ends_ - scheduler_->now(), 0.0));
  }
  tear_down();
}

void Core::start_closing(std::function<void()> on_closed) {
  if (!host_loop_.lock()) throw Error("To close asynchronously needs a runtime that is on a loop, and open");
  if (closes_by_itself_.exchange(true)) throw Error("The runtime is being closed already");
  submit([self = shared_from_this(), on_closed = std::move(on_closed)] {
    self->begin_closing();
    self->on_closed_ = [self, on_closed] { on_closed(); };
  });
}

void Core::go_on_closing() {
  if (has_ended()) tear_down();
  else press_to_end();
}

// The flag reaches a call that is keeping the lock.
void Core::kill() {
  kill_request_ = killed_status;
  submit([this] {
    if (!is_open() || has_ended()) return;
    perl_->kill(killed_status);
    while (!loop_ && !scheduler_->running() && !has_ended()) scheduler_->take_turn(closing_turn_seconds);
  });
}

}  // namespace skein::api::detail
