#include "vm/ops/control.hpp"

namespace skein::op {

const Op* catch_error(const Op* op, Frame& frame) {
  return put(op, frame, std::exchange(thread_variables().unwind, {}).payload);
}

const Op* set_error(const Op* op, Frame& /*frame*/) {
  ThreadVariables& variables = thread_variables();
  Value error = std::exchange(variables.unwind, {}).payload;
  if (machine().has_tied_specials) machine().glob("@").scalar().set(error);
  variables.error = std::move(error);
  return op + 1;
}

}  // namespace skein::op
