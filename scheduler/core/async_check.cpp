// The async check: where a running thread lets in time, I/O, signals and cancellations, and may have to give way.
#include <algorithm>

#include "scheduler/core/allowance.hpp"
#include "scheduler/core/fatal_signals.hpp"
#include "scheduler/core/reactor.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/semantics/destructors.hpp"

namespace skein {
namespace {

constexpr double descriptor_poll_interval = 200e-6;  // It takes a system call.

}  // namespace

[[gnu::noinline]] void Scheduler::poll() {
  if (!turn_.is_over) slices_since_poll_ = 0;
  do_chores();
  if (!reactor_ && timers_.earliest() == never && turn_.ends == never) return;
  const double time = now();
  if (time >= turn_.ends) end_turn();
  expire_timers(time);
  if (!reactor_ || (time < next_descriptor_poll_ && !reactor_->has_signals())) return;
  next_descriptor_poll_ = time + descriptor_poll_interval;
  poll_reactor(0);
}

// It has a count to itself, as a safepoint has.
void Scheduler::poll_within_op() {
  const bool counts_ops = machine().run_loop && running_;
  machine().ops_run += counts_ops;
  poll();
  if (replay_ && counts_ops && replay_->deliver_due(ops_in_slice())) set_op_alarm();
  machine().ops_run += counts_ops;
}

void Scheduler::poll_reactor(double seconds) {
  if (replay_ && active_journal) return;
  is_polling_ = is_in_reactor_ = true;
  if (seconds > 0) {
    const fatal_signals::Idle idle;
    reactor_->wait(seconds);
  } else {
    reactor_->poll();
  }
  is_polling_ = is_in_reactor_ = false;
}

void Scheduler::note_arrival(const Arrival& arrival) {
  for (Observer* observer : observers_) observer->arriving(arrival, running_, running_ ? ops_in_slice() : 0);
}

// It is called when the ticks have run out and, if ops are being counted, when their alarm has gone off. A
// cancellation is delivered only at the first, where no value is on its way from a call to a variable.
bool Scheduler::async_check() {
  Machine& vm = machine();
  const bool is_early = vm.budget < -Machine::early_check / 2;
  while (vm.budget < -Machine::early_check / 2) vm.budget += Machine::early_check;
  bool can_deliver = vm.budget <= 0;
  if (can_deliver) {
    vm.budget = ticks_between_checks();
    spend_virtual_time(vm.budget);
    poll();
    if (vm.rivals == Heap::Rivals::Threads) free_some_leftovers();
    Tenant::current().report_orphaned_errors();
  }
  if (!running_) return false;  // A policy that is written in Perl is choosing.
  if (replay_ && replay_->deliver_due(ops_in_slice())) {
    can_deliver = true;
    set_op_alarm();
  }
  if (allowance_ && allowance_->check()) can_deliver = true;
  if (let_in_ && !running_->is_interrupted() && should_let_one_in()) return true;
  let_in_ = nullptr;
  if (can_deliver) running_->attend_to_interruptions();
  if (is_early && running_->tenant.monitors_.stops_at_entrance(*running_) && !replay_) return is_preempted_ = true;
  if (can_deliver && is_holding_up_signal()) {
    signal_waiting_since_ = never;
    return is_preempted_ = true;
  }
  if (is_measuring_ && (is_preempted_ = should_preempt())) return true;
  running_->is_at_entrance_ = false;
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

// The policy may be written in Perl, so it is asked only at the check.
void Scheduler::note_rival(Thread& ready) {
  if (!running_ || &ready == running_ || preemption_.unit == Preemption::Unit::None || replay_) return;
  rivals_.push_back(&ready);
  if (rivals_.size() > 1 || is_polling_) return;
  Machine& vm = running_->tenant.machine();
  vm.budget -= Machine::early_check;
  vm.diversion = Machine::diverted;
}

bool Scheduler::should_preempt() {
  if (replay_) return replay_->is_preemption_due(ops_in_slice());
  if (preemption_.unit == Preemption::Unit::None) return false;
  while (!rivals_.empty()) {
    Thread& woken = *rivals_.back();
    rivals_.pop_back();
    is_overdue_ = is_overdue_ || run_queue_.policy().preempts(woken, *running_);
  }
  const bool counts_ops = preemption_.unit == Preemption::Unit::Ops;
  if (!is_overdue_ && (counts_ops ? static_cast<double>(ops_in_slice()) : now() - slice_start_) < quantum_)
    return false;
  if (run_queue_.empty() && !run_queue_.policy().ends_lone_slice(ops_in_slice())) return false;
  is_overdue_ = true;
  return may_be_preempted();
}

bool Scheduler::may_be_preempted() {
  return running_->atomic_depth == 0 && !running_->tenant.is_in_unpreemptible_code();
}

// Where ops are counted, they are checked one by one from now on.
void Scheduler::reconsider_preemption() {
  if (!is_overdue_ || machine().run_loop) return;
  machine().budget = std::min(machine().budget, 1);
}

// An older recording has no such switches.
bool Scheduler::has_had_its_turn() {
  constexpr double longest_turn = 0.001, seconds_per_op = 20e-9;
  if (run_queue_.empty() || !running_ || running_->atomic_depth > 0 || !running_->may_block ||
      (replay_ && !active_journal))
    return false;
  const double time = machine().run_loop ? static_cast<double>(machine().ops_run) * seconds_per_op : now();
  reading_since_ = std::min(reading_since_, time);
  return time - reading_since_ > longest_turn;
}

}  // namespace skein
