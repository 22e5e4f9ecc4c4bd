// Stride scheduling (Waldspurger and Weihl). A thread's stride is the inverse of its weight. The lowest pass runs, and
// advances by a stride for each quantum used. A thread that blocks keeps its distance from the global pass.
#include "scheduler/policies/ordered.hpp"

namespace skein {
namespace {

class StridePolicy final : public OrderedPolicy {
  struct Client {
    double pass = 0;  // While it is blocked, less the global pass.
    bool is_competing = false;
  };

  double rank(Thread& ready) override {
    Client& client = clients_[&ready];
    if (!std::exchange(client.is_competing, true)) client.pass += last_rank();
    return client.pass;
  }

  void ran(const Slice& slice) override {
    Client& client = clients_[&slice.thread];
    client.pass += slice.quanta / slice.thread.weight();
    if (slice.why == Slice::End::Blocked) client = {client.pass - last_rank()};
    if (slice.why == Slice::End::Finished) clients_.erase(&slice.thread);
  }

  std::unordered_map<const Thread*, Client> clients_;
};

}  // namespace

std::unique_ptr<Policy> make_stride_policy() { return std::make_unique<StridePolicy>(); }

}  // namespace skein
