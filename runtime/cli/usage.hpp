// What the command says of itself.
#pragma once

#include "runtime/cli/switches.hpp"

namespace skein {

bool show_usage_if_asked(const Switches& switches);  // For -h and -v.
void report(const UsageError& error);

}  // namespace skein
