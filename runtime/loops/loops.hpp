// The run loops that --runops can choose, beside the standard one and the plain RunLoop that `step` is.
#pragma once

#include <memory>
#include <string>

#include "vm/exec/run_loop.hpp"

namespace skein {

class Guide;

// Prints each op on STDERR, with its thread, its line and the values of its operands.
std::unique_ptr<RunLoop> make_trace_loop();
// Prints time by thread, sub and line on STDERR at the end. Folded stacks go to that file, or after the tables.
// If they cannot be written, it says so and sets `has_lost_output`.
std::unique_ptr<RunLoop> make_profile_loop(std::string folded_stacks_path, bool& has_lost_output);
// Tells the guide what each op may share with other threads.
std::unique_ptr<RunLoop> make_access_loop(Guide& guide);

}  // namespace skein
