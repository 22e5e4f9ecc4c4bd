// Running inside a host's loop, a turn at a time.
//
// A turn ends on time even if its thread may not be preempted. That thread is then *carried over*: the host's own
// handlers run, but the next turn begins with it, so that other threads see no switch.
#include "scheduler/core/reactor.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {

void Scheduler::run_turn(Turn turn) {
  turn_ = turn;
  slices_since_poll_ = slices_between_polls;
  Heap* const outer = running_heap;
  fibers_.run();
  running_heap = outer;
}

void Scheduler::take_turn(double seconds) {
  next_descriptor_poll_ = 0;
  run_turn({.ends = now() + seconds});
}

void Scheduler::run_slice(Thread& ready, double seconds) {
  run_turn({.ends = seconds == never ? never : now() + seconds, .only = &ready, .is_one_slice = true, .is_over = true});
}

void Scheduler::end_turn() {
  turn_.is_over = true;
  slices_since_poll_ = slices_between_polls;
}

Thread* Scheduler::take_out_of_turn(Thread& ready) {
  is_resuming_ = &ready == carried_over_;
  dequeue(ready);
  return &ready;
}

bool Scheduler::should_stop_for_host() {
  if (!turn_.is_over || turn_.ends == never || (turn_.is_one_slice && now() < turn_.ends)) return false;
  carried_over_ = running_;
  carried_over_since_ = slice_start_;
  return true;
}

bool Scheduler::awaits_events() const { return timers_.earliest() != never || (reactor_ && reactor_->has_waiters()); }

void Scheduler::wait_for_events(double most_seconds) { idle_for(std::min(timers_.earliest() - now(), most_seconds)); }

}  // namespace skein
