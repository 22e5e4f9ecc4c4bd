#include "vm/jit/gates.hpp"

#include <ranges>

#include "vm/jit/offsets.hpp"

namespace skein::jit {
namespace {

using namespace x86;

// In the order that CodeSpace::describe_frames gives.
constexpr std::array<Gp, 6> kept_by_callee{rbx, rbp, r12, r13, r14, r15};
constexpr std::array<Gp, 7> kept_by_caller{rcx, rsi, rdi, r8, r9, r10, r11};

Onward receive_result(Frame* frame, std::uint64_t bits, std::uint64_t tag) {
  const Op* next = op::receive(*frame, Value::place(static_cast<Tag>(tag), std::bit_cast<Value*>(bits)));
  return {reinterpret_cast<std::uintptr_t>(next) + machine().diversion, frame};
}

}  // namespace

void emit_dispatch(Assembler& as, const void* leave) {
  as.mov(frame_register, rdx);
  as.test(al, Machine::diverted);
  as.jnz(leave);
  as.test(rax, rax);
  as.jz(leave);
  as.mov(rcx, ptr(frame_register, At::body));
  as.mov(rcx, ptr(rcx, At::native_ways));
  as.test(rcx, rcx);
  as.jz(leave);
  as.mov(rdx, rax);
  as.shr(rdx, 1);
  as.jmp(qword_ptr(rcx, rdx, 0, offsetof(Ways, entry)));
}

std::optional<Gates> Gates::build(CodeSpace& space) {
  if (!space.is_open()) return std::nullopt;
  asmjit::CodeHolder code;
  space.begin(code);
  Assembler as(&code);
  const auto here = [&] { return reinterpret_cast<void*>(code.baseAddress() + as.offset()); };
  Gates gates{};

  gates.leave = here();
  as.and_(rax, ~std::int64_t{Machine::diverted});
  as.mov(rdx, frame_register);
  as.pop(rcx);
  for (const Gp& kept : kept_by_callee | std::views::reverse) as.pop(kept);
  as.ret();

  // It is not first, because UBSan reads the bytes before a function that is called through a pointer.
  gates.enter = reinterpret_cast<decltype(enter)>(here());
  for (const Gp& kept : kept_by_callee) as.push(kept);
  as.push(rax);  // To align the stack.
  as.mov(frame_register, rdi);
  as.mov(machine_register, rsi);
  as.jmp(rdx);

  gates.receive = here();
  as.mov(rdi, frame_register);
  as.mov(rsi, result_bits);
  as.mov(rdx, result_tag);
  as.call(&receive_result);
  gates.dispatch = here();
  emit_dispatch(as, gates.leave);

  gates.destroy = here();
  as.mov(ptr(frame_register, At::pc), rdx);
  for (const Gp& kept : kept_by_caller) as.push(kept);
  as.mov(rdi, rax);
  as.call(&skein::destroy);
  for (const Gp& kept : kept_by_caller | std::views::reverse) as.pop(kept);
  as.ret();

  if (!space.install(code, "skein::jit::Gates")) return std::nullopt;
  return gates;
}

}  // namespace skein::jit
