// The async check: where a running thread lets in time, I/O, signals and cancellations, and may have to give way.
#include <algorithm>

#include "scheduler/core/reactor.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {
namespace {

constexpr double descriptor_poll_interval = 200e-6;  // It takes a system call.

}  // namespace

[[gnu::noinline]] void Scheduler::poll() {
  if (!turn_.is_over) slices_since_poll_ = 0;
  if (!reactor_ && timers_.earliest() == never && turn_.ends == never) return;
  const double time = now();
  if (time >= turn_.ends) end_turn();
  expire_timers(time);
  if (!reactor_ || (time < next_descriptor_poll_ && !reactor_->has_signals())) return;
  next_descriptor_poll_ = time + descriptor_poll_interval;
  is_polling_ = true;
  reactor_->poll();
  is_polling_ = false;
}

// It is called when the ticks have run out and, if ops are being counted, when their alarm has gone off. A
// cancellation is delivered only at the first, where no value is on its way from a call to a variable.
bool Scheduler::async_check() {
  Machine& vm = machine();
  bool can_deliver = vm.budget <= 0;
  if (can_deliver) {
    vm.budget = Tenant::ticks_between_checks;
    spend_virtual_time(vm.budget);
    poll();
    Tenant::current().report_orphaned_errors();
  }
  if (!running_) return false;  // A policy that is written in Perl is choosing.
  if (replay_ && replay_->expire_due(ops_in_slice())) {
    can_deliver = true;
    set_op_alarm();
  }
  if (can_deliver) running_->attend_to_interruptions();
  if (can_deliver && is_holding_up_signal()) {
    signal_waiting_since_ = never;
    return is_preempted_ = true;
  }
  if (is_measuring_ && (is_preempted_ = should_preempt())) return true;
  return should_stop_for_host() || (can_deliver && should_give_way_to_tenants() && (is_preempted_ = true));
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
  if (preemption_.unit == Preemption::Unit::None || run_queue_.empty()) return false;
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
