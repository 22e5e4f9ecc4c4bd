// A draw in which each thread's chance is in proportion to its weight. Each draws an exponential waiting time at that
// rate, and the shortest wins: such times have no memory, so the losers need not draw again.
#include <cmath>
#include <random>

#include "scheduler/policies/ordered.hpp"

namespace skein {
namespace {

class LotteryPolicy final : public OrderedPolicy {
 public:
  explicit LotteryPolicy(std::uint64_t seed) : random_(seed) {}

 private:
  double rank(Thread& ready) override {
    return last_rank() - std::log1p(-std::generate_canonical<double, 53>(random_)) / ready.weight();
  }
  bool hears_of_slices() const override { return false; }

  std::mt19937_64 random_;
};

}  // namespace

std::unique_ptr<Policy> make_lottery_policy(std::uint64_t seed) { return std::make_unique<LotteryPolicy>(seed); }

}  // namespace skein
