// Measuring slices, for preemption, observers, policies and the virtual clock. A scheduler with none of them skips it.
#include <algorithm>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {
namespace {

// A virtual clock creeps on with the work that is done, so that a busy loop still times out.
constexpr double virtual_seconds_per_tick = 10e-9;

}  // namespace

void Scheduler::set_preemption(Preemption preemption) {
  preemption_ = preemption;
  update_measuring();
}

void Scheduler::add_observer(std::unique_ptr<Observer> observer) {
  observers_.push_back(std::move(observer));
  update_measuring();
}

void Scheduler::update_measuring() {
  const bool was_measuring = is_measuring_;
  is_measuring_ = preemption_.unit != Preemption::Unit::None || !observers_.empty() ||
                  run_queue_.policy().hears_of_slices() || has_virtual_time() || was_measuring;
  if (running_ && is_measuring_ && !was_measuring) begin_measuring();
}

std::uint64_t Scheduler::ops_in_slice() const { return running_->tenant.machine().ops_run - ops_before_slice_; }

void Scheduler::set_op_alarm() {
  std::uint64_t length = endless_slice;
  if (replay_) length = replay_->next_event();
  else if (preemption_.unit == Preemption::Unit::Ops) length = static_cast<std::uint64_t>(preemption_.quantum);
  machine().op_alarm = std::min(ops_before_slice_ + length, machine().host.quotas.last_op());
}

void Scheduler::begin_measuring() {
  is_preempted_ = is_overdue_ = false;
  slice_start_ = now();
  if (std::exchange(is_resuming_, false)) {
    slice_start_ = carried_over_since_;
    is_overdue_ = true;
  }
  ops_before_slice_ = machine().ops_run;
  set_op_alarm();
}

void Scheduler::end_measuring(Thread& thread) {
  Machine& vm = thread.tenant.machine();
  spend_virtual_time(1);
  vm.op_alarm = vm.host.quotas.last_op();
  if (is_preempted_) thread.ticks_left_ = std::max(vm.budget, 1);
  const Slice::End why = !thread.is_live()                          ? Slice::End::Finished
                         : thread.state() != Thread::State::Running ? Slice::End::Blocked
                         : is_preempted_                            ? Slice::End::Preempted
                                                                    : Slice::End::Yielded;
  const Slice slice{thread, why, slice_start_, now(), vm.ops_run - ops_before_slice_, vm.run_loop != nullptr};
  for (const std::unique_ptr<Observer>& observer : observers_) observer->ran(slice);
  run_queue_.policy().ran(slice);
  if (slice.end >= turn_.ends) end_turn();
}

void Scheduler::spend_virtual_time(Budget ticks) {
  if (virtual_now_) *virtual_now_ += ticks * virtual_seconds_per_tick;
}

}  // namespace skein
