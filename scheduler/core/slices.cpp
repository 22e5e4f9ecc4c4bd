// What happens within and round a slice beyond running it: the async check, preemption, and measuring.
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
  is_measuring_ = preemption_.unit != Preemption::Unit::None || !observers_.empty() || policy_->hears_of_slices() ||
                  has_virtual_time() || was_measuring;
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
    slice_start_ = incumbent_since_;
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
  policy_->ran(slice);
  if (slice.end >= turn_.ends) end_turn();
}

void Scheduler::spend_virtual_time(Budget ticks) {
  if (virtual_now_) *virtual_now_ += ticks * virtual_seconds_per_tick;
}

// It is called when the ticks have run out and, if ops are being counted, when their alarm has gone off. A
// cancellation strikes only at the first, where no value is on its way from a call to a variable.
bool Scheduler::async_check() {
  Machine& vm = machine();
  bool can_strike = vm.budget <= 0;
  if (can_strike) {
    vm.budget = Tenant::ticks_between_checks;
    spend_virtual_time(vm.budget);
    poll();
    Tenant::current().report_orphaned_errors();
  }
  if (!running_) return false;  // A policy that is written in Perl is choosing.
  if (replay_ && replay_->expire_due(ops_in_slice())) {
    can_strike = true;
    set_op_alarm();
  }
  if (can_strike) running_->attend_to_interruptions();
  if (can_strike && is_holding_up_signal()) {
    signal_waiting_since_ = never;
    return is_preempted_ = true;
  }
  if (is_measuring_ && (is_preempted_ = should_preempt())) return true;
  return should_stop_for_host() || (can_strike && should_give_way_to_tenants() && (is_preempted_ = true));
}

// A handler runs in the thread that set it, so even a cooperative thread gives way once it has kept one waiting for
// long. Library code is given much longer to come back to the program's own.
bool Scheduler::is_holding_up_signal() {
  constexpr double patience = 0.01, patience_with_library = 1;  // In seconds.
  const auto has_signal = [](const Thread* thread) {
    return thread && thread->state() == Thread::State::Ready && thread->is_interrupted() && thread->details_->signals;
  };
  const auto is_kept_waiting = [&](const Tenant* tenant) {
    return has_signal(tenant->main_) || has_signal(tenant->signalled_.get());
  };
  const bool is_waiting =
      !replay_ && (shares_time_ ? is_kept_waiting(&running_->tenant) : std::ranges::any_of(tenants_, is_kept_waiting));
  signal_waiting_since_ = is_waiting ? std::min(signal_waiting_since_, now()) : never;
  if (!is_waiting || running_->atomic_depth > 0) return false;
  const double waited = now() - signal_waiting_since_;
  return waited > patience && (waited > patience_with_library || !running_->tenant.is_in_library());
}

bool Scheduler::should_preempt() {
  if (replay_) return replay_->is_preemption_due(ops_in_slice());
  if (preemption_.unit == Preemption::Unit::None || ready_count_ == 0) return false;
  const bool counts_ops = preemption_.unit == Preemption::Unit::Ops;
  if ((counts_ops ? static_cast<double>(ops_in_slice()) : now() - slice_start_) < preemption_.quantum) return false;
  if (running_->atomic_depth == 0 && (preemption_.includes_library || !running_->tenant.is_in_library())) return true;
  // Ops are checked one by one from now on. Time is checked too rarely to catch a thread that is seldom outside.
  if (!counts_ops && running_->atomic_depth == 0) running_->tenant.watch_for_leaving_library();
  is_overdue_ = !counts_ops;
  return false;
}

void Scheduler::reconsider_preemption() {
  if (is_overdue_) machine().budget = std::min(machine().budget, 1);
}

}  // namespace skein
