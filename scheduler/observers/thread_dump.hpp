// What threads are doing, for a person to read.
#pragma once

#include <string>

#include "scheduler/core/scheduler.hpp"

namespace skein {

// Every thread, with those whose stacks are alike shown once. It runs no Perl.
std::string dump_threads(Scheduler& scheduler);
std::string describe_state(const Thread& thread);  // "running", "waiting for a channel"
// Its subs, outermost first, each after a semicolon: the form that flame graphs are drawn from.
std::string folded_stack(Continuation* top);
std::string name_of(const Frame& frame);  // Its sub's, or else its file's.
std::string printable(std::string text);  // With a question mark for each control character.

}  // namespace skein
