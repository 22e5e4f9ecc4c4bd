// A multi-level feedback queue. A thread starts on the top level, and sinks each time that it has used up a level's
// allowance, however often it has blocked meanwhile. Lower levels have longer slices, and run only when the higher ones
// are empty. Now and then all go back to the top, so that none starves.
#include <cmath>

#include "scheduler/policies/ordered.hpp"

namespace skein {
namespace {

class MlfqPolicy final : public OrderedPolicy {
  static constexpr int lowest_level = 3;
  static constexpr double quanta_between_boosts = 100;

  struct Standing {
    int level = 0;
    double used = 0;  // Quanta, on that level.

    double allowance() const { return std::ldexp(1, level); }
  };

  double rank(Thread& ready) override { return standings_[&ready].level; }
  double slice(Thread& picked, double quantum) override { return standings_[&picked].allowance() * quantum; }
  bool preempts(Thread& woken, Thread& running) override { return rank(woken) < rank(running); }

  void ran(const Slice& slice) override {
    Standing& own = standings_[&slice.thread];
    if ((own.used += slice.quanta) >= own.allowance()) own = {std::min(own.level + 1, lowest_level)};
    if (slice.why == Slice::End::Finished) standings_.erase(&slice.thread);
    // With many threads a boost waits for a round of them, or the last would never get to sink.
    if ((since_boost_ += slice.quanta) < quanta_between_boosts + static_cast<double>(standings_.size())) return;
    since_boost_ = 0;
    standings_.clear();
    rank_again();
  }

  std::unordered_map<const Thread*, Standing> standings_;
  double since_boost_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_mlfq_policy() { return std::make_unique<MlfqPolicy>(); }

}  // namespace skein
