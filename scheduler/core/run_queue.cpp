#include "scheduler/core/run_queue.hpp"

#include "scheduler/core/tenant.hpp"

namespace skein {

void RunQueue::hand_over_to(std::unique_ptr<Policy> policy, std::span<Thread* const> ready) {
  for (Thread* thread : ready) {
    const Machine::Activation active(thread->tenant.machine());
    policy_->remove(*thread);
    policy->add(*thread);
  }
  former_policy_ = std::exchange(policy_, std::move(policy));
}

}  // namespace skein
