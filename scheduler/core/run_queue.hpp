// The threads that are ready. Their order is the Policy's.
#pragma once

#include <span>
#include "scheduler/core/policy.hpp"

namespace skein {

class RunQueue {
 public:
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Policy& policy() const { return *policy_; }

  void add(Thread& ready) {
    ++size_;
    policy_->add(ready);
  }
  void remove(Thread& ready) {
    --size_;
    policy_->remove(ready);
  }
  // Null if none is ready, or if the policy is waiting for one that is not.
  Thread* take_next() {
    Thread* next = policy_->pick();
    size_ -= next != nullptr;
    return next;
  }

  // `ready` are all the threads in the queue.
  void hand_over_to(std::unique_ptr<Policy> policy, std::span<Thread* const> ready);

 private:
  std::unique_ptr<Policy> policy_ = make_priority_policy();
  std::unique_ptr<Policy> former_policy_;  // It may be replaced in one of its own calls.
  std::size_t size_ = 0;
};

}  // namespace skein
