#include "vm/ops/containers.hpp"

#include <unordered_set>

#include "vm/exec/operator_state.hpp"

namespace skein::op {
namespace {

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

const Op* put_last_index(const Op* op, Frame& frame, Ref<Scalar> reference) {
  return put(op, frame, Value::owning(Tag::Box, Scalar::make_magical(make<LastIndex>(std::move(reference)))));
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

std::int64_t array_size_slow(const Op* op, Frame& frame) {
  Value& operand = frame[op->b];
  const bool is_unmade = op->has(Op::Direct) && !operand.is_defined();
  return is_unmade ? 0 : static_cast<std::int64_t>(size_of(*array_operand(op, operand)));
}

const Op* last_index_box(const Op* op, Frame& frame) {
  const Ref<Scalar> reference = Scalar::make(Value::reference(*array_operand(op, frame[op->b])));
  reference->weaken();
  return put_last_index(op, frame, reference);
}

const Op* last_index_target(const Op* op, Frame& frame) {
  return put_last_index(op, frame, Scalar::make(Value::reference(*array_operand(op, frame[op->b]))));
}

const Op* hash_size(const Op* op, Frame& frame) {
  return put(op, frame, scalar_value(*hash_operand(op, frame[op->b])));
}

const Op* key_count(const Op* op, Frame& frame) {
  if (!op->has(Op::OfHash)) {
    const Ref<Array> array = array_operand(op, frame[op->b]);
    set_each_position(*array, 0);
    return put(op, frame, size_of(*array));
  }
  const Ref<Hash> hash = hash_operand(op, frame[op->b]);
  hash->reset_iterator();
  return want_of(op, frame) == Want::Void ? op + 1 : put(op, frame, size_of(*hash));
}

const Op* has_keys(const Op* op, Frame& frame) {
  if (!op->has(Op::OfHash)) return key_count(op, frame);
  const Ref<Hash> hash = hash_operand(op, frame[op->b]);
  hash->reset_iterator();
  return put(op, frame, scalar_value(*hash));
}

const Op* remove_slow(const Op* op, Frame& frame, Value (*remove)(Array&)) {
  return put(op, frame, remove(*array_operand(op, frame[op->b])));
}

const Op* add_slow(const Op* op, Frame& frame, void (*add)(Array&, Values)) {
  const Ref<Array> array = array_operand(op, frame[op->d]);
  add(*array, run_of(op, frame));
  drop_run(op, frame);
  return want_of(op, frame) == Want::Void ? op + 1 : put(op, frame, size_of(*array));
}

const Op* prepend(const Op* op, Frame& frame) { return add_slow(op, frame, unshift); }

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
  Ref<Array> array =
      op->has(Op::InScratch) ? Array::from_tail(frame.scratch, mark_at(op->b, frame)) : Array::make(run_of(op, frame));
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
  else replace_contents(static_cast<Array&>(*container), values);
  drop_run(op, frame);
  return put(op, frame, values.size());
}

// For `@a = sort @a`, in which perl moves the elements themselves.
const Op* assign_sorted(const Op* op, Frame& frame) {
  const Ref<Array> held = array_operand(op, frame[op->d]);
  Array& array = *held;
  std::unordered_multiset<const Counted*> weak;
  for (const Value& slot : array)
    if (slot.is_box() && slot.referent().has(Referent::Weak)) weak.insert(peek(slot).counted());
  const Op* next = assign_container(op, frame);
  for (std::size_t index = 0; index < array.size() && !weak.empty(); ++index)
    if (array[index].is_reference() && weak.extract(array[index].counted())) skein::box(array[index]).weaken();
  return next;
}

}  // namespace skein::op
