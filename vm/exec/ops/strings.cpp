// Concatenation, and the string builtins that are common enough to have ops.
#include "vm/exec/builtins.hpp"
#include "vm/exec/ops/handler.hpp"

namespace skein::op {
namespace {

constexpr std::size_t room_for_a_number = 12;

bool is_narrow(const Value& value) { return value.is_string() && !value.as_string().is_utf8(); }

// Pairwise, from the left, as overloading and magic must see it.
const Op* concat_slow(const Op* op, Frame& frame, std::span<const Operand> operands) {
  if (operands.size() == 1 && !op->has(Op::Modifies)) return put(op, frame, to_string(frame[operands[0]]));
  if (operands.size() == 1) {
    modify(Overload::Concat, frame[op->a], frame[operands[0]]);
    return op + 1;
  }
  Value result = skein::binary(Overload::Concat, frame[operands[0]], frame[operands[1]]);
  for (const Operand next : operands.subspan(2)) modify(Overload::Concat, result, frame[next]);
  if (!op->has(Op::Modifies)) return put(op, frame, std::move(result));
  modify(Overload::Concat, frame[op->a], result);
  return op + 1;
}

}  // namespace

const Op* concat(const Op* op, Frame& frame) {
  const std::span<const Operand> all(frame.body.operand_lists.data() + op->b, op->c);
  std::span<const Operand> operands = all;
  Value* target = nullptr;
  // `$x = $x . $y` appends in place too.
  if (op->has(Op::Modifies) || (op->has(Op::Assigns) && all[0] == op->a)) {
    Value& slot = frame[op->a];
    target = slot.is_box() && !slot.as<Scalar>().has(Scalar::guarded) ? &slot.as<Scalar>().value : &slot;
    if (!target->is_string()) return concat_slow(op, frame, all);
    if (!op->has(Op::Modifies)) operands = all.subspan(1);
  }
  std::size_t size = 0;
  bool is_wide = target && target->as_string().is_utf8();
  for (const Operand operand : operands) {
    const Value& piece = peek(frame[operand]);
    if (&piece == target || !(piece.is_string() || piece.is_number())) return concat_slow(op, frame, all);
    size += piece.is_string() ? piece.as_string().size() : room_for_a_number;
    is_wide |= piece.is_string() && piece.as_string().is_utf8();
  }
  if (is_wide && frame.site().pragmas.has(hint::bytes)) return concat_slow(op, frame, all);
  StringBuilder result = target ? StringBuilder(target->take_string()) : StringBuilder(size);
  for (const Operand operand : operands) {
    const Value& piece = peek(frame[operand]);
    if (piece.is_string()) result.append(piece.as_string().text());
    else result.append(Text(piece));
  }
  if (!target) return put(op, frame, result.finish());
  target->overwrite(result.finish());
  return op + 1;
}

const Op* join(const Op* op, Frame& frame) {
  const Values run = run_of(op, frame), items = run.subspan(1);
  const Ref<String> separator = items.size() > 1 || !run[0].is_defined() ? to_string(run[0]) : nullptr;
  std::size_t size = separator ? separator->size() * items.size() : 0;
  for (const Value& item : items) size += item.is_string() ? item.as_string().size() : room_for_a_number / 2;
  StringBuilder result(size);
  for (const Value& item : items) {
    if (&item != items.data()) result.append(separator->text());
    if (item.is_string()) result.append(item.as_string().text());
    else result.append(Text(item));
  }
  drop_run(op, frame);
  if (result.string().is_utf8() && frame.site().pragmas.has(hint::bytes)) result.string().set_encoding(Encoding::Bytes);
  return put(op, frame, result.finish());
}

const Op* length(const Op* op, Frame& frame) {
  if (const Value& operand = peek(frame[op->b]); is_narrow(operand)) return put(op, frame, operand.as_string().size());
  const Value value = load(frame[op->b]);
  if (!value.is_defined()) return put(op, frame, {});
  const Ref<String> text = to_string(value);
  return put(op, frame, frame.site().pragmas.has(hint::bytes) ? text->size() : text->length());
}

// Without Alternate, d is the length.
const Op* substring(const Op* op, Frame& frame) {
  const Value &subject = peek(frame[op->b]), &offset = peek(frame[op->c]), &count = peek(frame[op->d]);
  const bool to_end = op->has(Op::Alternate);
  if (is_narrow(subject) && offset.is_int() && offset.as_uint() <= subject.as_string().size() &&
      (to_end || (count.is_int() && count.as_int() >= 0)))
    return put(op, frame,
               subject.as_string().view().substr(offset.as_uint(), to_end ? std::string_view::npos : count.as_uint()));
  List arguments{load(frame[op->b]), load(frame[op->c])};
  if (!to_end) arguments.push(load(frame[op->d]));
  return put(op, frame, call_scalar(frame.body.constants[op->hint].as<Code>(), arguments));
}

const Op* ref(const Op* op, Frame& frame) { return put(op, frame, ref_of(load(frame[op->b]))); }

}  // namespace skein::op
