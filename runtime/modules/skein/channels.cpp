// channel and Skein::Channel.
#include <cmath>

#include "runtime/modules/skein/objects.hpp"
#include "scheduler/sync/channel.hpp"

namespace skein {
namespace {

constexpr Awaited a_receiver{"channel", "a channel to take a value"};
constexpr Awaited a_sender{"channel", "a value from a channel"};

Value make_channel(Stash& package, const std::optional<Value>& size) {
  const double capacity = !size ? 0 : looks_like_number(*size) ? to_double(*size) : -1;
  if (!(capacity >= 0) || capacity != std::floor(capacity))
    fail("A channel's capacity must be a whole number that is not negative, or 'Inf'");
  return Value::reference(*wrap(make<Channel>(capacity), package));
}

bool try_send(Channel& channel, const Value& value) {
  if (channel.is_closed()) fail("Can't send on a closed channel");
  return channel.try_send(value);
}

void send(Call& call) {
  auto& channel = self<Channel>(call, 1, 1);
  Thread& thread = Thread::current();
  if (thread.take_wake() == Wake::Ready || try_send(channel, call[1])) return call.give(true);
  channel.wait_to_send(thread, call[1]);
  thread.park(call, a_receiver);
}

void receive(Call& call) {
  auto& channel = self<Channel>(call);
  Thread& thread = Thread::current();
  if (thread.take_wake() == Wake::Ready) return call.give(std::move(thread.mail));
  call.has_result = channel.try_receive(call.result);
  if (call.has_result || channel.is_closed()) return;
  channel.wait_to_receive(thread);
  thread.park(call, a_sender);
}

}  // namespace

void define_channels() {
  Package("Skein").define("channel", ";$", [](const std::optional<Value>& capacity) {
    return make_channel(machine().stash("Skein::Channel"), capacity);
  });

  Package channels("Skein::Channel");
  channels.define("new", [](const Value& invocant, const std::optional<Value>& capacity) {
    return make_channel(class_of(invocant), capacity);
  });
  channels.define_native("send", send);
  channels.define_native("recv", receive);
  channels.define("try_send", [](Call& call) {
    auto& channel = self<Channel>(call, 1, 1);
    return !channel.is_closed() && channel.try_send(call[1]);
  });
  channels.define("try_recv", [](Call& call) { call.has_result = self<Channel>(call).try_receive(call.result); });
  channels.define("close", [](Call& call) { self<Channel>(call).close(); });
  channels.define("is_closed", [](Call& call) { return self<Channel>(call).is_closed(); });
  channels.define("count", [](Call& call) { return self<Channel>(call).count(); });
}

}  // namespace skein
