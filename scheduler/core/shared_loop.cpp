#include "scheduler/core/shared_loop.hpp"

#include <algorithm>

#include "vm/object/errors.hpp"
#include "vm/object/stash.hpp"

namespace skein {

// A loop may poll a second time in one turn, with the time limit that it had worked out before.
void SharedLoop::rouse() {
  constexpr int polls_in_a_turn = 2;
  if (pollers_.empty() && !is_driven_by_another()) return;
  polls_to_cut_short_ = polls_in_a_turn - !pollers_.empty();
  wake_all(pollers_, Wake::Ready);
}

void SharedLoop::offer_to_next() {
  if (!driver_ && !standing_by.empty()) standing_by.front().thread.wake(Wake::Ready);
}

void SharedLoop::give_up(const Thread& thread) {
  if (driver_ != &thread) return;
  driver_ = nullptr;
  polls_to_cut_short_ = 0;
  wake_all(onlookers, Wake::Ready);
  offer_to_next();
}

bool SharedLoop::note_wait(Thread& thread, const Awaited& awaited) {
  const auto is_calling = [](const std::string& package) { return package == current_site().package->name->view(); };
  if (&awaited != &work &&
      (awaited.source != Awaited::Source::World || std::ranges::none_of(polling_packages, is_calling))) {
    give_up(thread);
    return false;
  }
  if (!driver_) driver_ = &thread;
  thread.wait_in(pollers_).choice = roused;
  if (polls_to_cut_short_ == 0) return false;
  --polls_to_cut_short_;
  thread.choice = roused;
  return true;
}

void SharedLoop::Turn::attach() {
  Thread& thread = Thread::current();
  outer_ = std::exchange(thread.details().event_loop, loop_.get());
  if (outer_ && outer_ != loop_.get()) outer_->give_up(thread);
  loop_->driver_ = &thread;
}

void SharedLoop::Turn::detach() {
  Thread& thread = Thread::current();
  thread.details().event_loop = outer_;
  if (outer_ != loop_.get()) loop_->give_up(thread);
}

}  // namespace skein
