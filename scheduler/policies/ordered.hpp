// For policies that give each ready thread a rank, and run the lowest. Equal ranks go first in, first out.
#pragma once

#include <map>
#include <unordered_map>

#include "scheduler/core/policy.hpp"
#include "scheduler/core/thread.hpp"

namespace skein {

class OrderedPolicy : public Policy {
 public:
  void add(Thread& ready) final { places_[&ready] = queue_.emplace(rank(ready), &ready); }
  void remove(Thread& ready) final { queue_.erase(places_.extract(&ready).mapped()); }
  Thread* pick() final {
    if (queue_.empty()) return nullptr;
    const auto [lowest, first] = *queue_.begin();
    last_rank_ = lowest;
    remove(*first);
    return first;
  }

 protected:
  virtual double rank(Thread& ready) = 0;
  double last_rank() const { return last_rank_; }  // Of the thread that was picked last.
  bool is_empty() const { return queue_.empty(); }
  void rank_again() {
    for (const auto& [old_rank, ready] : std::exchange(queue_, {})) add(*ready);
  }

 private:
  using Queue = std::multimap<double, Thread*>;
  Queue queue_;
  std::unordered_map<Thread*, Queue::iterator> places_;
  double last_rank_ = 0;
};

}  // namespace skein
