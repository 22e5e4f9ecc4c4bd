// What a scanner does for each character: test for the end, take it, and compare it.
#include "vm/jit/families.hpp"
#include "vm/ops/specializations.hpp"

namespace skein::jit {

using namespace x86;

namespace {

bool has_seen_string(const Translator& t, std::size_t operand) { return t.shape(operand).inner.meets(tags::strings); }

Gp read_string(Translator& t, Cell cell) {
  t.expect_misses();
  t.guard(cell, tags::strings);
  return t.bits(cell);
}

Gp read_narrow_string(Translator& t, const Cell& cell) {
  const Gp string = read_string(t, cell);
  t.guard_flags(string, At::string_utf8_flag);
  return string;
}

// Sets ZF if they have the same bytes. Long ones are left to the handler, unless their sizes differ.
void compare_bytes(Translator& t, Gp left, Gp right) {
  constexpr int longest = 16;
  const Gp left_data = t.new_register();
  const Label next = t.as.newLabel(), done = t.as.newLabel();
  t.as.cmp(left, right);
  t.as.short_().je(done);
  t.as.mov(ecx, ptr(left, At::string_size));
  t.as.cmp(ecx, ptr(right, At::string_size));
  t.as.short_().jne(done);
  t.as.cmp(ecx, longest);
  t.as.ja(t.miss());
  t.as.mov(left_data, ptr(left, At::string_data));
  t.as.mov(rdx, ptr(right, At::string_data));
  t.as.test(ecx, ecx);
  t.as.short_().jz(done);
  t.as.bind(next);
  t.as.movzx(eax, byte_ptr(left_data, rcx, 0, -1));
  t.as.cmp(al, byte_ptr(rdx, rcx, 0, -1));
  t.as.short_().jne(done);
  t.as.dec(ecx);
  t.as.jnz(next);
  t.as.bind(done);
}

}  // namespace

bool compare_strings(Translator& t) {
  if (!has_seen_string(t, 1) || !has_seen_string(t, 2)) return false;
  const Gp left = read_string(t, t.read(t.op->b, t.shape(1))), right = read_string(t, t.read(t.op->c, t.shape(2)));
  const Value* constant = op::specialized::constant_at(t.op->c, t.body);
  if (!constant || !constant->is_string() || !constant->as_string().is_ascii()) {
    t.as.mov(eax, ptr(left, At::flags));
    t.as.xor_(eax, ptr(right, At::flags));
    t.as.test(eax, At::string_utf8_flag << At::flag_shift);
    t.as.jnz(t.miss());
  }
  compare_bytes(t, left, right);
  put_condition(t, t.op->operation == Overload::StringEqual ? CondCode::kE : CondCode::kNE);
  return true;
}

bool length(Translator& t) {
  if (!has_seen_string(t, 1)) return false;
  const Gp string = read_narrow_string(t, t.read(t.op->b, t.shape(1))), size = t.new_register();
  t.as.mov(size.r32(), ptr(string, At::string_size));
  put(t, {Tag::Int, size});
  return true;
}

bool substring(Translator& t) {
  if (!op::specialized::OneCharacter::suits(t.op, t.body) || !has_seen_string(t, 1) ||
      !t.shape(2).inner.meets(Tag::Int))
    return false;
  const Gp string = read_narrow_string(t, t.read(t.op->b, t.shape(1)));
  Cell offset = t.read(t.op->c, t.shape(2));
  t.guard(offset, Tag::Int);
  const Gp index = t.bits(offset);
  const Datum character{Tag::Str, t.new_register()};
  t.as.mov(eax, ptr(string, At::string_size));
  t.as.cmp(index, rax);
  t.as.jae(t.miss());
  t.as.mov(rax, ptr(string, At::string_data));
  t.as.movzx(eax, byte_ptr(rax, index));
  t.as.mov(rdx, &CommonStrings::get());
  t.as.mov(character.bits, ptr(rdx, rax, 3, At::common_bytes));
  t.as.test(character.bits, character.bits);
  t.as.jz(t.miss());
  Cell target = t.target(t.shape(0));
  t.retain(character);
  t.store(target, character);
  return true;
}

}  // namespace skein::jit
