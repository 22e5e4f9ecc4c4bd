// A queue for each priority that is in use.
#include <map>

#include "scheduler/core/policy.hpp"
#include "scheduler/core/thread.hpp"

namespace skein {
namespace {

class PriorityPolicy final : public Policy {
  using Queue = Chain<Thread, InRunQueue>;

  void add(Thread& ready) override { ready.priority() == 0 ? normal_.push_back(ready) : add_unusual(ready); }
  void remove(Thread& ready) override { ready.Link<InRunQueue>::unlink(); }

  bool preempts(Thread& woken, Thread& running) override { return woken.priority() > running.priority(); }
  bool hears_of_slices() const override { return false; }

  Thread* pick() override { return unusual_.empty() ? take_first(normal_) : pick_highest(); }

  static Thread* take_first(Queue& queue) {
    if (queue.empty()) return nullptr;
    Thread& first = queue.front();
    queue.pop_front();
    return &first;
  }

  // These two are out of line, so that a program without priorities saves no registers for them.
  [[gnu::noinline]] void add_unusual(Thread& ready) { unusual_[ready.priority()].push_back(ready); }
  [[gnu::noinline]] Thread* pick_highest() {
    while (!unusual_.empty() && unusual_.begin()->second.empty()) unusual_.erase(unusual_.begin());
    const bool is_normal = unusual_.empty() || (unusual_.begin()->first < 0 && !normal_.empty());
    return take_first(is_normal ? normal_ : unusual_.begin()->second);
  }

  Queue normal_;  // Level 0, which needs no look-up.
  std::map<int, Queue, std::greater<>> unusual_;
};

}  // namespace

std::unique_ptr<Policy> make_priority_policy() { return std::make_unique<PriorityPolicy>(); }

}  // namespace skein
