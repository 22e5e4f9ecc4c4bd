#include "vm/exec/ops/containers.hpp"

#include <unordered_set>

#include "vm/exec/operator_state.hpp"
#include "vm/exec/ops/deletion.hpp"
#include "vm/exec/ops/lvalues.hpp"
#include "vm/exec/saved.hpp"

namespace skein::op {
namespace {

// For `@a = sort @a`, in which perl moves the elements themselves.
void rearrange(Array& array, Values sorted) {
  std::unordered_multiset<const Counted*> weak;
  for (const Value& slot : array)
    if (slot.is_box() && slot.referent().has(Referent::Weak)) weak.insert(peek(slot).counted());
  replace_contents(array, sorted);
  for (std::size_t index = 0; index < array.size() && !weak.empty(); ++index)
    if (array[index].is_reference() && weak.extract(array[index].counted())) skein::box(array[index]).weaken();
}

// $#array as a variable.
class LastIndex : public Magic {
 public:
  explicit LastIndex(Ref<Scalar> reference) : reference_(std::move(reference)) {}
  Value get() override {
    const Value array = reference_->get();
    return array.is_defined() ? Value(static_cast<std::int64_t>(size_of(array.as<Array>())) - 1) : Value();
  }
  void set(const Value& index) override {
    const Value array = reference_->get();
    if (array.is_defined()) resize(array.as<Array>(), std::min(to_int(index), std::int64_t{1} << 62) + 1);
    else warn(Warning::Misc, "Attempt to set length of freed array");
  }

