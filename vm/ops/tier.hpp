// Where the standard loop meets native code. vm/jit implements this.
#pragma once

#include "vm/ops/handler.hpp"

namespace skein::jit {

// For a new machine. Its objects are destroyed newest first, and native code has to outlast the stacks that are in it.
void prepare();
// The budget has run out before this op. That is how hot code is found, at no cost to the rest.
void take_sample(const Op* op, Body& body);
// For an op whose Route is Observed, before it runs.
void observe(const Op* op, Frame& frame);
// For one whose Route is Native. It gives the op at which the standard loop is to go on, or null, as a handler does.
op::Next run(const Op* op, Frame& frame);

}  // namespace skein::jit
