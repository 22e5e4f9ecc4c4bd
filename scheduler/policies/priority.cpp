// A queue for each priority that is in use.
#include <map>

#include "scheduler/policy.hpp"
#include "scheduler/thread.hpp"

namespace skein {
namespace {

class PriorityPolicy final : public Policy {
  using Queue = Chain<Thread, InRunQueue>;

  void add(Thread& ready) override { (ready.priority() == 0 ? normal_ : unusual_[ready.priority()]).push_back(ready); }
  void remove(Thread& ready) override { ready.Link<InRunQueue>::unlink(); }

  bool hears_of_slices() const override { return false; }

  Thread* pick() override {
    while (!unusual_.empty() && unusual_.begin()->second.empty()) unusual_.erase(unusual_.begin());
    const bool is_normal = unusual_.empty() || (unusual_.begin()->first < 0 && !normal_.empty());
    Queue& highest = is_normal ? normal_ : unusual_.begin()->second;
    if (highest.empty()) return nullptr;
    Thread& first = highest.front();
    highest.pop_front();
    return &first;
  }

  Queue normal_;  // Level 0, which needs no look-up.
  std::map<int, Queue, std::greater<>> unusual_;
};

}  // namespace

std::unique_ptr<Policy> make_priority_policy() { return std::make_unique<PriorityPolicy>(); }

}  // namespace skein
