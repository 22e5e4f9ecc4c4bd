// The switches that have to do with the scheduler: preemption, policies, the clock, recording, and --explore.
#pragma once

#include "runtime/cli/switches.hpp"

namespace skein {

class Scheduler;

// Each throws UsageError. A replay brings its own seed and clock, which go into `switches`.
void configure_scheduler(Scheduler& scheduler, Switches& switches);
void check_preemption(const SchedulingSwitches& wanted);
// Returns, with the switches set for one schedule, in a fresh process for each. The first process reports and exits.
void explore(Switches& switches);

}  // namespace skein
