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
#include "vm/ops/tier.hpp"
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
  Count,
};

// The standard loop's labels are those of the ops, those of the specializations, and then these two.
constexpr std::size_t observed_label = std::size(handlers) + static_cast<std::size_t>(Specialization::Count);
constexpr std::size_t native_label = observed_label + 1;

std::size_t label_for(const Op& op, const Body& body) {
#define SPECIALIZATION(name, first_op)                                        \
  if (op.code == OpCode::first_op && op::specialized::name::suits(&op, body)) \
    return std::size(handlers) + static_cast<std::size_t>(Specialization::name);
#include "vm/ops/specializations.def"
#undef SPECIALIZATION
  return static_cast<std::size_t>(op.code);
}

// A signal, or memory to give back, can bring on the async check at any op. Before this one, a timeout or a handler
// that died would lose what has just been read.
bool stores_builtins_list(const Op* op, const Body& body) {
  using enum OpCode;
  return op != body.ops.data() && op[-1].code == call_builtin &&
         (op->code == assign_container || op->code == assign_list || op->code == unpack || op->code == append);
}

}  // namespace

void route(Op& op, const Body& body, Route way) {
  const std::size_t label = way == Route::Observed ? observed_label
                            : way == Route::Native ? native_label
                            : machine().optimize   ? label_for(op, body)
                                                   : static_cast<std::size_t>(op.code);
  op.entry = static_cast<std::uint16_t>(2 * label);
}

[[gnu::flatten]] void specialize(Body& body) {
  for (Op& op : body.ops) route(op, body, Route::Interpreted);
  if (machine().jit.mode == JitSettings::Mode::Eager) route(body.ops[0], body, Route::Observed);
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
      &&observe, &&attend, &&native, &&attend};
  Machine& vm = machine();
  Frame* frame = this;
  const Op* op = pc;
  op::Next next{op, *frame};

#define DISPATCH() goto* labels[op->entry + vm.diversion]
// The same, but past a route that has just been taken.
#define DISPATCH_PAST(label) \
  goto* labels[(op->entry == 2 * (label) ? 2 * static_cast<std::size_t>(op->code) : op->entry) + vm.diversion]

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

observe:
  frame->pc = op;
  jit::observe(op, *frame);
  DISPATCH_PAST(observed_label);

native:
  next = jit::run(op, *frame);
  if (!next.op) goto stopped;
  op = next.op;
  frame = next.frame;
  DISPATCH_PAST(native_label);

attend:
  frame->pc = op;
  vm.diversion = 0;
  run_destructors();
  if (stores_builtins_list(op, frame->body)) {
    vm.diversion = Machine::diverted;
    goto* labels[2 * static_cast<std::size_t>(op->code)];
  }
  if (vm.has_shrunk()) vm.give_back_memory();
  if (budget > 0) DISPATCH();
  jit::take_sample(op, frame->body);
  return Stop::OutOfBudget;

stopped:
  return std::exchange(vm.thread->must_stop, false) ? Stop::Parked : Stop::Transferred;
}

}  // namespace skein
