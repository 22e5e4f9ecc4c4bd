// A block that does not end before the threads that were spawned during it. The first of them to fail cancels the
// others and the block, and its error is the group's.
#pragma once

#include "scheduler/core/interruptible.hpp"

namespace skein {

class ThreadGroup final : public Interruptible {
 public:
  void admit(Thread& member);
  void retire(Thread& member);
  void cancel_members();

 private:
  bool eval(Interpreter& interpreter) override;
  void abandon() override;
  void attach() override;
  void detach() override;

  Chain<Membership> members_;
  WaitQueue owner_;         // Where the block's thread waits for them.
  Ref<ThreadGroup> outer_;  // The group that its thread was spawning into before.
  Value error_ = Value::absent();
  bool is_cancelling_ = false;
};

}  // namespace skein
