// What a runtime needs of the loop that it runs on. <skein/asio.hpp> has one for Asio's executors.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

namespace skein::api {

// A runtime calls these with its lock held, so never two at once. None of them may call `turn` before it returns.
// To call `turn` more often than was asked, or after the runtime is gone, does no harm.
class EventLoop {
 public:
  using Clock = std::chrono::steady_clock;
  using Turn = std::function<void()>;

  virtual ~EventLoop() = default;

  // Calls `turn` once the loop has seen to its other work.
  virtual void post(Turn turn) = 0;
  // Runtimes whose loops say so share the time by their weights, and one may post the other's turns. This alone is
  // called without the lock.
  virtual bool shares_executor(const EventLoop& /*other*/) const { return false; }
  // Each replaces the previous wait of its kind, or with nothing to wait for, only cancels that.
  virtual void wait_until(std::optional<Clock::time_point> time, Turn turn) = 0;
  // The descriptor is always the same one, and stays the runtime's.
  virtual void wait_until_readable(std::optional<int> descriptor, Turn turn) = 0;
};

}  // namespace skein::api
