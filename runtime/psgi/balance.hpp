// How many connections each worker of a server has. It is in memory that stays shared when they are forked.
#pragma once

#include <atomic>
#include <span>

namespace skein::psgi {

class Balance {
 public:
  explicit Balance(std::size_t workers);  // Fails with a Perl error.
  ~Balance();
  Balance(const Balance&) = delete;
  Balance& operator=(const Balance&) = delete;

  std::size_t workers() const { return loads_.size(); }
  void take_seat(std::size_t worker);  // Says which one this process is.
  void note_load(std::size_t connections) { loads_[seat_] = connections; }
  std::size_t least_load() const;

 private:
  std::span<std::atomic<std::size_t>> loads_;
  std::size_t seat_ = 0;
};

}  // namespace skein::psgi
