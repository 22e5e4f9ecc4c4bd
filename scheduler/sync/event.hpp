// A flag that threads can wait for.
#pragma once

#include "scheduler/core/thread.hpp"

namespace skein {

class Event final : public Object {
 public:
  void set() {
    is_set_ = true;
    wake_all(waiters, Wake::Ready);
  }
  void clear() { is_set_ = false; }
  bool is_set() const { return is_set_; }

  WaitQueue waiters;

 private:
  bool is_set_ = false;
};

}  // namespace skein
