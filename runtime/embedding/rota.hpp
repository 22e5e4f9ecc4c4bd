// Whose turn is next, among the runtimes on one executor.
//
// They have one handler posted between them, which runs one turn, so the host's own handlers never wait for more than
// that however many are busy. The turn goes to the runtime that has had the least processor time for its weight.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/include/skein/api/event_loop.hpp"

namespace skein::api::detail {

class Core;

class Rota : public std::enable_shared_from_this<Rota> {
 public:
  // Each member calls `leave` before its loop goes.
  static std::shared_ptr<Rota> join(EventLoop& loop);
  void leave(EventLoop& loop);

  // These two need the runtime's lock, and post through its loop. `used` is its processor time over its weight. It is
  // brought forward if the runtime has been idle, which earns no credit.
  void enqueue(std::weak_ptr<Core> core, double& used, EventLoop& loop);
  void post_if_needed(EventLoop& loop);

  // What became due during a long turn is queued behind the handler for the next, which therefore only posts another.
  std::atomic<bool> owes_host_a_round = false;

 private:
  void run_next();

  std::vector<EventLoop*> loops_;  // Guarded by the lock of all rotas.
  std::mutex mutex_;
  std::multimap<double, std::weak_ptr<Core>> waiting_;
  double front_ = 0;  // What the last one to run had used.
  bool is_posted_ = false;
};

}  // namespace skein::api::detail
