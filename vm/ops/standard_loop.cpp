// The two ways to run a Frame: one op at a time, and the standard loop. Both call the same handlers.
#include "vm/ops/arithmetic.hpp"
#include "vm/ops/calls.hpp"
#include "vm/ops/containers.hpp"
#include "vm/ops/control.hpp"
#include "vm/ops/elements.hpp"
#include "vm/ops/lists.hpp"
#include "vm/ops/loops.hpp"
#include "vm/ops/specializations.hpp"
#include "vm/ops/specialize.hpp"
#include "vm/ops/variables.hpp"

namespace skein {
namespace {

using OpHandler = const Op* (*)(const Op*, Frame&);

constexpr OpHandler handlers[] = {
#define OP(name, ...) [](const Op* op, Frame& frame) -> const Op* { return op::name(op, frame); },
#include "vm/bytecode/op_table.def"
#undef OP
};

enum class Specialization : std::uint8_t {
#define SPECIALIZATION(name, first_op) name,
#include "vm/ops/specializations.def"
#undef SPECIALIZATION
};

// The standard loop's labels are those of the ops, and then those of the specializations.
std::size_t label_for(const Op& op, const Body& body) {
#define SPECIALIZATION(name, first_op)                                        \
  if (op.code == OpCode::first_op && op::specialized::name::suits(&op, body)) \
    return std::size(handlers) + static_cast<std::size_t>(Specialization::name);
#include "vm/ops/specializations.def"
#undef SPECIALIZATION
  return static_cast<std::size_t>(op.code);
}

}  // namespace

void specialize(Body& body) {
  const bool optimizes = machine().optimize;
  for (Op& op : body.ops)
    op.entry = static_cast<std::uint16_t>(2 * (optimizes ? label_for(op, body) : static_cast<std::size_t>(op.code)));
}

bool Frame::eval(Interpreter& interpreter) {
  const Op* next = handlers[static_cast<std::size_t>(pc->code)](pc, *this);
  if (next) {
    static_cast<Frame*>(interpreter.continuation())->pc = next;
    run_destructors();
  }
  return interpreter.continuation() != nullptr;
}

// Computed goto gives each op a jump of its own to predict. Every other entry of the table is `attend`: setting
// Machine::diversion sends the next dispatch there, so no op has to test for destructors or the async check.
[[gnu::flatten]] Stop Frame::run(Interpreter& /*interpreter*/, Budget& budget) {
  static const void* const labels[] = {
#define OP(name, ...) &&do_##name, &&attend,
#include "vm/bytecode/op_table.def"
#undef OP
#define SPECIALIZATION(name, first_op) &&try_##name, &&attend,
#include "vm/ops/specializations.def"
#undef SPECIALIZATION
  };
  Machine& vm = machine();
  Frame* frame = this;
  const Op* op = pc;
  op::Next next{op, *frame};

#define DISPATCH() goto* labels[op->entry + vm.diversion]

  DISPATCH();
#define OP(name, ...)                                        \
  do_##name : frame->pc = op;                                \
  if constexpr (effects_of(OpCode::name) & Effect::Leaves) { \
    next = op::name(op, *frame);                             \
    if (!next.op) [[unlikely]]                               \
      goto stopped;                                          \
    op = next.op;                                            \
    frame = next.frame;                                      \
  } else {                                                   \
    op = op::name(op, *frame);                               \
  }                                                          \
  DISPATCH();
#include "vm/bytecode/op_table.def"
#undef OP

#define SPECIALIZATION(name, first_op)                                                     \
  try_##name : if (const Op* after = op::specialized::name::take(op, *frame)) [[likely]] { \
    op = after;                                                                            \
    DISPATCH();                                                                            \
  }                                                                                        \
  goto do_##first_op;
#include "vm/ops/specializations.def"
#undef SPECIALIZATION

attend:
  frame->pc = op;
  vm.diversion = 0;
  run_destructors();
  if (vm.has_shrunk()) vm.give_back_memory();
  if (budget <= 0) return Stop::OutOfBudget;
  DISPATCH();

stopped:
  return std::exchange(vm.thread->must_stop, false) ? Stop::Parked : Stop::Transferred;
}

}  // namespace skein
