// skein --serve, and the instances of any server that the command runs.
#pragma once

#include "runtime/cli/launch.hpp"

namespace skein {

// Lets the program start instances, which get `switches`.
void allow_instances(Launch& program, const Switches& switches);

// `words` are the name of the PSGI file and any more switches. Gives the exit status.
int serve(Switches switches, std::span<const std::string> words);

}  // namespace skein
