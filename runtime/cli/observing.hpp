// How the command lets a program be looked into: the dump on SIGQUIT, files that outlast a signal, and --inspect.
#pragma once

#include "runtime/cli/switches.hpp"

namespace skein {

class Scheduler;

void open_to_view(Scheduler& scheduler, const Switches& switches);  // Throws UsageError.

}  // namespace skein
