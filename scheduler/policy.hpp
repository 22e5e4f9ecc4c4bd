// Who runs next. A policy sees only that a thread is ready, and is asked to pick one.
#pragma once

#include <memory>

namespace skein {

class Thread;

class Policy {
 public:
  virtual ~Policy() = default;

  virtual void add(Thread& ready) = 0;
  virtual void remove(Thread& ready) = 0;
  // Takes the thread that is to run out of those that are ready. Null if there is none.
  virtual Thread* pick() = 0;
};

// The highest priority first, and first in first out within a level.
std::unique_ptr<Policy> make_priority_policy();

}  // namespace skein
