// The handlers as native code calls them, for whatever it has no form of its own for.
#pragma once

#include "vm/jit/gates.hpp"

namespace skein::jit {

struct Step {
  Onward (*function)(const Op* op, Frame& frame);
  bool may_run_next_op;  // It is a specialization.
};

// What the standard loop would do for the op.
Step step_for(const Op& op, const Body& body);

}  // namespace skein::jit
