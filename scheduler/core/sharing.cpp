// Many programs in one process, each of which takes the process for its own: its time, and what
// Tenant::move_in puts in place.
//
// Tenants share no values, so a thread can give way to other tenants anywhere. It then *holds* its own tenant, whose
// other threads are passed over until it has run again.
#include <algorithm>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {
namespace {

constexpr double seconds_between_handovers = 0.002;

}  // namespace

void Scheduler::admit(Tenant& tenant) {
  tenants_.push_back(&tenant);
  ++admitted_;
  if (is_shared()) signals_.update_all();
}

void Scheduler::dismiss(Tenant& tenant) {
  if (&tenant == resident_) change_resident(nullptr);
  if (std::erase(tenants_, &tenant) && is_shared() && !tenants_.empty()) signals_.update_all();
}

[[gnu::noinline]] void Scheduler::change_resident(Tenant* tenant) {
  if (resident_) resident_->move_out();
  resident_ = tenant;
  if (!resident_) return;
  resident_->move_in();
  if (preemption_.unit != Preemption::Unit::None || is_guest() || is_shared() || shares_time_ || active_journal)
    resident_->machine().rivals = Heap::Rivals::Threads;
}

// A schedule that is being recorded or replayed must not depend on the clock.
bool Scheduler::should_give_way_to_tenants() {
  if (!shares_time_ || !running_ || (is_measuring_ && machine().run_loop)) return false;
  const double time = now();
  if (time < next_handover_) return false;
  next_handover_ = time + seconds_between_handovers;
  poll();
  if (run_queue_.empty()) return false;
  running_->tenant.holder_ = running_;
  return true;
}

// A holder is ready, so there is always a thread to be found.
[[gnu::noinline]] Thread& Scheduler::pick_past_held_tenants(Thread& first) {
  std::vector<Thread*> passed_over;
  Thread* thread = &first;
  for (; thread->tenant.holder_ && thread->tenant.holder_ != thread; thread = run_queue_.take_next())
    passed_over.push_back(thread);
  for (Thread* ready : passed_over) run_queue_.add(*ready);
  thread->tenant.holder_ = nullptr;
  next_handover_ = now() + seconds_between_handovers;
  return *thread;
}

}  // namespace skein
