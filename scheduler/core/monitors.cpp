#include "scheduler/core/monitors.hpp"

#include <algorithm>
#include <unordered_map>

#include "scheduler/core/thread.hpp"
#include "vm/bytecode/file_state.hpp"
#include "vm/exec/chain_walk.hpp"

namespace skein {
namespace {

constexpr std::int32_t open_toll = 1, closed_toll = open_toll + Machine::early_check;

ChainWalk<Frame> frames_of(Thread& thread) { return frames_from(thread.interpreter->continuation(), Links::Known); }

// A sub or a class of Skein's.
bool is_about_threads(const Value& constant) {
  if (constant.is_string()) return constant.as_string().view().starts_with("Skein::");
  const Code* code = constant.is(Tag::Glob) ? constant.as<Glob>().body->code.get() : nullptr;
  return code && code->full_name().starts_with("Skein::");
}

}  // namespace

struct Monitors::Entry : Object, Link<Entry> {
  Entry(Body& member, Monitor& whole) : body(member), monitor(whole) {}

  Body& body;  // Which owns this.
  Monitor& monitor;
};

struct Monitors::Monitor : Object {
  void set_tolls(std::int32_t toll) {
    for (Entry& entry : entries) entry.body.toll = toll;
  }

  FileState state;
  bool uses_threads = false;
  Chain<Entry> entries;
  Thread* holder = nullptr;
  const Body* entrance = nullptr;  // Of the holder's outermost frame. It is only compared.
  bool is_wanted = false;          // By another thread.
};

struct Monitors::Table : Object {
  std::unordered_map<std::string, Ref<Monitor>> by_file;
};

void Monitors::enrol(Body& body) {
  Ref<Monitor>& monitor = machine().state<Table>().by_file[std::string(body.sites.front().file->view())];
  if (!monitor) monitor = make<Monitor>();
  monitor->state.add(body);
  monitor->uses_threads |= std::ranges::any_of(body.constants, is_about_threads);
  const Ref<Entry> entry = make<Entry>(body, *monitor);
  monitor->entries.push_back(*entry);
  body.monitor_entry = entry;
}

Monitors::Monitor* Monitors::monitor_of(const Body& body) {
  Monitor* const monitor = body.monitor_entry ? &static_cast<Entry&>(*body.monitor_entry).monitor : nullptr;
  return monitor && monitor->state.is_kept() && !monitor->uses_threads ? monitor : nullptr;
}

// The holder still pays at the sub that it came in by, so that it cannot leave and come back unnoticed.
void Monitors::begin_slice(Thread& thread) {
  if (std::exchange(thread.is_at_entrance_, false) && is_any_held()) {
    machine().budget -= Machine::early_check;  // It may have to wait again.
    machine().diversion = Machine::diverted;
  }
  for (Monitor* monitor : held_)
    if (monitor->holder == &thread)
      for (Entry& entry : monitor->entries)
        entry.body.toll = &entry.body == monitor->entrance ? closed_toll : open_toll;
}

std::size_t Monitors::after_preemption(Thread& thread) {
  release(thread);
  std::size_t depth = 0;
  for (const Frame& frame : frames_of(thread)) {
    Monitor* const monitor = depth++ == 0 && thread.is_at_entrance_ ? nullptr : monitor_of(frame.body);
    if (monitor && !monitor->holder) {
      monitor->holder = &thread;
      monitor->set_tolls(closed_toll);
      held_.push_back(monitor);
    }
    if (monitor && monitor->holder == &thread) monitor->entrance = &frame.body;
  }
  return depth;
}

void Monitors::release(const Thread& thread) {
  std::erase_if(held_, [&](Monitor* monitor) {
    if (monitor->holder != &thread) return false;
    monitor->holder = nullptr;
    monitor->is_wanted = false;
    monitor->set_tolls(open_toll);
    return true;
  });
}

void Monitors::release_all() {
  while (is_any_held()) release(*held_.front()->holder);
}

bool Monitors::stops_at_entrance(Thread& running) {
  Frame* const called = as_frame(running.interpreter->continuation());
  if (!called || called->pc != called->body.ops.data() || called->body.toll == open_toll) return false;
  Monitor* const monitor = monitor_of(called->body);
  if (!monitor) return false;
  if (monitor->holder == &running) {
    for (const Frame& frame : frames_from(called->known_back(), Links::Known))
      if (monitor_of(frame.body) == monitor) return false;
    if (!monitor->is_wanted) return false;
  }
  return running.is_at_entrance_ = true;
}

Monitors::Monitor* Monitors::obstacle_to(Thread& thread) {
  for (const Frame& frame : frames_of(thread))
    if (Monitor* monitor = monitor_of(frame.body); monitor && monitor->holder && monitor->holder != &thread)
      return monitor;
  return nullptr;
}

Thread& Monitors::runner_for(Thread& picked) {
  // One that has not gone in yet can be unwound, or run a signal's handler, where it stands.
  if (picked.is_at_entrance_ && picked.is_interrupted() && picked.can_be_interrupted()) return picked;
  std::vector<Thread*> waiting{&picked};
  while (Monitor* obstacle = obstacle_to(*waiting.back())) {
    obstacle->is_wanted = true;
    // In a ring, the last is let in.
    if (std::ranges::count(waiting, obstacle->holder) > 0) obstacle->holder = waiting.back();
    else waiting.push_back(obstacle->holder);
  }
  return *waiting.back();
}

}  // namespace skein
