// Semaphores and mutexes. Both hand over directly to the thread that has waited longest (a mutex that inherits, to
// the most urgent), so a thread that is woken holds what it waited for, and no interruption can lose a permit.
#pragma once

#include "scheduler/core/thread.hpp"

namespace skein {

class Semaphore final : public Object {
 public:
  explicit Semaphore(std::int64_t permits) : permits_(permits) {}

  bool try_acquire() {
    if (permits_ <= 0) return false;
    --permits_;
    return true;
  }
  void join_waiters(Thread& thread) { thread.wait_in(waiters); }
  void release() {
    if (waiters.empty()) ++permits_;
    else waiters.front().thread.wake(Wake::Ready);
  }
  std::int64_t count() const { return permits_; }

  WaitQueue waiters;

 private:
  std::int64_t permits_;
};

class Mutex final : public InheritingLock {
 public:
  enum class Protocol : std::uint8_t { Plain, Inherit };
  explicit Mutex(Protocol protocol) : protocol_(protocol) {}

  bool try_acquire() {
    if (is_locked()) return false;
    give_to(&Thread::current());
    return true;
  }
  void join_waiters(Thread& thread) {
    thread.wait_in(waiters);
    if (protocol_ == Protocol::Inherit) note_waiter(thread);
  }
  void release() {
    Thread* next = waiters.empty() ? nullptr : &waiters.front().thread;
    if (protocol_ == Protocol::Inherit)
      for (const Waiter& waiter : waiters)
        if (waiter.thread.priority() > next->priority()) next = &waiter.thread;
    if (next) next->wake(Wake::Ready);
    give_to(next);
  }
  bool is_locked() const { return holder_ != nobody; }
  bool is_held_by(const Thread& thread) const { return holder_ == thread.id; }

 private:
  static constexpr std::uint64_t nobody = 0;

  void give_to(Thread* thread) {
    holder_ = thread ? thread->id : nobody;
    if (protocol_ == Protocol::Inherit) pass_to(thread);
  }

  const Protocol protocol_;
  std::uint64_t holder_ = nobody;  // A thread's id.
};

}  // namespace skein
