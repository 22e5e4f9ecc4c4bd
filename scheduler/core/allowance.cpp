#include "scheduler/core/allowance.hpp"

#include <ctime>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/exec/enclosure.hpp"

namespace skein {

double processor_time() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

Allowance::Allowance(Tenant& tenant, double seconds, std::uint64_t ops, double grace_seconds)
    : tenant_(tenant),
      seconds_left_(seconds > 0 ? seconds : never),
      ops_left_(ops > 0 ? ops : Quotas::unlimited),
      grace_seconds_(grace_seconds) {
  tenant.scheduler.measure_slices();
  heap().rivals = Heap::Rivals::Threads;
}

void Allowance::cover(Thread& thread) {
  thread.details().allowance = *this;
  if (spent_ != Resource::None) thread.cancel();
}

template <class Action>
void Allowance::for_each_thread(const Action& action) {
  for (Thread& thread : tenant_.live_threads())
    if (thread.details_if_any() && thread.details_if_any()->allowance.get() == this) action(thread);
}

void Allowance::count_ops() {
  Machine& vm = tenant_.machine();
  if (!vm.run_loop) vm.run_loop = counting_loop_;
  vm.op_alarm = std::min(vm.op_alarm, is_cut_off_ ? 0 : ops_before_ + ops_left_);
}

void Allowance::begin_slice(RunLoop& counting_loop) {
  counting_loop_ = &counting_loop;
  ops_before_ = tenant_.machine().ops_run;
  if (is_cut_off_ || (ops_left_ != Quotas::unlimited && spent_ == Resource::None)) count_ops();
  if (seconds_left_ == never) return;
  processor_time_read_ = processor_time();
  earliest_end_ = tenant_.scheduler.now() + seconds_left_;
}

void Allowance::settle_time() {
  const double reading = processor_time();
  seconds_left_ -= reading - std::exchange(processor_time_read_, reading);
  earliest_end_ = tenant_.scheduler.now() + seconds_left_;
}

void Allowance::end_slice() {
  Machine& vm = tenant_.machine();
  if (seconds_left_ != never) settle_time();
  if (ops_left_ != Quotas::unlimited) ops_left_ -= std::min(ops_left_, vm.ops_run - ops_before_);
  if (vm.run_loop == std::exchange(counting_loop_, nullptr) && !tenant_.quotas.is_halted()) vm.run_loop = nullptr;
  if (seconds_left_ <= 0 && spent_ == Resource::None)
    spend(Resource::Time);  // Its slices may be too short for a check.
}

bool Allowance::check() {
  if (is_cut_off_) {
    count_ops();
    begin_unwind({PendingUnwind::Reason::Cancel, {}});
  }
  if (spent_ != Resource::None) return false;
  if (seconds_left_ != never && tenant_.scheduler.now() >= earliest_end_) settle_time();
  if (seconds_left_ <= 0) spend(Resource::Time);
  else if (tenant_.machine().ops_run - ops_before_ >= ops_left_) spend(Resource::Ops);
  return spent_ != Resource::None;
}

void Allowance::spend(Resource resource) {
  spent_ = resource;
  if (on_spent) on_spent();
  for_each_thread([](Thread& thread) { thread.cancel(); });
  tenant_.scheduler.timers().start(*this, tenant_.scheduler.now() + grace_seconds_);
}

void Allowance::expire() {
  const Machine::Activation active(tenant_.machine());
  is_cut_off_ = true;
  for_each_thread([](Thread& thread) { thread.cancel_at_once(); });
  if (counting_loop_) count_ops();
}

}  // namespace skein
