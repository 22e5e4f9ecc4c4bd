// Probabilistic concurrency testing. Each thread gets a random priority and the highest always runs, but at a few
// random points the running thread drops below all the others. Most races need only one or two switches at the wrong
// moment, which this finds far sooner than switching everywhere does.
#include <cmath>
#include <random>
#include <set>

#include "scheduler/policies/ordered.hpp"

namespace skein {
namespace {

class PctPolicy final : public OrderedPolicy {
 public:
  PctPolicy(std::uint64_t seed, std::uint64_t expected_choices, std::uint64_t& choices)
      : random_(seed), choices_(choices = 0) {
    // One run in four has more points, in case the race is a small part of a long run.
    const auto most = random_() % 4 ? 3 : 1 + static_cast<std::uint64_t>(std::sqrt(expected_choices));
    for (std::uint64_t count = 1 + random_() % most; count > 0 && expected_choices > 0; --count)
      change_points_.insert(1 + random_() % expected_choices);
  }

 private:
  static constexpr std::uint64_t longest_turn = 10'000;

  double rank(Thread& ready) override {
    const auto [place, is_new] = ranks_.try_emplace(&ready);
    if (is_new) place->second = std::generate_canonical<double, 53>(random_);
    return place->second;
  }

  // A thread that yields, or goes on for long, may be spinning until another has run.
  void ran(const Slice& slice) override {
    turn_ = std::exchange(last_, &slice.thread) == &slice.thread ? turn_ + 1 : 0;
    const bool is_change_point = !is_empty() && change_points_.contains(++choices_);
    if (slice.why == Slice::End::Finished) ranks_.erase(&slice.thread);
    else if (is_change_point || slice.why == Slice::End::Yielded || turn_ > longest_turn)
      ranks_[&slice.thread] = ++lowest_;
  }

  std::mt19937_64 random_;
  std::uint64_t& choices_;
  std::set<std::uint64_t> change_points_;
  std::unordered_map<const Thread*, double> ranks_;
  double lowest_ = 1;
  const Thread* last_ = nullptr;
  std::uint64_t turn_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_pct_policy(std::uint64_t seed, std::uint64_t expected_choices, std::uint64_t& choices) {
  return std::make_unique<PctPolicy>(seed, expected_choices, choices);
}

}  // namespace skein
