#include "scheduler/observers/thread_dump.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "scheduler/core/tenant.hpp"
#include "scheduler/observers/observers.hpp"
#include "vm/exec/chain_walk.hpp"

namespace skein {
namespace {

constexpr std::size_t most_frames = 40, most_named = 4;

struct Group {
  std::string state, stack, members;
  std::size_t count = 0;
  double shortest_wait = never, longest_wait = 0;
};

// Calls `visit` with each of its innermost frames, and how many like ones, of a recursion, follow that. False if there
// are more.
template <class Visit>
bool for_each_call(const Thread& thread, const Visit& visit) {
  const Frame* last = nullptr;
  std::size_t repeats = 0, count = 0;
  for (const Frame& frame : frames_from(thread.interpreter->continuation(), Links::Known)) {
    if (last && last->pc == frame.pc) {
      ++repeats;
      continue;
    }
    if (last) visit(*last, std::exchange(repeats, 0));
    if (count++ == most_frames) return false;
    last = &frame;
  }
  if (last) visit(*last, repeats);
  return true;
}

std::string stack_of(const Thread& thread) {
  std::string text;
  const bool is_whole = for_each_call(thread, [&](const Frame& frame, std::size_t repeats) {
    text += "    " + (frame.body.role == Body::Role::Sub ? printable(frame.code().full_name()) + " " : "") + "at " +
            printable(frame.site().file->to_utf8()) + " line " + std::to_string(frame.site().line) +
            (repeats ? " (" + std::to_string(repeats + 1) + " calls)\n" : "\n");
  });
  return is_whole ? text : text + "    ...\n";
}

// Equal for threads that would be described alike, and far quicker to make than that description.
std::string key_of(const Thread& thread) {
  std::string key(1, static_cast<char>(thread.state()));
  const auto add = [&](auto word) { key.append(reinterpret_cast<const char*>(&word), sizeof(void*)); };
  add(thread.awaited());
  for_each_call(thread, [&](const Frame& frame, std::size_t repeats) { add(frame.pc), add(repeats); });
  return key;
}

void add_member(Group& group, Thread& thread) {
  if (++group.count <= most_named) {
    const std::string name = printable(thread_name(thread));
    group.members +=
        (group.count > 1 ? ", " : "") + std::to_string(thread.id) + (name.empty() ? "" : " (" + name + ")");
  }
  if (!thread.awaited()) return;
  group.shortest_wait = std::min(group.shortest_wait, thread.seconds_blocked());
  group.longest_wait = std::max(group.longest_wait, thread.seconds_blocked());
}

std::string in_tenths(double seconds) {
  const auto tenths = static_cast<std::uint64_t>(seconds * 10);
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

std::string counted(std::size_t count) { return std::to_string(count) + (count == 1 ? " thread" : " threads"); }

std::string text_of(const Group& group) {
  std::string text = group.count == 1
                         ? "thread " + group.members
                         : counted(group.count) + " [" + group.members + (group.count > most_named ? ", ...]" : "]");
  text += ": " + group.state;
  if (group.shortest_wait != never) {
    const std::string least = in_tenths(group.shortest_wait), most = in_tenths(group.longest_wait);
    text += ", for " + (least == most ? most : least + " to " + most) + " s";
  }
  return text + "\n" + group.stack;
}

}  // namespace

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 127; }, '?');
  return text;
}

std::string describe_state(const Thread& thread) {
  if (thread.awaited()) return std::string("waiting for ") + thread.awaited()->description;
  return thread.state() == Thread::State::Running ? "running" : "ready";
}

std::string name_of(const Frame& frame) {
  return frame.body.role == Body::Role::Sub ? frame.code().full_name() : frame.site().file->to_utf8();
}

std::string folded_stack(Continuation* top) {
  constexpr std::size_t deepest = 128;
  std::string stack;
  std::size_t depth = 0;
  for (const Frame& frame : frames_from(top, Links::Known)) {
    if (++depth > deepest) break;
    std::string name = name_of(frame);
    std::ranges::replace_if(name, [](char letter) { return letter == ';' || letter == '\n'; }, '_');
    stack.insert(0, ";" + name);
  }
  return stack;
}

std::string dump_threads(Scheduler& scheduler) {
  scheduler.read_rough_clock();
  std::map<std::string, Group> by_text;
  std::unordered_map<std::string, Group*> by_key;
  std::vector<const Group*> groups;
  std::size_t count = 0;
  for (Tenant* tenant : scheduler.tenants()) {
    const Machine::Activation active(tenant->machine());
    for (Thread& thread : tenant->live_threads()) {
      Group*& group = by_key[key_of(thread)];
      if (!group) {
        const Group fresh{describe_state(thread), stack_of(thread), ""};
        const auto [entry, is_new] = by_text.try_emplace(fresh.state + fresh.stack, fresh);
        group = &entry->second;
        if (is_new) groups.push_back(group);
      }
      add_member(*group, thread);
      ++count;
    }
  }
  std::string text = "Process " + std::to_string(::getpid()) + " has " + counted(count) + ".\n";
  for (const Group* group : groups) text += "\n" + text_of(*group);
  return text;
}

}  // namespace skein
