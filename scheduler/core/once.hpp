// What a tenant's threads are part of the way through, and only one of them is to do: requiring a file, or initialising
// a `state` variable. Another thread that wants it done waits, unless it could never be finished.
#pragma once

#include "scheduler/core/thread.hpp"

namespace skein {

class OnceTable {
 public:
  // These two are Host::begin_once and Host::await_once.
  Ref<Object> begin(const Value& subject);
  bool await(const Value& subject);
  // For when no thread can run: lets those that are waiting for a file go on. False if there are none.
  bool release_waiters();

 private:
  struct Job;
  bool would_wait_for_itself(const Job& wanted, const Thread& thread) const;

  std::vector<Job*> jobs_;
};

}  // namespace skein
