// Loop controls that start in C++ rather than at an op.
#pragma once

#include "vm/exec/thread_state.hpp"

namespace skein::op {

// Fails, as the op does, if there is nowhere to go.
[[noreturn]] void jump_from_native(PendingUnwind::Reason reason);

}  // namespace skein::op
