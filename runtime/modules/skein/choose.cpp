// choose: waiting for the first of several sends, receives and times.
#include "runtime/modules/skein/objects.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/sync/channel.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

constexpr Awaited a_case{"channel", "a case of choose"};

struct Case {
  enum class Kind : std::uint8_t { Receive, Send, Timeout, Default } kind;
  Ref<Code> then{};
  Ref<Channel> channel{};
  Value offer{};
  double seconds = 0;
};

Case parse_case(const Value& written) {
  using enum Case::Kind;
  List parts;
  if (written.is(Tag::ArrayRef)) copy_elements(written.as<Array>(), parts);
  const std::string name = parts.empty() || !parts[0].is_defined() ? "" : to_utf8(parts[0]);
  const auto is = [&](std::string_view wanted, std::size_t size) { return name == wanted && parts.size() == size; };
  if (!is("recv", 3) && !is("send", 4) && !is("timeout", 3) && !is("default", 2))
    fail(
        "A case of choose must be [recv => $channel, $sub], [send => $channel, $value, $sub], "
        "[timeout => $seconds, $sub] or [default => $sub]");
  Case parsed{name == "recv" ? Receive : name == "send" ? Send : name == "timeout" ? Timeout : Default};
  parsed.then = code_argument(parts.back(), "A case of choose");
  if (parsed.kind == Timeout) parsed.seconds = seconds_argument(parts[1], "choose");
  if (parsed.kind == Send) parsed.offer = parts[2];
  if (parsed.kind <= Send && !(parsed.channel = unwrap<Channel>(parts[1])))
    fail("The " + name + " case of choose needs a Skein::Channel");
  return parsed;
}

// The cases are read once, and kept as the thread's retry_state between a wait and its retry.
struct Choice : Object {
  std::vector<Case> cases;
  double start = Tenant::current().scheduler.now();
};

void perform(Call& call, const Case& chosen, Values received = {}) {
  delegate(call, pending_call(*chosen.then, call.want, received));
}

bool perform_if_ready(Call& call, const Case& candidate) {
  Channel& channel = *candidate.channel;
  if (candidate.kind == Case::Kind::Send) {
    if (channel.is_closed()) fail("Can't send on a closed channel");
    if (!channel.try_send(candidate.offer)) return false;
    perform(call, candidate);
    return true;
  }
  Value value;
  const bool has_value = channel.try_receive(value);
  if (has_value || channel.is_closed()) perform(call, candidate, {&value, has_value});
  return has_value || channel.is_closed();
}

void choose(Call& call) {
  Thread& thread = Thread::current();
  const Value retry_state = thread.is_woken() ? std::move(thread.details().retry_state) : Value();
  Ref<Choice> choice = retry_state.object_if<Choice>();
  const Wake wake = thread.take_wake();
  if (!choice) {
    if (call.size() == 0) fail("choose needs at least one case");
    choice = make<Choice>();
    for (const Value& written : call.arguments) choice->cases.push_back(parse_case(written));
  }
  const std::vector<Case>& cases = choice->cases;
  if (wake == Wake::Ready) {
    const Case& served = cases.at(thread.choice);
    Value received = std::move(thread.mail);
    return perform(call, served, {&received, served.kind == Case::Kind::Receive});
  }

  const Case *soonest = nullptr, *fallback = nullptr;
  for (const Case& candidate : cases) {
    if (candidate.kind == Case::Kind::Timeout && (!soonest || candidate.seconds < soonest->seconds))
      soonest = &candidate;
    if (candidate.kind == Case::Kind::Default && !fallback) fallback = &candidate;
  }
  if (wake == Wake::TimedOut) return perform(call, *soonest);
  for (const Case& candidate : cases)
    if (candidate.channel && perform_if_ready(call, candidate)) return;
  if (fallback) return perform(call, *fallback);

  for (std::uint32_t index = 0; index < cases.size(); ++index) {
    const Case& waiting = cases[index];
    if (waiting.kind == Case::Kind::Send) waiting.channel->wait_to_send(thread, waiting.offer).choice = index;
    if (waiting.kind == Case::Kind::Receive) waiting.channel->wait_to_receive(thread).choice = index;
  }
  if (soonest && soonest->seconds != never) thread.wake_at(choice->start + soonest->seconds);
  thread.details().retry_state = Value::object(std::move(choice));
  thread.park(call, a_case);
}

}  // namespace

void define_choose() { Package("Skein").define_native("choose", choose); }

}  // namespace skein
