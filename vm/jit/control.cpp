// Conditions and loops.
#include "vm/jit/families.hpp"

namespace skein::jit {

using namespace x86;

namespace {

constexpr Tags testable = tags::undefined | tags::whole | tags::strings | tags::references;

// With the string in rax.
void test_string(Assembler& as, Gp truth, const Label& done) {
  as.mov(truth.r32(), ptr(rax, At::string_size));
  as.cmp(truth.r32(), 1);
  as.jne(done);
  as.mov(rax, ptr(rax, At::string_data));
  as.movzx(truth.r32(), byte_ptr(rax));
  as.sub(truth.r32(), '0');
}

// With the referent in rax. See Stash::is_known_to_lack_overloads.
void test_reference(Translator& t, Gp truth, const Label& done) {
  t.as.mov(truth.r32(), 1);
  t.as.mov(rax, ptr(rax, At::blessed_into));
  t.as.test(rax, rax);
  t.as.jz(done);
  t.as.mov(edx, ptr(machine_register, At::generation));
  t.as.cmp(edx, ptr(rax, At::stash_stamp));
  t.as.jne(t.miss());
  t.as.cmp(byte_ptr(rax, At::stash_knows_overloads), 0);
  t.as.je(t.miss());
  t.as.cmp(qword_ptr(rax, At::stash_overloads), 0);
  t.as.jne(t.miss());
}

// A register that is zero if the value is false.
Gp truth_of(Translator& t, Cell value, Tags seen) {
  if (!seen.within(testable)) t.expect_misses();
  if (seen.within(tags::whole)) t.guard(value, tags::whole);
  if (t.tags_of(value).within(tags::whole)) return t.bits(value);

  const Gp truth = t.new_register();
  const Label done = t.as.newLabel();
  const auto for_kind = [&](Tags kind, const auto& test) {
    if (!(seen & t.tags_of(value)).meets(kind)) return;
    const Label other = t.as.newLabel();
    t.as.lea(edx, ptr(rcx, -static_cast<int>(kind.first())));
    t.as.cmp(edx, static_cast<int>(kind.last()) - static_cast<int>(kind.first()));
    t.as.ja(other);
    test();
    t.as.jmp(done);
    t.as.bind(other);
  };
  t.as.movzx(ecx, value.tag());
  t.as.mov(rax, value.bits());
  for_kind(tags::whole, [&] { t.as.mov(truth, rax); });
  for_kind(tags::undefined, [&] { t.as.xor_(truth.r32(), truth.r32()); });
  for_kind(tags::strings, [&] { test_string(t.as, truth, done); });
  for_kind(tags::references, [&] { test_reference(t, truth, done); });
  t.as.jmp(t.miss());
  t.as.bind(done);
  return truth;
}

// A register that is zero if the value is undefined.
Gp definedness_of(Translator& t, Cell value) {
  t.guard(value, tags::plain | Tag::Absent);
  const Gp is_defined = t.new_register();
  t.as.xor_(is_defined.r32(), is_defined.r32());
  t.as.cmp(value.tag(), static_cast<int>(Tag::Absent));
  t.as.seta(is_defined.r8());
  return is_defined;
}

Gp answer(Translator& t, const Op* jump, const Cell& value, Tags seen) {
  return jump->code == OpCode::jump_if ? truth_of(t, value, seen) : definedness_of(t, value);
}

void branch_on(Translator& t, const Op* jump, Gp holds) {
  t.as.test(holds, holds);
  t.branch(jump, CondCode::kNE);
}

// A jump has two ways on, and so no one place to look for a destructor: it misses rather than free an object.
void drop_condition(Translator& t, Cell& operand, Tags seen) {
  if (seen.within(tags::uncounted | tags::strings)) t.guard(operand, tags::uncounted | tags::strings);
  if (t.tags_of(operand).meets(tags::counted - tags::strings)) {
    const Label harmless = t.as.newLabel();
    t.as.cmp(operand.tag(), static_cast<int>(Tag::NumericStr));
    t.as.short_().jbe(harmless);
    t.as.mov(rax, operand.bits());
    t.as.cmp(dword_ptr(rax, At::refs), 1);
    t.as.je(t.miss());
    t.as.bind(harmless);
  }
  t.discard(operand);
}

bool has_address(const Translator& t) { return space_of(t.op->b) != Space::Constant; }

void iterate_range(Translator& t, Cell& next) {
  t.guard(next, Tag::Int);
  Cell variable = t.target(t.shape(0));
  const Gp current = t.bits(next), following = t.new_register();
  t.as.cmp(current, t.cell(operand_after(t.op->b)).bits());
  t.go_if(CondCode::kG, t.op + 1);
  t.as.lea(following, ptr(current, 1));
  t.store(next, {Tag::Int, following});
  t.store(variable, {Tag::Int, current});
}

// The variable is an alias, and its one box moves along from element to element: see NextElement::move_on.
void move_alias_on(Translator& t, const Cell& item, Gp index) {
  Cell variable = t.cell(t.op->a), next = item, previous{item.base, -At::value_size};
  t.as.test(index, index);
  t.as.jz(t.miss());
  t.guard(next, tags::any - Tag::Absent - Tag::Box);
  t.guard(variable, Tag::Box);
  t.guard(previous, Tag::Box);
  const Gp box = t.bits(variable);
  t.as.cmp(box, previous.bits());
  t.as.jne(t.miss());
  t.as.mov(rax, std::uint64_t{static_cast<std::uint8_t>(Kind::Scalar)} << 32 | 2);  // Two references, and no flags.
  t.as.xor_(rax, ptr(box, At::refs));
  t.as.or_(rax, ptr(box, At::blessed_into));
  t.as.jnz(t.miss());
  const Cell inside{box, At::scalar_value};
  for (const auto& [to, from] : {std::pair{previous, inside}, {inside, item}}) {
    t.as.mov(rax, from.bits());
    t.as.movzx(edx, from.tag());
    t.as.mov(to.bits(), rax);
    t.as.mov(to.tag(), dl);
  }
  t.as.mov(item.bits(), box);
  t.as.mov(item.tag(), static_cast<int>(Tag::Box));
}

void copy_item(Translator& t, Cell item) {
  Cell variable = t.cell(t.op->a);
  t.guard(variable, tags::any - Tag::NumericStr);  // See op::carry_mark_back.
  t.guard(item, tags::any - Tag::Absent);
  const Datum copy = t.fetch(item);
  t.retain(copy);
  t.store(variable, copy);
}

// The end of the loop is left to the handler, and so are its own arrays, whose limits are negative.
void iterate_array(Translator& t, const Cell& items) {
  t.expect_misses();
  const Gp array = t.container(items, Tag::ArrayRef, Referent::Magical);
  Cell position = t.cell(operand_after(t.op->b));
  t.guard(position, Tag::Int);
  const Gp index = t.bits(position), following = t.new_register();
  const Cell item{t.new_register()};
  t.as.cmp(index, t.cell(operand_after(operand_after(t.op->b))).bits());
  t.as.jge(t.miss());
  t.as.mov(eax, ptr(array, At::array_size));
  t.as.cmp(index, rax);
  t.as.jae(t.miss());
  t.as.imul(item.base, index, At::value_size);
  t.as.add(item.base, ptr(array, At::array_data));
  if (t.op->has(Op::Aliases)) move_alias_on(t, item, index);
  else copy_item(t, item);
  t.as.lea(following, ptr(index, 1));
  t.store(position, {Tag::Int, following});
}

}  // namespace

bool can_tell_truth(Tags seen) { return seen.meets(testable); }

void put_condition(Translator& t, CondCode holds) {
  if (const Op* jump = t.jump_fed(OpCode::jump_if)) return t.branch(jump, holds);
  const Gp result = t.new_register();
  t.as.set(holds, al);
  t.as.movzx(result.r32(), al);
  put(t, {Tag::Bool, result});
}

void decide_jump(Translator& t, const Op* jump, const Cell& value, Tags seen) {
  if (!value.constant) return branch_on(t, jump, answer(t, jump, value, seen));
  const Gp holds = t.new_register();
  t.as.mov(holds, jump->code == OpCode::jump_if ? truth(*value.constant) : value.constant->is_defined());
  branch_on(t, jump, holds);
}

bool jump_if(Translator& t) {
  const Shape& seen = t.shape(1);
  if (!has_address(t) || (t.op->code == OpCode::jump_if && !can_tell_truth(seen.inner))) return false;
  Cell operand = t.cell(t.op->b);
  const Gp holds = answer(t, t.op, t.through_box(operand, seen.outer), seen.inner);
  if (t.op->has(Op::Takes)) drop_condition(t, operand, seen.outer);
  branch_on(t, t.op, holds);
  return true;
}

bool logical_not(Translator& t) {
  if (!has_address(t) || !can_tell_truth(t.shape(1).inner)) return false;
  const Gp truth = truth_of(t, t.read(t.op->b, t.shape(1)), t.shape(1).inner);
  t.as.test(truth, truth);
  put_condition(t, CondCode::kE);
  return true;
}

bool defined(Translator& t) {
  if (!has_address(t)) return false;
  Cell value = t.read(t.op->b, t.shape(1));
  t.guard(value, tags::plain | Tag::Absent);
  t.as.cmp(value.tag(), static_cast<int>(Tag::Absent));
  put_condition(t, CondCode::kA);
  return true;
}

bool begin_range(Translator& t) {
  if (!t.shape(1).inner.meets(Tag::Int) || !t.shape(2).inner.meets(Tag::Int)) return false;
  Cell from = t.read(t.op->b, t.shape(1)), to = t.read(t.op->c, t.shape(2));
  t.guard(from, Tag::Int);
  t.guard(to, Tag::Int);
  const Datum first = t.fetch(from), last{Tag::Int, t.bits(to)};
  t.as.cmp(last.bits, -1);  // It overflows for the largest Int, which the loop could not count past.
  t.as.jo(t.miss());
  Cell next = t.cell(t.op->a), limit = t.cell(operand_after(t.op->a));
  t.store(next, first);
  t.store(limit, last);
  return true;
}

bool iterate(Translator& t) {
  const bool has_counted = t.shape(1).outer.meets(Tag::Int);
  const bool has_walked = t.shape(1).outer.meets(Tag::ArrayRef);
  if (!has_counted && !has_walked) return false;
  Cell state = t.cell(t.op->b);
  if (t.choose_case(has_counted + has_walked) == 0 && has_counted) iterate_range(t, state);
  else iterate_array(t, state);
  t.jump(t.op);
  return true;
}

}  // namespace skein::jit
