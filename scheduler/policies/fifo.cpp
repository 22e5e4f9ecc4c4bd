// First in, first out.
#include "scheduler/core/policy.hpp"
#include "scheduler/core/thread.hpp"

namespace skein {
namespace {

class FifoPolicy final : public Policy {
  void add(Thread& ready) override { queue_.push_back(ready); }
  void remove(Thread& ready) override { ready.Link<InRunQueue>::unlink(); }
  bool hears_of_slices() const override { return false; }

  Thread* pick() override {
    Thread* first = queue_.empty() ? nullptr : &queue_.front();
    if (first) remove(*first);
    return first;
  }

  Chain<Thread, InRunQueue> queue_;
};

}  // namespace

std::unique_ptr<Policy> make_fifo_policy() { return std::make_unique<FifoPolicy>(); }

}  // namespace skein