 private:
  Ref<Scalar> reference_;  // To the array. It may be weak.
};

template <class Container, class Key>
Value slice_item(const Op* op, Frame& frame, Container& container, const Key& key) {
  if (op->has(Op::Alternate)) return deleted_element(op, frame, container, key);
  if (op->has(Op::Localizes))
    return Value::owning(Tag::Box, skein::local_element(frame, container, key, Localizing::Plain));
  if (op->has(Op::Aliases)) return Value::owning(Tag::Box, element(container, key));
  if (op->has(Op::Deferred)) return Value::owning(Tag::Box, deferred_element(container, key));
  Value value = fetch(container, key);
  // With Negated it is an item for `map` or `grep`, which creates it.
  if (!value.is_defined() && op->has(Op::Negated) && !container.has(Referent::Magical)) element(container, key);
  return value;
}

}  // namespace

void assign_pairs(Hash& hash, Values pairs, std::string_view what) {
  if (pairs.size() % 2) {
    const bool is_reference =
        pairs.size() == 1 && (pairs[0].is(Tag::ArrayRef) || pairs[0].is(Tag::HashRef)) && what[0] == 'h';
    warn(Warning::Misc, is_reference ? "Reference found where even-sized list expected"
                                     : "Odd number of elements in " + std::string(what));
  }
  replace_contents(hash, pairs);
}

const Op* array_size_slow(const Op* op, Frame& frame) {
  Value& operand = frame[op->b];
  const bool is_unmade = op->has(Op::Direct) && !operand.is_defined();
  const std::size_t size = is_unmade ? 0 : size_of(*array_operand(op, operand));
  return put(op, frame, static_cast<std::int64_t>(size) - op->has(Op::Alternate));
}

const Op* last_index_box(const Op* op, Frame& frame) {
  const Ref<Scalar> reference = Scalar::make(Value::reference(*array_operand(op, frame[op->b])));
  if (op->has(Op::Deferred)) reference->weaken();
  return put(op, frame, Value::owning(Tag::Box, Scalar::make_magical(make<LastIndex>(reference))));
}

const Op* hash_size(const Op* op, Frame& frame) {
  if (!op->has(Op::OfHash)) {  // keys @array
    const Ref<Array> array = array_operand(op, frame[op->b]);
    set_each_position(*array, 0);
    return put(op, frame, size_of(*array));
  }
  const Ref<Hash> hash = hash_operand(op, frame[op->b]);
  if (!op->has(Op::Alternate)) return put(op, frame, scalar_value(*hash));
  hash->reset_iterator();
  if (op->has(Op::Negated)) return put(op, frame, scalar_value(*hash));  // A condition, for which a tie need not count.
  return want_of(op, frame) == Want::Void ? op + 1 : put(op, frame, size_of(*hash));
}

const Op* shift_slow(const Op* op, Frame& frame) {
  const Ref<Array> array = array_operand(op, frame[op->b]);
  return put(op, frame, op->has(Op::Alternate) ? pop(*array) : skein::shift(*array));
}

const Op* append_slow(const Op* op, Frame& frame) {
  const Ref<Array> array = array_operand(op, frame[op->d]);
  op->has(Op::Alternate) ? unshift(*array, run_of(op, frame)) : skein::push(*array, run_of(op, frame));
  drop_run(op, frame);
  return want_of(op, frame) == Want::Void ? op + 1 : put(op, frame, size_of(*array));
}

const Op* each(const Op* op, Frame& frame) {
  const bool wants_pair = want_of(op, frame) == Want::List;
  Value key, value;
  if (op->has(Op::OfHash)) {
    const Ref<Hash> hash = hash_operand(op, frame[op->b]);
    key = next_key(*hash);
    if (wants_pair && key.is_defined()) value = fetch(*hash, key);
  } else {
    const Ref<Array> array = array_operand(op, frame[op->b]);
    const std::uint32_t position = each_position(*array);
    if (position < size_of(*array)) key = position;
    set_each_position(*array, key.is_defined() ? position + 1 : 0);
    if (wants_pair && key.is_defined()) value = fetch(*array, position);
  }
  if (!wants_pair) return put(op, frame, std::move(key));
  if (!key.is_defined()) return op + 1;
  frame.scratch.push(std::move(key));
  frame.scratch.push(std::move(value));
  return op + 1;
}

const Op* anon_array(const Op* op, Frame& frame) {
  Ref<Array> array = Array::make(run_of(op, frame));
  drop_run(op, frame);
  return put(op, frame, Value::owning(Tag::ArrayRef, std::move(array)));
}

const Op* anon_hash(const Op* op, Frame& frame) {
  Ref<Hash> hash = Hash::make();
  assign_pairs(*hash, run_of(op, frame), "anonymous hash");
  drop_run(op, frame);
  return put(op, frame, Value::owning(Tag::HashRef, std::move(hash)));
}

const Op* assign_container(const Op* op, Frame& frame) {
  const Ref<Referent> container = container_operand(op, frame[op->d]);
  const Values values = run_of(op, frame);
  if (op->has(Op::OfHash)) assign_pairs(static_cast<Hash&>(*container), values);
  else if (op->has(Op::Alternate)) rearrange(static_cast<Array&>(*container), values);
  else replace_contents(static_cast<Array&>(*container), values);
  drop_run(op, frame);
  return put(op, frame, values.size());
}

const Op* slice(const Op* op, Frame& frame) {
  const Ref<Referent> container = container_operand(op, frame[op->d]);
  const auto item = [&](const Value& key) {
    if (op->has(Op::OfHash)) return slice_item(op, frame, static_cast<Hash&>(*container), key);
    return slice_item(op, frame, static_cast<Array&>(*container), to_int(key));
  };
  const std::size_t mark = mark_at(op->b, frame);
  if (op->sigil != '%') {
    for (Value& key : frame.scratch.from(mark)) key = item(key);
    return op + 1;
  }
  refuse_assignment(op->has(Op::OfHash) ? "key/value hash slice" : "index/value array slice", op, frame);
  List keys;
  keys.take(frame.scratch.from(mark));
  frame.scratch.truncate(mark);
  for (const Value& key : keys) {
    frame.scratch.push(key);
    frame.scratch.push(item(key));
  }
  return op + 1;
}

}  // namespace skein::op
