// Earliest eligible virtual deadline first (Stoica and Abdel-Wahab). A thread's virtual time advances by what it uses
// over its weight. It is eligible while that is not ahead of the weighted mean, and its deadline is one quantum's worth
// further on. A thread that blocks keeps its lag behind the mean.
#include <algorithm>
#include <set>
#include <unordered_map>

#include "scheduler/core/policy.hpp"
#include "scheduler/core/thread.hpp"

namespace skein {
namespace {

class EevdfPolicy final : public Policy {
  struct Client {
    double time = 0;    // While it is blocked, less the mean.
    double weight = 0;  // Zero while it is blocked.

    double deadline() const { return time + 1 / weight; }
  };
  using Queue = std::set<std::tuple<double, std::uint64_t, Thread*>>;

  void add(Thread& ready) override {
    Client& client = clients_[&ready];
    if (client.weight == 0) client.time += mean();
    reweigh(client, ready.weight());
    waiting_.emplace(client.time, ready.id, &ready);
  }
  void remove(Thread& ready) override {
    const Client& client = clients_[&ready];
    waiting_.erase({client.time, ready.id, &ready});
    eligible_.erase({client.deadline(), ready.id, &ready});
  }
  Thread* pick() override {
    while (!waiting_.empty() && (eligible_.empty() || std::get<double>(*waiting_.begin()) <= mean())) {
      Thread* const next = std::get<Thread*>(waiting_.extract(waiting_.begin()).value());
      eligible_.emplace(clients_[next].deadline(), next->id, next);
    }
    return eligible_.empty() ? nullptr : std::get<Thread*>(eligible_.extract(eligible_.begin()).value());
  }
  bool preempts(Thread& woken, Thread& running) override {
    constexpr double rounding = 1e-9;
    const Client& client = clients_[&woken];
    return client.time <= mean() + rounding && client.deadline() < clients_[&running].deadline();
  }
  void ran(const Slice& slice) override {
    Client& client = clients_[&slice.thread];
    if (client.weight == 0) return;
    client.time += slice.quanta / client.weight;
    weighted_time_ += slice.quanta;
    if (slice.why != Slice::End::Blocked && slice.why != Slice::End::Finished) return;
    const double most_lag = 2 / client.weight, lead = std::clamp(client.time - mean(), -most_lag, most_lag);
    reweigh(client, 0);
    client.time = lead;
    if (slice.why == Slice::End::Finished) clients_.erase(&slice.thread);
  }

  double mean() const { return competitors_ > 0 ? weighted_time_ / total_weight_ : 0; }
  void reweigh(Client& client, double weight) {
    competitors_ += (weight > 0) - (client.weight > 0);
    total_weight_ += weight - client.weight;
    weighted_time_ += (weight - std::exchange(client.weight, weight)) * client.time;
    if (competitors_ == 0) total_weight_ = weighted_time_ = 0;
  }

  std::unordered_map<const Thread*, Client> clients_;
  Queue waiting_, eligible_;  // By time, and by deadline.
  std::int64_t competitors_ = 0;
  double total_weight_ = 0, weighted_time_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_eevdf_policy() { return std::make_unique<EevdfPolicy>(); }

}  // namespace skein
