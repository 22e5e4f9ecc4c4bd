// Semaphores and mutexes. Both hand over directly to the thread that has waited longest, so a thread that is woken
// holds what it waited for, and no interruption can lose a permit.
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
  void release() {
    if (waiters.empty()) ++permits_;
    else waiters.front().thread.wake(Wake::Ready);
  }
  std::int64_t count() const { return permits_; }

  WaitQueue waiters;

 private:
  std::int64_t permits_;
};

class Mutex final : public Object {
 public:
  bool try_acquire() {
    if (is_locked()) return false;
    holder_ = Thread::current().id;
    return true;
  }
  void release() {
    holder_ = waiters.empty() ? nobody : waiters.front().thread.id;
    if (is_locked()) waiters.front().thread.wake(Wake::Ready);
  }
  bool is_locked() const { return holder_ != nobody; }
  bool is_held_by(const Thread& thread) const { return holder_ == thread.id; }

  WaitQueue waiters;

 private:
  static constexpr std::uint64_t nobody = 0;
  std::uint64_t holder_ = nobody;  // A thread's id.
};

}  // namespace skein
