#include "vm/ops/elements.hpp"

#include "vm/exec/saved.hpp"
#include "vm/object/glob_scalar.hpp"
#include "vm/ops/arithmetic.hpp"
#include "vm/ops/deletion.hpp"
#include "vm/semantics/dereference.hpp"

namespace skein::op {
namespace {

std::int64_t index_from(const Value& key) {
  if (peek(key).is_reference() && !is_overloaded(peek(key)))
    warn(Warning::Misc, "Use of reference \"" + to_utf8(key) + "\" as array index");
  return to_int(key);
}

// Calls `action` with the container and a key of the type that goes with it.
template <class Action>
auto with_element(const Op* op, Frame& frame, const Action& action) {
  if (op->has(Op::OfHash)) return action(*hash_operand(op, frame[op->b]), frame[op->c]);
  const Ref<Array> array = array_operand(op, frame[op->b]);
  return action(*array, index_from(frame[op->c]));
}

// For a key that is used twice, and must not warn or call its overloading twice.
Value converted_once(const Hash& hash, const Value& key) {
  return hash.has(Referent::Magical) ? load(key) : Value(to_string(key));
}
std::int64_t converted_once(const Array& /*array*/, std::int64_t index) { return index; }

// What the inline paths leave to be made in a plain container: an integer's element of a hash, or the next of an array.
Value* slot_to_make(const Op* op, Frame& frame) {
  const Value& key = peek(frame[op->c]);
  if (!key.is_int()) return nullptr;
  if (Hash* hash = op->has(Op::OfHash) ? plain_hash(frame[op->b], unwritable) : nullptr)
    return &hash->slot(*to_string(key));
  Array* array = op->has(Op::OfHash) ? nullptr : plain_array(frame[op->b], unwritable);
  if (!array || key.as_uint() != array->size()) return nullptr;
  array->push({});
  return array->end() - 1;
}

// Null unless the element exists, in a plain container.
Value* existing_slot(const Op* op, Frame& frame) {
  if (!op->has(Op::OfHash)) {
    Value* slot = array_slot(op, frame, unwritable);
    return slot && !slot->is(Tag::Absent) ? slot : nullptr;
  }
  const Hash* hash = plain_hash(frame[op->b], unwritable);
  const Value& key = peek(frame[op->c]);
  if (!hash || !key.is_string()) return nullptr;
  return space_of(op->c) == Space::Constant ? hash->find(key.as_string(), frame.cell_after(op->c))
                                            : hash->find(key.as_string());
}

Ref<Scalar> created_element(const Op* op, Frame& frame) {
  return with_element(op, frame, [](auto& container, const auto& key) { return element(container, key); });
}

// Gives the box of an element that exists in a plain container, and for any other what `otherwise` does.
template <class Action>
const Op* bind_element(const Op* op, Frame& frame, const Action& otherwise) {
  if (Value* slot = existing_slot(op, frame)) return put(op, frame, alias(skein::box(*slot)));
  return put(op, frame, with_element(op, frame, otherwise));
}

enum class Tied : std::uint8_t { IsThere, IsReadNow };

const Op* bind_if_there(const Op* op, Frame& frame, Tied tied) {
  return bind_element(op, frame, [&](auto& container, const auto& subscript) {
    const auto key = converted_once(container, subscript);
    const bool is_there = container.has(Referent::Magical) ? tied == Tied::IsThere : exists(container, key);
    return is_there ? Value::owning(Tag::Box, skein::deferred_element(container, key)) : fetch(container, key);
  });
}

}  // namespace

const Op* element_slow(const Op* op, Frame& frame) {
  return put(op, frame,
             with_element(op, frame, [](auto& container, const auto& key) { return fetch(container, key); }));
}

const Op* store_slow(const Op* op, Frame& frame, Value&& value) {
  if (Value* slot = slot_to_make(op, frame)) assign(*slot, std::move(value));
  else with_element(op, frame, [&](auto& container, const auto& key) { store(container, key, std::move(value)); });
  return op + 1;
}

// It empties a glob that is in a stash.
const Op* element_undefine(const Op* op, Frame& frame) {
  if (Value* slot = writable_slot(op, frame)) {
    assign(*slot, {});
    return op + 1;
  }
  if (!op->has(Op::OfHash) || slot_to_make(op, frame)) return store_slow(op, frame, {});
  const Value target = Value::owning(Tag::Box, created_element(op, frame));
  if (Glob* glob = glob_behind(target)) glob->set_body(GlobBody::make());
  else target.as<Scalar>().set(Value());
  return op + 1;
}

const Op* substring_place(const Op* op, Frame& frame) {
  frame[op->d].clear();
  return put(op, frame, Value::place(Tag::ElementPlace, &frame[op->d]));
}

const Op* vivify_slow(const Op* op, Frame& frame) {
  return put(op, frame, with_element(op, frame, [&](auto& container, const auto& subscript) {
               const auto key = converted_once(container, subscript);
               Value value = fetch(container, key);
               if (value.is_defined() || (!op->sigil && container.has(Referent::Magical))) return value;
               if (op->sigil) value = Value::reference(new_cell(op->sigil).referent());
               store(container, key, value);
               return container.has(Referent::Magical) ? fetch(container, key) : value;
             }));
}

const Op* place_slow(const Op* op, Frame& frame) {
  Value* pair = &frame[op->d];
  pair[0] = Value::reference(*container_operand(op, frame[op->b]));
  if (pair[0].referent().has(Referent::Magical)) pair[1] = load(frame[op->c]);
  else pair[1] = op->has(Op::OfHash) ? Value(to_string(frame[op->c])) : Value(index_from(frame[op->c]));
  return put(op, frame, Value::place(Tag::ElementPlace, pair));
}

// `slot` is the element's, if it is in a plain container.
const Op* modify_slow(const Op* op, Frame& frame, Value* slot) {
  if (!slot) slot = slot_to_make(op, frame);
  if (slot) slot = &unguarded(*slot);
  if (const Op* next = slot ? add_to_element(op, frame, *slot) : nullptr) return next;
  const Value& right = peek(frame[op->d]);
  const bool is_step = op->operation == Overload::Increment || op->operation == Overload::Decrement;
  const bool wants_result = want_of(op, frame) != Want::Void;
  // Where no Perl can run, the element need not be boxed.
  if (slot && op->operation == Overload::Concat && slot->is_string() && right.is_string() &&
      !right.as_string().is_utf8() && slot->counted() != right.counted()) {
    skein::append(*slot, right.as_string().text());
    return wants_result ? put(op, frame, Value(*slot)) : op + 1;
  }
  if (double x = 0, y = 0; slot && op->variant == Variant::Standard && (slot->is_num() || right.is_num()) &&
                           as_doubles(*slot, right, x, y)) {
    const double result = op->operation == Overload::Add        ? x + y
                          : op->operation == Overload::Subtract ? x - y
                          : op->operation == Overload::Multiply ? x * y
                                                                : 0;
    if (result != 0 && is_modest(result)) {
      slot->overwrite(result);
      return put(op, frame, result);
    }
  }
  if (slot && slot->is_number() && right.is_number() && !is_step && op->operation >= Overload::Add &&
      op->operation <= Overload::Multiply) {
    *slot = skein::binary(op->operation, *slot, right, op->variant);
    return put(op, frame, Value(*slot));
  }
  Value target = Value::owning(Tag::Box, created_element(op, frame));
  const bool gives_old = op->code == OpCode::element_post_step;
  Value old = gives_old ? load(target) : Value();
  if (is_step) skein::step(op->operation, target);
  else modify(op->operation, target, frame[op->d], op->variant);
  if (gives_old)
    return put(op, frame, old.is_defined() || op->operation == Overload::Decrement ? std::move(old) : Value(0));
  return wants_result ? put(op, frame, load(target)) : op + 1;
}

const Op* element_box(const Op* op, Frame& frame) {
  return bind_element(
      op, frame, [](auto& container, const auto& key) { return Value::owning(Tag::Box, element(container, key)); });
}

const Op* deferred_element(const Op* op, Frame& frame) {
  return bind_element(op, frame, [](auto& container, const auto& key) {
    return Value::owning(Tag::Box, skein::deferred_element(container, key));
  });
}

const Op* existing_element(const Op* op, Frame& frame) { return bind_if_there(op, frame, Tied::IsThere); }
const Op* late_element(const Op* op, Frame& frame) { return bind_if_there(op, frame, Tied::IsReadNow); }

// \$stash{name} is a reference to the glob itself.
const Op* element_reference(const Op* op, Frame& frame) {
  const Value created = Value::owning(Tag::Box, created_element(op, frame));
  Glob* glob = glob_behind(created);
  return put(op, frame, glob ? Value::reference(*glob) : Value::reference(created.referent()));
}

const Op* element_exists(const Op* op, Frame& frame) {
  const Hash* hash = op->has(Op::OfHash) ? plain_hash(frame[op->b], unreadable) : nullptr;
  if (const Value& key = peek(frame[op->c]); hash && key.is_string())
    return put(op, frame, hash->find(key.as_string()) != nullptr);
  return put(op, frame,
             with_element(op, frame, [](auto& container, const auto& key) { return exists(container, key); }));
}

const Op* element_delete(const Op* op, Frame& frame) {
  return put(op, frame, with_element(op, frame, [&](auto& container, const auto& key) {
               return deleted_element(op, frame, container, key);
             }));
}

const Op* element_bind(const Op* op, Frame& frame) {
  const Ref<Referent> container = container_operand(op, frame[op->b]);
  // This may run Perl, which may tie the container.
  const Value key = op->has(Op::OfHash) ? Value(to_string(frame[op->c])) : Value(index_from(frame[op->c]));
  if (container->has(Referent::Magical)) fail("Aliasing an element of a tied container is not implemented");
  prepare_to_change(*container);
  if (op->has(Op::OfHash)) {
    static_cast<Hash&>(*container).slot(key.as_string()) = frame[op->d];
    return op + 1;
  }
  auto& array = static_cast<Array&>(*container);
  const std::int64_t index = key.as_int();
  element(array, index);
  array[index < 0 ? index + array.size() : index] = frame[op->d];
  return op + 1;
}

}  // namespace skein::op
