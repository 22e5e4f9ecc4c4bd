// Any ready thread, with equal chances.
#include <random>
#include <unordered_map>

#include "scheduler/core/policy.hpp"

namespace skein {
namespace {

class RandomPolicy final : public Policy {
 public:
  explicit RandomPolicy(std::uint64_t seed) : random_(seed) {}

 private:
  void add(Thread& ready) override {
    places_[&ready] = ready_.size();
    ready_.push_back(&ready);
  }
  void remove(Thread& ready) override {
    const std::size_t place = places_[&ready];
    places_[ready_[place] = ready_.back()] = place;
    places_.erase(&ready);
    ready_.pop_back();
  }
  Thread* pick() override {
    Thread* drawn = ready_.empty() ? nullptr : ready_[random_() % ready_.size()];
    if (drawn) remove(*drawn);
    return drawn;
  }
  bool hears_of_slices() const override { return false; }

  std::mt19937_64 random_;
  std::vector<Thread*> ready_;
  std::unordered_map<Thread*, std::size_t> places_;
};

}  // namespace

std::unique_ptr<Policy> make_random_policy(std::uint64_t seed) { return std::make_unique<RandomPolicy>(seed); }

}  // namespace skein
