// The ways into and out of native code, which all of a runtime's bodies share, and the registers that they agree on.
#pragma once

#include <asmjit/x86.h>

#include "vm/jit/code_space.hpp"
#include "vm/ops/handler.hpp"

namespace skein::jit {

namespace x86 = asmjit::x86;
using asmjit::Label;

constexpr x86::Gp frame_register = x86::rbx, machine_register = x86::r12;
constexpr x86::Gp result_bits = x86::r13, result_tag = x86::r14;  // What a return hands to its caller.

// Where a frame goes on at one op. Each body that has been compiled has a table of these, and Body::native_ways plus
// half an op's address is the address of its row.
struct Ways {
  const void* entry;    // With the op in rax.
  const void* landing;  // With the result of the call that the op is.
};
static_assert(2 * sizeof(Ways) == sizeof(Op));

// What a handler has given, as native code wants it: in rax and rdx.
struct Onward {
  std::uintptr_t op;  // Plus Machine::diversion, so that one comparison tells whether to go straight on.
  Frame* frame;
};

struct Gates {
  // Null if there is no executable memory.
  static std::optional<Gates> build(CodeSpace& space);

  Onward (*enter)(Frame* frame, Machine* machine, const void* code);
  const void* leave;     // To the standard loop, with its next op in rax.
  const void* dispatch;  // With an Onward: to native code for that op, or else `leave`.
  const void* receive;   // The landing that suits any call.
  const void* destroy;   // Called with a cell in rax and the op in rdx. It keeps the other general registers.
};

void emit_dispatch(x86::Assembler& as, const void* leave);

}  // namespace skein::jit
