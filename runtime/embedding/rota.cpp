#include "runtime/embedding/rota.hpp"

#include "runtime/embedding/core.hpp"

namespace skein::api::detail {
namespace {

struct Rotas {
  std::mutex mutex;
  std::vector<std::shared_ptr<Rota>> all;
};

Rotas& rotas() {
  static auto* const known = new Rotas;  // A runtime may be static too, and be destroyed later.
  return *known;
}

}  // namespace

std::shared_ptr<Rota> Rota::join(EventLoop& loop) {
  const std::lock_guard guard(rotas().mutex);
  std::vector<std::shared_ptr<Rota>>& all = rotas().all;
  const auto found =
      std::ranges::find_if(all, [&](const auto& rota) { return loop.shares_executor(*rota->loops_[0]); });
  const std::shared_ptr<Rota>& rota = found != all.end() ? *found : all.emplace_back(std::make_shared<Rota>());
  rota->loops_.push_back(&loop);
  return rota;
}

void Rota::leave(EventLoop& loop) {
  const std::lock_guard guard(rotas().mutex);
  loops_.erase(std::ranges::find(loops_, &loop));
  if (loops_.empty()) std::erase(rotas().all, shared_from_this());
}

void Rota::enqueue(std::weak_ptr<Core> core, double& used, EventLoop& loop) {
  {
    const std::lock_guard guard(mutex_);
    used = std::max(used, front_);
    waiting_.emplace(used, std::move(core));
  }
  post_if_needed(loop);
}

void Rota::post_if_needed(EventLoop& loop) {
  {
    const std::lock_guard guard(mutex_);
    if (waiting_.empty() || std::exchange(is_posted_, true)) return;
  }
  try {
    loop.post([self = shared_from_this()] { self->run_next(); });
  } catch (...) {
    const std::lock_guard guard(mutex_);
    is_posted_ = false;
    throw;
  }
}

// The runtime posts the next handler before it takes its turn, so that another OS thread can run another meanwhile.
void Rota::run_next() {
  std::unique_lock guard(mutex_);
  is_posted_ = false;
  while (!waiting_.empty()) {
    const auto first = waiting_.extract(waiting_.begin());
    front_ = std::max(front_, first.key());
    guard.unlock();
    if (const std::shared_ptr<Core> core = first.mapped().lock(); core && core->take_turn_if_free()) return;
    guard.lock();
  }
}

}  // namespace skein::api::detail
