// A block that can be cancelled from outside without its thread being cancelled: a timeout's, or a thread group's.
#pragma once

#include "scheduler/core/thread.hpp"
#include "vm/exec/enclosure.hpp"

namespace skein {

class Interruptible : public Enclosure {
 public:
  std::uint64_t alarms_set_before() const { return alarms_set_before_; }  // By its thread, when that came in.

 protected:
  // Unwinds the block as soon as its thread can be interrupted. It does nothing a second time, or once the block is
  // being unwound anyway, so it is never delivered in the cleanup.
  void interrupt() {
    if (!std::exchange(can_interrupt_, false)) return;
    if (thread_) thread_->post_unwind(cancellation());
    else is_due_ = true;
  }
  void forgo_interruption() {
    can_interrupt_ = is_due_ = false;
    if (thread_) thread_->withdraw_unwind(*this);
  }

  void attach() override {
    thread_ = &Thread::current();
    alarms_set_before_ = thread_->details().alarms_set;
    if (std::exchange(is_due_, false)) thread_->post_unwind(cancellation());
  }
  void detach() override { is_due_ = std::exchange(thread_, nullptr)->withdraw_unwind(*this); }
  void on_doomed() override { forgo_interruption(); }

  Thread* thread_ = nullptr;  // The one that is inside the block, if any is.

 private:
  std::uint64_t alarms_set_before_ = 0;
  bool can_interrupt_ = true;
  bool is_due_ = false;  // It was interrupted while no thread was inside.
};

}  // namespace skein
