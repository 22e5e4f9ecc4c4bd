// The earliest deadline first. Threads that have none come last.
#include "scheduler/policies/ordered.hpp"

namespace skein {
namespace {

class EarliestDeadlinePolicy final : public OrderedPolicy {
  double rank(Thread& ready) override { return ready.deadline(); }
  bool preempts(Thread& woken, Thread& running) override { return woken.deadline() < running.deadline(); }
  bool hears_of_slices() const override { return false; }
};

}  // namespace

std::unique_ptr<Policy> make_edf_policy() { return std::make_unique<EarliestDeadlinePolicy>(); }

}  // namespace skein
