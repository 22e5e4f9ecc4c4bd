// This folder is what threads wait on for each other: channels, locks and events.
//
// A channel passes values from thread to thread, through a buffer or hand to hand.
// A value that a waiting thread is woken for is already that thread's, so no interruption can lose it.
#pragma once

#include "scheduler/core/thread.hpp"
#include "vm/object/array.hpp"

namespace skein {

class Channel final : public Object {
 public:
  explicit Channel(double capacity) : capacity_(capacity) {}

  // Neither waits. Sending needs the channel to be open.
  bool try_send(const Value& value);
  bool try_receive(Value& value);
  void close();

  // Before parking. The thread is woken as Ready once the value has gone, or has come in its mail; or as Closed.
  Waiter& wait_to_send(Thread& thread, Value value);
  Waiter& wait_to_receive(Thread& thread) { return thread.wait_in(receivers_); }

  bool is_closed() const { return is_closed_; }
  std::size_t count() const { return buffer_ ? buffer_->size() : 0; }

 private:
  const double capacity_;
  Ref<Array> buffer_;  // Null until it is needed.
  WaitQueue senders_, receivers_;
  bool is_closed_ = false;
};

}  // namespace skein
