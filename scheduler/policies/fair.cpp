// Weighted virtual time: a thread's clock advances by what it uses over its weight, and the one that is furthest
// behind runs. A thread that has been waiting is brought up to the present, so it cannot save up a claim.
#include "scheduler/policies/ordered.hpp"

namespace skein {
namespace {

class FairPolicy final : public OrderedPolicy {
  double rank(Thread& ready) override {
    double& clock = clocks_[&ready];
    return clock = std::max(clock, last_rank());
  }

  void ran(const Slice& slice) override {
    if (slice.why == Slice::End::Finished) clocks_.erase(&slice.thread);
    else clocks_[&slice.thread] += slice.cost() / slice.thread.weight();
  }

  std::unordered_map<const Thread*, double> clocks_;
};

}  // namespace

std::unique_ptr<Policy> make_fair_policy() { return std::make_unique<FairPolicy>(); }

}  // namespace skein
