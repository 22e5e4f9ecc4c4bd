// `skein --serve`: a PSGI server with a Scheduler and a Runtime for each worker.
#pragma once

#include "runtime/cli/switches.hpp"

namespace skein {

// `words` are the application's file and any switches after it. Throws UsageError.
[[noreturn]] void serve(Switches switches, std::span<const std::string> words);

}  // namespace skein
