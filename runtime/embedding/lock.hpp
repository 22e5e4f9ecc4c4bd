// The lock of one runtime. It is handed over in order of arrival, so that a busy runtime, which takes it for one turn
// after another, cannot starve a caller on another OS thread. One that must not wait leaves an errand for the holder.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace skein::api::detail {

class FairLock {
 public:
  using Errand = std::function<void()>;

  void lock() {
    std::unique_lock guard(mutex_);
    const std::uint64_t ticket = issued_++;
    called_.wait(guard, [&] { return served_ == ticket; });
    owner_ = std::this_thread::get_id();
  }
  // False if it is held. Then it has taken the errand.
  bool try_lock_or_leave(Errand& errand) {
    const std::lock_guard guard(mutex_);
    if (served_ != issued_) return errands_.push_back(std::move(errand)), false;
    ++issued_;
    owner_ = std::this_thread::get_id();
    return true;
  }
  std::vector<Errand> unlock_unless_errands() {
    const std::lock_guard guard(mutex_);
    if (!errands_.empty()) return std::exchange(errands_, {});
    owner_ = std::thread::id();
    if (++served_ != issued_) called_.notify_all();
    return {};
  }
  // Not inlined, since the compiler would keep the thread's id across a park, after which it may be another.
  [[gnu::noinline]] bool is_held_here() const { return owner_ == std::this_thread::get_id(); }

 private:
  std::mutex mutex_;
  std::condition_variable called_;
  std::uint64_t issued_ = 0, served_ = 0;
  std::atomic<std::thread::id> owner_;
  std::vector<Errand> errands_;
};

}  // namespace skein::api::detail
