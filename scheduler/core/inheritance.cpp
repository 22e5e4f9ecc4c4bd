// Priority inheritance: the owner of a lock runs at the priority of the most urgent thread that waits for it.
#include <algorithm>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {

void Thread::set_priority(int priority) {
  details().own_priority = priority;
  update_priority();
}

// A change passes on to the owner of the lock that this thread waits for, and so on.
void Thread::update_priority() {
  for (Thread* thread = this; thread;) {
    const ThreadDetails& own = thread->details();
    int level = own.own_priority;
    for (const InheritingLock& lock : own.owned_locks)
      for (const Waiter& waiter : lock.waiters) level = std::max(level, waiter.thread.priority_);
    if (level == thread->priority_) return;
    thread->requeue([&] { thread->priority_ = level; });
    thread = own.wanted_lock ? own.wanted_lock->owner() : nullptr;
  }
}

void InheritingLock::dispose() {
  pass_to(nullptr);
  delete this;
}

void InheritingLock::pass_to(Thread* next) {
  Link<InheritingLock>::unlink();
  if (Thread* former = std::exchange(owner_, next)) former->update_priority();
  if (!owner_) return;
  owner_->details().owned_locks.push_back(*this);
  owner_->update_priority();
}

void InheritingLock::note_waiter(Thread& waiter) {
  waiter.details().wanted_lock = *this;
  if (owner_) owner_->update_priority();
}

}  // namespace skein
