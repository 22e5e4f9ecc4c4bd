// The files that a tenant's threads are part of the way through requiring. A thread that requires one of them waits
// until it has loaded, unless that could never happen.
#pragma once

#include "scheduler/thread.hpp"

namespace skein {

class Loads {
 public:
  Ref<Object> begin(String& file);  // Until what it gives is released.
  void await(const String& file);
  // For when no thread can run: lets those that are waiting go on. False if there are none.
  bool release_waiters();

 private:
  struct Load;
  bool would_wait_for_itself(const Load& wanted, const Thread& thread) const;

  std::vector<Load*> loads_;
};

}  // namespace skein
