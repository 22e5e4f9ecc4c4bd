// All that the workers of one server share. Each is an OS thread with a Runtime, so no Perl value belongs here.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "runtime/psgi/address.hpp"
#include "vm/value/counted.hpp"

namespace skein::psgi {

class Pool {
 public:
  explicit Pool(std::size_t workers);
  ~Pool();

  std::size_t size() const { return loads_.size(); }

  // For the first worker, while it is the only one. Fails with a Perl error.
  void open(const std::vector<std::string>& addresses);
  std::function<void()> on_open;  // Starts the others. May be empty.
  // A worker may use them until it leaves. The last to leave closes them.
  const std::list<Listener>& listeners() const { return listeners_; }
  const std::vector<Endpoint>& endpoints() const { return endpoints_; }

  bool arrive() { return ++arrived_ == size(); }  // True for the last to be ready.
  void leave();

  void stop();
  bool is_stopping() const { return is_stopping_; }
  int stop_descriptor() const { return stop_descriptor_; }  // It becomes readable at `stop`.

  void note_load(std::size_t worker, std::size_t connections) { loads_[worker] = connections; }
  // Whether it has so many more connections than another that it should let that one accept first.
  bool is_ahead(std::size_t worker) const;

 private:
  std::list<Listener> listeners_;
  std::vector<Endpoint> endpoints_;
  std::vector<std::atomic<std::size_t>> loads_;
  std::atomic<std::size_t> arrived_ = 0, left_ = 0;
  std::atomic<bool> is_stopping_ = false;
  const int stop_descriptor_;
};

// A worker's place in its pool.
struct Seat {
  std::shared_ptr<Pool> pool;
  std::size_t index = 0;
};

// The state of a machine that `skein --serve` has started.
struct ReservedSeat : Object {
  Seat seat;
};

}  // namespace skein::psgi
