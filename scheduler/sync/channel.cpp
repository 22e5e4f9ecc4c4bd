#include "scheduler/sync/channel.hpp"

namespace skein {
namespace {

void serve(Waiter& waiter) {
  waiter.thread.choice = waiter.choice;
  waiter.thread.wake(Wake::Ready);
}

}  // namespace

bool Channel::try_send(const Value& value) {
  if (!receivers_.empty()) {
    receivers_.front().thread.mail = value;
    serve(receivers_.front());
    return true;
  }
  if (static_cast<double>(count()) >= capacity_) return false;
  if (!buffer_) buffer_ = Array::make();
  buffer_->push(value);
  return true;
}

bool Channel::try_receive(Value& value) {
  const bool is_buffered = count() > 0;
  if (is_buffered) value = buffer_->shift();
  if (senders_.empty()) return is_buffered;
  Waiter& sender = senders_.front();
  if (is_buffered) buffer_->push(std::move(sender.offer));
  else value = std::move(sender.offer);
  serve(sender);
  return true;
}

void Channel::close() {
  is_closed_ = true;
  wake_all(receivers_, Wake::Closed);
  wake_all(senders_, Wake::Closed);
}

Waiter& Channel::wait_to_send(Thread& thread, Value value) {
  Waiter& waiter = thread.wait_in(senders_);
  waiter.offer = std::move(value);
  return waiter;
}

}  // namespace skein
