// The lock of one runtime. It is handed over in order of arrival, so that a busy runtime, which takes it for one turn
// after another, cannot starve a caller on another OS thread.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

namespace skein::api::detail {

class FairLock {
 public:
  void lock() {
    std::unique_lock guard(mutex_);
    const std::uint64_t ticket = issued_++;
    called_.wait(guard, [&] { return served_ == ticket; });
    owner_ = std::this_thread::get_id();
  }
  void unlock() {
    const std::lock_guard guard(mutex_);
    owner_ = std::thread::id();
    ++served_;
    called_.notify_all();
  }
  // Not inlined, since the compiler would keep the thread's id across a park, after which it may be another.
  [[gnu::noinline]] bool is_held_here() const { return owner_ == std::this_thread::get_id(); }

 private:
  std::mutex mutex_;
  std::condition_variable called_;
  std::uint64_t issued_ = 0, served_ = 0;
  std::atomic<std::thread::id> owner_;
};

}  // namespace skein::api::detail
