// Perl's two `select`s: choosing the default output handle, and waiting for descriptors.
#include <algorithm>
#include <array>

#include "runtime/io/builtins/builtins.hpp"
#include "runtime/io/descriptor.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

// Its name if that leads back to it, else a reference.
Value describe_selected(Glob& glob) {
  const bool is_in_package = glob.home && machine().find_stash(*glob.home->name) == glob.home;
  const Glob* named = is_in_package ? glob.home->find_glob(*glob.name) : nullptr;
  if (named && named->body == glob.body) return String::from_utf8(glob.full_name());
  return Value::reference(glob);
}

Value select_output(Values arguments) {
  Value previous = describe_selected(selected_output());
  if (arguments.empty()) return previous;
  HandleArgument handle = to_lasting_handle(arguments[0]);
  if (!handle.glob) {
    handle.glob = Glob::make(machine().main_stash, String::make("__ANONIO__"));
    handle.glob->body->io = handle.io;
  }
  handle.glob->io();
  thread_variables().selected_output = handle.glob;
  return previous;
}

// One of the three bit vectors.
struct DescriptorSet {
  short wanted;    // The event to poll for.
  short reported;  // The events that select(2) counts as that one.
  Ref<Scalar> variable = nullptr;
  std::string bits = {};

  void load(const Value& reference) {
    if (!reference.is(Tag::ScalarRef)) return;
    Scalar& scalar = reference.as<Scalar>();
    const Value value = scalar.get();
    if (!value.is_defined()) return;
    if (scalar.has(Referent::ReadOnly) && !(value.is_string() && value.as_string().size() == 0)) fail_read_only();
    if (!value.is_string()) warn(Warning::Misc, "Non-string passed as bitmask");
    const Ref<String> text = downgraded(*to_string(value));
    if (!text) fail("Use of wide characters in select is not allowed");
    bits = text->view();
    if (!bits.empty()) variable = scalar;
  }
  bool has(std::size_t number) const { return number / 8 < bits.size() && (bits[number / 8] >> (number % 8) & 1); }

  // Leaves only the descriptors that are ready, and counts them.
  int keep_ready(std::span<const pollfd> results) {
    int count = 0;
    std::fill(bits.begin(), bits.end(), '\0');
    for (const pollfd& result : results) {
      if (!(result.events & wanted) || !(result.revents & reported)) continue;
      bits[static_cast<std::size_t>(result.fd) / 8] |= static_cast<char>(1 << (result.fd % 8));
      ++count;
    }
    if (variable) variable->set(bits);
    return count;
  }
};
using DescriptorSets = std::array<DescriptorSet, 3>;

std::vector<pollfd> requests_of(const DescriptorSets& sets) {
  std::vector<pollfd> requests;
  const std::size_t limit = 8 * std::max({sets[0].bits.size(), sets[1].bits.size(), sets[2].bits.size()});
  for (std::size_t number = 0; number < limit; ++number) {
    short events = 0;
    for (const DescriptorSet& set : sets)
      if (set.has(number)) events |= set.wanted;
    if (events) requests.push_back({static_cast<int>(number), events, 0});
  }
  return requests;
}

void give_outcome(Call& call, int count, double seconds_left) {
  call.results.push(count);
  if (call.wants_list() && seconds_left >= 0) call.results.push(seconds_left);
}

// The idiom for a short sleep. It parks without keeping a stack.
void sleep_in_select(Call& call, double seconds) {
  const std::optional<double> slept = sleep_and_retry(call, seconds < 0 ? std::nullopt : std::optional(seconds));
  if (!slept) return;
  constexpr double clock_slack = 1e-4;
  if (seconds >= 0 && *slept + clock_slack >= seconds) return give_outcome(call, 0, 0);
  failed_with(EINTR);
  give_outcome(call, -1, seconds < 0 ? seconds : seconds - *slept);
}

void select_descriptors(Call& call) {
  DescriptorSets sets{{{POLLIN, POLLIN | POLLHUP | POLLERR}, {POLLOUT, POLLOUT | POLLERR}, {POLLPRI, POLLPRI}}};
  for (std::size_t index = 0; index < sets.size(); ++index) sets[index].load(call[index]);
  double seconds = call[3].is_defined() ? std::max(0.0, to_double(call[3])) : -1;
  if (!sets[0].variable && !sets[1].variable && !sets[2].variable) return sleep_in_select(call, seconds);

  std::vector<pollfd> requests = requests_of(sets);
  for (;;) {
    if (poll_descriptors(requests, seconds) < 0) return give_outcome(call, -1, seconds);
    if (std::any_of(requests.begin(), requests.end(), [](const pollfd& result) { return result.revents & POLLNVAL; })) {
      failed_with(EBADF);
      return give_outcome(call, -1, seconds);
    }
    // poll(2) reports a hang-up even to those who did not ask; select(2) goes on waiting.
    bool is_any_ready = false;
    for (pollfd& result : requests) {
      const auto counts = [&](const DescriptorSet& set) {
        return (result.events & set.wanted) && (result.revents & set.reported);
      };
      if (std::any_of(sets.begin(), sets.end(), counts)) is_any_ready = true;
      else if (result.revents) result.fd = -1;
    }
    if (is_any_ready || seconds == 0) break;
  }
  int count = 0;
  for (DescriptorSet& set : sets) count += set.keep_ready(requests);
  give_outcome(call, count, seconds);
}

}  // namespace

void install_select_builtins() {
  Package builtins = Package::builtins();
  builtins.define("select", [](Values arguments) { return select_output(arguments); });
  builtins.define_native("sselect", select_descriptors);
}

}  // namespace skein
