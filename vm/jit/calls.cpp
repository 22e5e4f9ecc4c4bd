// Calls and returns between frames: what Frame::make, enter, finish and leave do, with a frame that is spare.
#include "vm/jit/families.hpp"
#include "vm/ops/specializations.hpp"

namespace skein::jit {

using namespace x86;

namespace {

constexpr int header = At::header_in_object;

bool is_simple(const Op& call) { return !call.has(Op::InScratch | Op::Spreads | Op::AssignedTo); }
unsigned want_of(const Op& call) { return call.flags & Op::WantMask; }

void make_current(Assembler& as, Gp counted) {
  as.mov(rax, ptr(machine_register, At::thread));
  as.mov(rax, ptr(rax, At::interpreter));
  as.mov(ptr(rax), counted);
}

void pass_arguments(Translator& t, Gp callee) {
  const Op& op = *t.op;
  if (want_of(op) == Op::WantOfCaller) {
    t.as.movzx(eax, byte_ptr(frame_register, At::want));
    t.as.mov(byte_ptr(callee, At::want), al);
  } else {
    t.as.mov(byte_ptr(callee, At::want), want_of(op));
  }
  t.as.mov(byte_ptr(callee, At::gives_boxes), op.has(Op::Aliases));
  t.as.mov(dword_ptr(callee, At::shifted), 0);
  t.as.lea(rax, ptr(frame_register, At::slots + op.b));
  t.as.mov(ptr(callee, At::arguments), rax);
  t.as.mov(qword_ptr(callee, At::argument_count), op.c);
}

void enter(Translator& t, Gp code) {
  Assembler& as = t.as;
  const Gp routine = t.new_register(), start = t.new_register(), callee = t.new_register();
  const auto of_body = [&](int offset, std::uint32_t size) { return ptr(routine, offset - header, size); };
  const auto load_or_miss = [&](Gp loaded, const Mem& pointer) {
    as.mov(loaded, pointer);
    as.test(loaded, loaded);
    as.jz(t.miss());
  };
  load_or_miss(routine, ptr(code, At::code_routine));
  as.cmp(of_body(At::form, 1), static_cast<int>(Routine::Form::Compiled));
  as.jne(t.miss());
  load_or_miss(start, of_body(At::native_start, 8));
  load_or_miss(callee, of_body(At::spare_frames, 8));

  as.mov(rax, ptr(callee, At::next_spare));
  as.mov(of_body(At::spare_frames, 8), rax);
  as.dec(of_body(At::spare_count, 4));
  as.mov(dword_ptr(callee, header + At::refs), 1);
  as.mov(ptr(callee, At::code), code);
  as.inc(dword_ptr(code, At::refs));
  as.mov(rax, ptr(code, At::code_captures));
  as.sub(rax, static_cast<int>(Space::Capture));
  as.mov(ptr(callee, At::base_of(Space::Capture)), rax);
  pass_arguments(t, callee);

  as.mov(rax, t.op);
  as.mov(ptr(frame_register, At::pc), rax);
  as.add(frame_register, header);
  as.mov(ptr(callee, At::back), frame_register);
  as.mov(frame_register, callee);
  as.add(callee, header);
  make_current(as, callee);
  as.mov(eax, of_body(At::toll, 4));
  as.sub(ptr(machine_register, At::budget), eax);
  as.jle(t.aside([&t] {
    t.as.mov(dword_ptr(machine_register, At::diversion), Machine::diverted);
    t.as.mov(rdi, frame_register);
    t.as.call(+[](Frame* frame) { return frame->body.ops.data(); });
    t.as.jmp(t.gates.leave);
  }));
  as.jmp(start);
  t.stop();
}

// From the op's MethodCache.
Gp find_method(Translator& t, Gp object) {
  const Cell cell{rdx};
  const Gp code = t.new_register();
  t.as.mov(cell.base, &t.body.constants[index_of(t.op->d) + 1]);
  t.as.cmp(cell.tag(), static_cast<int>(Tag::Object));
  t.as.jne(t.miss());
  t.as.mov(rdx, cell.bits());
  t.as.mov(eax, ptr(machine_register, At::generation));
  t.as.cmp(eax, ptr(rdx, At::cache_stamp - header));
  t.as.jne(t.miss());
  t.as.mov(rax, ptr(object, At::blessed_into));
  const Label found = t.as.newLabel();
  for (const int entry : At::cache_entries) {
    t.as.mov(code, ptr(rdx, entry + At::found_code - header));
    t.as.cmp(rax, ptr(rdx, entry - header));
    if (entry == At::cache_entries.back()) t.as.jne(t.miss());
    else t.as.short_().je(found);
  }
  t.as.bind(found);
  return code;
}

// Gives the first of the object's fields.
Gp fields_of(Translator& t, Gp object, const Body& method, const Op& binding) {
  const Label again = t.as.newLabel(), found = t.as.newLabel();
  t.as.mov(rdx, method.constants[index_of(binding.c)].counted());
  t.as.mov(rax, ptr(object, At::object_type));
  t.as.add(rax, header);
  t.as.bind(again);
  t.as.cmp(rax, rdx);
  t.as.short_().je(found);
  t.as.mov(rax, ptr(rax, At::class_parent - header));
  t.as.test(rax, rax);
  t.as.short_().jnz(again);
  t.as.jmp(t.miss());
  t.as.bind(found);
  const Gp fields = t.new_register();
  t.as.mov(fields, ptr(object, At::object_fields));
  return fields;
}

// It needs no frame, as nothing can see one. A toll would mean that the scheduler wants to hear of the call.
void inline_accessor(Translator& t, Gp code, Gp object) {
  const Body& accessor = *t.seen().accessor;
  t.as.mov(rax, static_cast<const Counted*>(&accessor));
  t.as.cmp(rax, ptr(code, At::code_routine));
  t.as.jne(t.miss());
  t.as.cmp(dword_ptr(rax, At::toll - header), 1);
  t.as.jne(t.miss());
  const std::optional<Reader> reader = as_reader(accessor);
  const Cell field = reader ? Cell{fields_of(t, object, accessor, *reader->binding),
                                   static_cast<std::int32_t>(reader->field) * At::value_size}
                            : find_field(t, object, *field_given_by(accessor));
  put_copy(t, field, t.seen().element);
}

void guard_simple_return(Translator& t, int items) {
  const Gp caller = rax;
  const auto require = [&](const Mem& field, int value) {
    t.as.cmp(field, value);
    t.as.jne(t.miss());
  };
  t.as.mov(caller, ptr(frame_register, At::back));
  t.as.test(caller, caller);
  t.as.jz(t.miss());
  require(byte_ptr(caller, At::is_frame - header), 1);
  require(dword_ptr(frame_register, header + At::refs), 1);
  t.as.movzx(eax, byte_ptr(frame_register, At::has_saves));
  if (items == 0) t.as.or_(eax, ptr(frame_register, At::scratch_size));
  t.as.or_(rax, ptr(frame_register, At::own_arguments));
  t.as.jnz(t.miss());
  if (items > 0) require(dword_ptr(frame_register, At::scratch_size), items);
  t.guard_uncounted(0, static_cast<int>(t.body.slot_count), t.seen().counted_slots);
  t.as.mov(rax, &t.body);
  t.as.cmp(dword_ptr(rax, At::spare_count), At::most_spares);
  t.as.jae(t.miss());
}

void hand_over(Assembler& as, const Datum& result) {
  if (result.tags.is_single()) as.mov(ecx, static_cast<int>(result.tags.first()));
  else as.mov(ecx, result.tag.r32());
  if (result.real.isValid()) as.movq(result_bits, result.real);
  else if (result.bits.isValid()) as.mov(result_bits, result.bits);
  else as.mov(result_bits, result.immediate.value_or(0));
  as.mov(result_tag.r32(), ecx);
}

// From here on the registers are no longer a cache.
void leave(Translator& t, const Datum& result) {
  Assembler& as = t.as;
  hand_over(as, result);
  for (std::uint32_t index = t.body.slot_count; index-- > 0;) {
    Cell slot = t.cell(operand_at(Space::Slot, index));
    t.clear(slot);
  }
  as.mov(rcx, ptr(frame_register, At::back));
  make_current(as, rcx);
  as.mov(rsi, ptr(frame_register, At::code));
  as.xor_(eax, eax);
  as.mov(ptr(frame_register, At::back), rax);
  as.mov(ptr(frame_register, At::code), rax);
  as.mov(ptr(frame_register, header + At::refs), eax);
  as.mov(ptr(frame_register, At::gives_boxes), al);
  as.mov(rdx, &t.body);
  as.mov(rax, ptr(rdx, At::spare_frames));
  as.mov(ptr(frame_register, At::next_spare), rax);
  as.mov(ptr(rdx, At::spare_frames), frame_register);
  as.inc(dword_ptr(rdx, At::spare_count));
  t.release({Tag::CodeRef, rsi});

  as.lea(frame_register, ptr(rcx, -header));
  as.mov(rcx, ptr(frame_register, At::body));
  as.mov(rcx, ptr(rcx, At::native_ways));
  as.test(rcx, rcx);
  as.jz(t.gates.receive);
  as.mov(rax, ptr(frame_register, At::pc));
  as.shr(rax, 1);
  as.jmp(qword_ptr(rcx, rax, 0, offsetof(Ways, landing)));
  t.stop();
}

}  // namespace

bool call(Translator& t) {
  if (!is_simple(*t.op)) return false;
  t.expect_misses();
  Gp code;
  if (const Value* named = op::specialized::constant_at(t.op->d, t.body); named && named->is(Tag::Glob)) {
    code = t.new_register();
    t.as.mov(rax, &named->as<Glob>());
    t.as.mov(rax, ptr(rax, At::glob_body));
    t.as.mov(code, ptr(rax, At::glob_code));
    t.as.test(code, code);
    t.as.jz(t.miss());
    t.guard_flags(code, Referent::OverloadsDeref);
  } else {
    code = t.container(t.read(t.op->d, t.shape(3)), Tag::CodeRef, Referent::OverloadsDeref);
  }
  enter(t, code);
  return true;
}

bool call_method(Translator& t) {
  if (!is_simple(*t.op)) return false;
  t.expect_misses();
  const Seen& seen = t.seen();
  const bool can_inline = seen.accessor && seen.position && want_of(*t.op) == static_cast<unsigned>(Want::Scalar) &&
                          !t.op->has(Op::Aliases);
  const bool inlines = can_inline && t.choose_case(1 + seen.has_called_others) == 0;
  Cell invocant = t.through_box(t.through_place(t.cell(t.op->b), seen.arguments), t.shape(1).outer);
  if (inlines) {
    const Gp object = seen.accessor->is_method ? t.container(invocant, Tag::ObjectRef, 0)
                                               : t.container(invocant, Tag::HashRef, unreadable);
    inline_accessor(t, find_method(t, object), object);
  } else {
    t.guard(invocant, tags::references);
    enter(t, find_method(t, t.bits(invocant)));
  }
  return true;
}

bool bind_fields(Translator& t) {
  const Gp fields = fields_of(t, t.container(t.cell(t.op->b), Tag::ObjectRef, 0), t.body, *t.op);
  t.as.sub(fields, static_cast<int>(Space::Field));
  t.as.mov(ptr(frame_register, At::base_of(Space::Field)), fields);
  return true;
}

bool return_value(Translator& t) {
  if (t.body.slot_count > most_slots_cleared_inline) return false;
  t.expect_misses();
  guard_simple_return(t, 0);
  leave(t, Consumed(t, t.op->b, t.shape(1), t.op->has(Op::Takes)).commit());
  return true;
}

bool return_list(Translator& t) {
  if (t.body.slot_count > most_slots_cleared_inline || t.body.is_lvalue) return false;
  t.expect_misses();
  guard_simple_return(t, 1);
  const Gp mark = t.bits(t.cell(t.op->b));
  t.as.test(mark, mark);
  t.as.jnz(t.miss());
  const Cell item{t.new_register()};
  t.as.mov(item.base, ptr(frame_register, At::scratch_data));
  t.as.mov(dword_ptr(frame_register, At::scratch_size), 0);
  leave(t, t.fetch(item));
  return true;
}

bool has_landing(const Op& op) { return (op.code == OpCode::call || op.code == OpCode::call_method) && is_simple(op); }

// See op::receive.
void translate_landing(Translator& t) {
  const Datum result{tags::any, result_bits, result_tag};
  t.keep(result);
  if (want_of(*t.op) == static_cast<unsigned>(Want::Void)) return t.release(result);
  if (want_of(*t.op) == static_cast<unsigned>(Want::Scalar)) return put(t, result);
  Cell end = extend_scratch(t);
  t.store(end, result);
}

}  // namespace skein::jit
