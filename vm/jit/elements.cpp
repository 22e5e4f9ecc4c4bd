// Elements of arrays, and of hashes by a constant key. Hashes that were filled in the same order have each key in the
// same place, so a field is a comparison of pointers and a load.
#include "vm/jit/families.hpp"
#include "vm/ops/specializations.hpp"

namespace skein::jit {

using namespace x86;

namespace {

bool can_find(const Op& op, const Seen& seen, const Body& body) {
  return is_of_hash(op) ? constant_key(op, body) && seen.position : seen.operands[2].inner.meets(Tag::Int);
}

Cell find_in_array(Translator& t, Gp array) {
  Cell key = t.read(t.op->c, t.shape(2));
  t.guard(key, Tag::Int);
  const Gp index = t.bits(key);
  const Cell slot{t.new_register()};
  t.as.mov(eax, ptr(array, At::array_size));
  t.as.mov(slot.base, index);
  if (key.constant && key.constant->as_int() < 0) t.as.add(slot.base, rax);
  t.as.cmp(slot.base, rax);
  t.as.jae(t.miss());
  t.as.shl(slot.base, std::countr_zero(sizeof(Value)));
  t.as.add(slot.base, ptr(array, At::array_data));
  return slot;
}

}  // namespace

bool can_find_element(const Translator& t) { return can_find(*t.op, t.seen(), t.body); }

Cell find_field(Translator& t, Gp hash, const String& key) {
  const std::uint32_t position = t.seen().position.value_or(0);
  const Gp entries = t.new_register();
  t.as.cmp(dword_ptr(hash, At::hash_used), position);
  t.as.jbe(t.miss());
  t.as.mov(entries, ptr(hash, At::hash_entries));
  t.as.mov(rax, static_cast<const Counted*>(&key));
  std::int64_t offset = std::int64_t{position} * std::int64_t{sizeof(Hash::Entry)};
  if (!std::in_range<std::int32_t>(offset + At::value_size * 2)) {
    t.as.mov(rdx, std::exchange(offset, 0));
    t.as.add(entries, rdx);
  }
  t.as.cmp(rax, ptr(entries, static_cast<std::int32_t>(offset) + At::entry_key));
  t.as.jne(t.miss());
  return {entries, static_cast<std::int32_t>(offset) + At::entry_slot};
}

Cell find_element(Translator& t, const Cell& reference, unsigned excluded) {
  if (!is_of_hash(*t.op)) return find_in_array(t, t.container(reference, Tag::ArrayRef, excluded));
  return find_field(t, t.container(reference, Tag::HashRef, excluded), *constant_key(*t.op, t.body));
}

Cell find_element(Translator& t, unsigned excluded) { return find_element(t, t.read(t.op->b, t.shape(1)), excluded); }

bool element(Translator& t) {
  if (!can_find_element(t)) return false;
  put_copy(t, find_element(t, unreadable), t.seen().element);
  return true;
}

bool element_store(Translator& t) {
  if (!can_find_element(t)) return false;
  Cell slot = find_element(t, unwritable);
  if (is_of_hash(*t.op)) t.guard(slot, tags::any - Tag::Absent);
  Cell variable = t.variable(slot, t.seen().element);
  Consumed value(t, t.op->d, t.shape(3), t.op->has(Op::Takes));
  t.store(variable, value.commit());
  return true;
}

bool element_vivify(Translator& t) {
  const Shape& seen = t.seen().element;
  if (!can_find_element(t) || !seen.inner.meets(tags::references)) return false;
  // In `$a->[1]{key}` the inner container is only borrowed.
  const bool borrows = op::specialized::ElementOfElement::suits(t.op, t.body) && t.seen_next().has_been_usual &&
                       !t.seen_next().has_been_unusual && can_find(t.op[1], t.seen_next(), t.body);
  const Cell value = t.through_box(find_element(t, unwritable), seen.outer);
  if (borrows) {
    t.fuse_next();
    put_copy(t, find_element(t, value, unreadable), t.seen().element);
    return true;
  }
  const Datum reference = t.plain(value, seen.inner & tags::references, tags::references);
  Cell target = t.target(t.shape(0));
  t.retain(reference);
  t.store(target, reference);
  return true;
}

bool array_size(Translator& t) {
  if (!t.shape(1).inner.meets(Tag::ArrayRef)) return false;
  const Gp array = t.container(t.read(t.op->b, t.shape(1)), Tag::ArrayRef, unreadable), size = t.new_register();
  t.as.mov(size.r32(), ptr(array, At::array_size));
  if (t.op->code == OpCode::last_index) t.as.dec(size);
  put(t, {Tag::Int, size});
  return true;
}

bool append(Translator& t) {
  if (t.op->has(Op::InScratch) || t.op->c != 1 || !t.shape(3).inner.meets(Tag::ArrayRef)) return false;
  t.expect_misses();
  const Gp array = t.container(t.read(t.op->d, t.shape(3)), Tag::ArrayRef, unwritable), size = t.new_register();
  t.as.mov(size.r32(), ptr(array, At::array_size));
  t.as.cmp(size.r32(), ptr(array, At::array_capacity));
  t.as.je(t.miss());
  Cell end{t.new_register(), 0, -1, {tags::uncounted}};
  t.as.imul(end.base, size, At::value_size);
  t.as.add(end.base, ptr(array, At::array_data));
  Cell target = t.target(t.shape(0));
  t.as.inc(size);
  t.as.mov(ptr(array, At::array_size), size.r32());
  t.store(end, Consumed(t, t.op->b, {}, true).commit());
  t.store(target, {Tag::Int, size});
  return true;
}

}  // namespace skein::jit
