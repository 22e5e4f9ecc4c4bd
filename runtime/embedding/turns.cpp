// Entering a runtime, and keeping the host's loop told of when it next needs a turn.
#include "runtime/embedding/core.hpp"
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

Core::Visit::~Visit() {
  if (!is_nested_ && core_.is_open()) core_.settle();
  running_heap = outer_;
  if (!is_nested_) core_.lock_.unlock();
}

EventLoop::Turn Core::turn_after(void (*note)(Core&)) {
  return [weak = weak_from_this(), note] {
    const std::shared_ptr<Core> core = weak.lock();
    if (!core) return;
    const Visit visit(*core);
    note(*core);
    if (!visit.is_nested()) core->take_turn();  // Unless a host function is running the loop.
  };
}

void Core::take_turn() {
  if (is_open() && !has_ended()) scheduler_->take_turn(turn_seconds_);
}

// A busy runtime looks at its timers and descriptors itself, and an idle one leaves the loop with no work.
void Core::settle() {
  run_destructors_of_host();
  const bool is_live = !has_ended();
  while (!is_live && !tasks.empty()) tasks.front().give_up();
  if (!loop_) return;
  if (is_live && scheduler_->ready_count() > 0) {
    if (!std::exchange(is_turn_posted_, true))
      loop_->post(turn_after([](Core& core) { core.is_turn_posted_ = false; }));
    return;
  }

  const double due = is_live ? scheduler_->timers().earliest() : never;
  if (std::exchange(timer_due_, due) != due) {
    const std::chrono::duration<double> left(std::min(due - scheduler_->now(), longest_wait));
    const auto time = EventLoop::Clock::now() + std::chrono::ceil<EventLoop::Clock::duration>(left);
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
