// Measuring slices, for preemption, observers, policies and the virtual clock. A scheduler with none of them skips it.
#include <algorithm>

#include "scheduler/core/allowance.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {
namespace {

// A virtual clock creeps on with the work that is done, so that a busy loop still times out.
constexpr double virtual_seconds_per_tick = 10e-9;
constexpr double usual_quantum = 100e-6;

}  // namespace

void Scheduler::set_preemption(Preemption preemption) {
  preemption_ = preemption;
  update_measuring();
}

void Scheduler::measure_slices() {
  always_measures_ = true;
  if (!std::exchange(is_measuring_, true) && running_) begin_measuring();
}

double Scheduler::cpu_time_of(const Thread& thread) {
  measure_slices();
  return thread.cpu_time + (&thread == running_ ? now() - slice_began_ : 0);
}

void Scheduler::add_observer(std::unique_ptr<Observer> observer) {
  observers_.push_back(own_observers_.emplace_back(std::move(observer)).get());
  next_chores_ = 0;
  update_measuring();
}

void Scheduler::update_measuring() {
  if (preemption_.unit != Preemption::Unit::None || !own_observers_.empty() || run_queue_.policy().hears_of_slices() ||
      has_virtual_time())
    measure_slices();
}

std::uint64_t Scheduler::ops_in_slice() const { return running_->tenant.machine().ops_run - ops_before_slice_; }

void Scheduler::set_op_alarm() {
  std::uint64_t length = endless_slice;
  if (replay_) length = replay_->next_event();
  else if (preemption_.unit == Preemption::Unit::Ops) length = static_cast<std::uint64_t>(std::min(quantum_, 1e18));
  machine().op_alarm = std::min(ops_before_slice_ + length, machine().host.quotas.last_op());
}

void Scheduler::begin_measuring() {
  is_preempted_ = is_overdue_ = false;
  rivals_.clear();
  if (preemption_.unit != Preemption::Unit::None)
    quantum_ = std::max(run_queue_.policy().slice(*running_, preemption_.quantum),
                        running_->details_ ? running_->details_->least_quantum : 0);
  if (guards_modules()) running_->tenant.monitors_.begin_slice(*running_);
  slice_start_ = slice_began_ = now();
  if (std::exchange(is_resuming_, false)) {
    slice_start_ = carried_over_since_;
    is_overdue_ = true;
  }
  ops_before_slice_ = machine().ops_run;
  set_op_alarm();
  allowance_ = running_->details_ ? static_cast<Allowance*>(running_->details_->allowance.get()) : nullptr;
  if (allowance_) allowance_->begin_slice(counting_loop_);
}

void Scheduler::end_measuring(Thread& thread) {
  Machine& vm = thread.tenant.machine();
  spend_virtual_time(1);
  if (allowance_) std::exchange(allowance_, nullptr)->end_slice();
  if (!thread.is_live() && thread.details_) thread.details_->allowance = nullptr;
  vm.op_alarm = vm.host.quotas.last_op();
  if (is_preempted_) thread.ticks_left_ = std::max(vm.budget, 1);
  const Slice::End why = !thread.is_live()                          ? Slice::End::Finished
                         : thread.state() != Thread::State::Running ? Slice::End::Blocked
                         : is_preempted_                            ? Slice::End::Preempted
                                                                    : Slice::End::Yielded;
  if (guards_modules()) update_monitors(thread);
  Slice slice{thread, why, slice_start_, now(), vm.ops_run - ops_before_slice_, vm.run_loop != nullptr};
  thread.cpu_time += slice.end - slice_began_;
  slice.quanta = preemption_.unit == Preemption::Unit::Ops
                     ? static_cast<double>(slice.ops) / preemption_.quantum
                     : (slice.end - slice.start) / (preemption_.quantum > 0 ? preemption_.quantum : usual_quantum);
  for (Observer* observer : observers_) observer->ran(slice);
  run_queue_.policy().ran(slice);
  if (Thread* lender = std::exchange(lender_, nullptr)) {
    run_queue_.remove(*lender);
    run_queue_.policy().ran(
        {*lender, Slice::End::Preempted, slice.start, slice.end, slice.ops, slice.counts_ops, slice.quanta, true});
    run_queue_.add(*lender);
  }
  if (slice.end >= turn_.ends) end_turn();
}

void Scheduler::update_monitors(Thread& stopped) {
  constexpr std::size_t shallow = 1000;
  constexpr double seconds_per_frame = 50e-9;
  const Machine::Activation active(stopped.tenant.machine());
  Monitors& monitors = stopped.tenant.monitors_;
  if (stopped.details_) stopped.details_->least_quantum = 0;
  if (!is_preempted_ || stopped.state() != Thread::State::Running) return monitors.release(stopped);
  if (const std::size_t depth = monitors.after_preemption(stopped); depth > shallow)
    stopped.details().least_quantum =
        static_cast<double>(depth) * (preemption_.unit == Preemption::Unit::Ops ? 1 : seconds_per_frame);
}

// A recording already has the holder's slice in this place.
[[gnu::noinline]] Thread& Scheduler::lend_turn(Thread& picked) {
  if (replay_) return picked;
  const Machine::Activation active(picked.tenant.machine());
  Thread& runner = picked.tenant.monitors_.runner_for(picked);
  if (&runner == &picked) return picked;
  run_queue_.add(picked);
  dequeue(runner);
  lender_ = &picked;
  return runner;
}

void Scheduler::run_aside(const std::function<void()>& job) {
  Machine& vm = machine();
  const InputJournal::Pause pause;
  Thread* const interrupted = std::exchange(running_, nullptr);
  const auto counts = std::tuple(vm.ops_run, vm.op_alarm, vm.budget, vm.diversion, vm.is_retrying);
  vm.op_alarm = vm.host.quotas.last_op();
  vm.budget = ticks_between_checks();
  job();
  std::tie(vm.ops_run, vm.op_alarm, vm.budget, vm.diversion, vm.is_retrying) = counts;
  running_ = interrupted;
}

void Scheduler::spend_virtual_time(Budget ticks) {
  if (virtual_now_) *virtual_now_ += ticks * virtual_seconds_per_tick;
}

}  // namespace skein
