// Keeping modules whole under preemption. A module was written for one call at a time, and may keep its place in
// variables of its file, as JSON::PP does. So such a file is a monitor, but only while that matters:
//
//  - A thread that is preempted with one of its frames in its chain holds it, until it leaves or stops by itself.
//  - The file's subs then have a toll that brings on the async check, where a thread that has called in gives way.
//  - When a thread with such a frame is picked, the holder runs in its place.
//
// A file needs none of this if it writes no variable of its own outside `local`, or if it uses threads itself.
#pragma once

#include <vector>

#include "vm/bytecode/body.hpp"

namespace skein {

class Thread;

class Monitors {
 public:
  void enrol(Body& body);  // One that is in a module.
  bool is_any_held() const { return !held_.empty(); }

  void begin_slice(Thread& thread);
  std::size_t after_preemption(Thread& thread);  // Gives the depth of its chain.
  void release(const Thread& thread);
  void release_all();

  // At an early async check: whether the thread has just called into a module, and has to give way there.
  bool stops_at_entrance(Thread& running);
  // The thread itself if it may run, or else a holder that it waits for and that may.
  Thread& runner_for(Thread& picked);

 private:
  struct Monitor;
  struct Entry;
  struct Table;
  static Monitor* monitor_of(const Body& body);
  static Monitor* obstacle_to(Thread& thread);

  std::vector<Monitor*> held_;
};

}  // namespace skein
