#include "vm/jit/steps.hpp"

#include "vm/ops/containers.hpp"
#include "vm/ops/specializations.hpp"
#include "vm/ops/variables.hpp"

namespace skein::jit {
namespace {

[[gnu::always_inline]] inline Onward onward(const Op* next, Frame* frame) {
  return {reinterpret_cast<std::uintptr_t>(next) + machine().diversion, frame};
}

template <OpCode code, auto handler>
[[gnu::flatten]] Onward run_handler(const Op* op, Frame& frame) {
  frame.pc = op;
  if constexpr (effects_of(code) & Effect::Leaves) {
    const op::Next next = handler(op, frame);
    return onward(next.op, next.frame);
  } else {
    return onward(handler(op, frame), &frame);
  }
}

constexpr std::array handlers{
#define OP(name, ...) &run_handler<OpCode::name, op::name>,
#include "vm/bytecode/op_table.def"
#undef OP
};

template <class Specialization, OpCode code>
[[gnu::flatten]] Onward run_specialization(const Op* op, Frame& frame) {
  if (const Op* next = Specialization::take(op, frame)) [[likely]]
    return onward(next, &frame);
  const auto handler = handlers[static_cast<std::size_t>(code)];
  return handler(op, frame);
}

}  // namespace

Step step_for(const Op& op, const Body& body) {
#define SPECIALIZATION(name, first_op)                                        \
  if (op.code == OpCode::first_op && op::specialized::name::suits(&op, body)) \
    return {&run_specialization<op::specialized::name, OpCode::first_op>, true};
#include "vm/ops/specializations.def"
#undef SPECIALIZATION
  return {handlers[static_cast<std::size_t>(op.code)], false};
}

}  // namespace skein::jit
