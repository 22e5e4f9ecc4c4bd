#include "vm/ops/arithmetic.hpp"

#include "vm/semantics/arithmetic.hpp"
#include "vm/semantics/comparison.hpp"
#include "vm/semantics/digits.hpp"
#include "vm/semantics/overload_operand.hpp"

namespace skein::op {

namespace {

// For operands that are integers or strings of digits. Absent for any other operator, or on an overflow.
[[gnu::always_inline]] inline Value on_plain_integers(const Op* op, const Frame& frame) {
  using enum Overload;
  const bool is_handled = op->operation == Add || op->operation == Subtract || op->operation == Multiply ||
                          op->operation == Modulo || (op->operation >= Less && op->operation <= NotEqual);
  const std::optional<std::int64_t> left = is_handled ? plain_integer(peek(frame[op->b])) : std::nullopt;
  const std::optional<std::int64_t> right = left ? plain_integer(peek(frame[op->c])) : std::nullopt;
  if (!right) return Value::absent();
  const std::int64_t x = *left, y = *right;
  std::int64_t result = 0;
  switch (op->operation) {
    case Add: return __builtin_add_overflow(x, y, &result) ? Value::absent() : result;
    case Subtract: return __builtin_sub_overflow(x, y, &result) ? Value::absent() : result;
    case Multiply: return __builtin_mul_overflow(x, y, &result) ? Value::absent() : result;
    case Modulo:
      if (y <= 0) return Value::absent();
      return x % y < 0 && op->variant != Variant::Integer ? x % y + y : x % y;
    default: return integers_compare(op->operation, x, y);
  }
}

// Perl keeps the integer that it finds a whole float to be, and prints that from then on. Below 1e15 they print alike.
void keep_as_integer(Value& operand, const Value& other) {
  Value& value = unguarded(operand);
  if (!value.is_num() || is_modest(value.as_num()) || !(std::fabs(value.as_num()) < 0x1p53) || !peek(other).is_int())
    return;
  if (value.as_num() == std::trunc(value.as_num())) value.overwrite(static_cast<std::int64_t>(value.as_num()));
}

// For a sum or a product of floats, one of which was read as text. Absent for anything else.
Value on_decimals(const Op* op, const Value& left, const Value& right) {
  const auto is_at_hand = [](const Value& value) { return value.is(Tag::NumericStr) || value.is_number(); };
  if (op->variant != Variant::Standard || !is_at_hand(left) || !is_at_hand(right)) return Value::absent();
  const auto number = [](const Value& value) {
    return value.is_number() ? value : parse_number(value.as_string().view()).value;
  };
  if (op->code == OpCode::add) return add_numbers(number(left), number(right));
  return op->code == OpCode::subtract ? subtract_numbers(number(left), number(right))
                                      : multiply_numbers(number(left), number(right));
}

}  // namespace

const Op* binary(const Op* op, Frame& frame) {
  if (Value result = on_plain_integers(op, frame); result.is_defined()) return put(op, frame, std::move(result));
  if (op->code == OpCode::add || op->code == OpCode::subtract || op->code == OpCode::multiply) {
    if (space_of(op->b) != Space::Constant) keep_as_integer(frame[op->b], frame[op->c]);
    if (space_of(op->c) != Space::Constant) keep_as_integer(frame[op->c], frame[op->b]);
    if (Value result = on_decimals(op, peek(frame[op->b]), peek(frame[op->c])); result.is_defined())
      return put(op, frame, std::move(result));
  }
  if (const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
      op->operation >= Overload::StringLess && op->operation <= Overload::StringGreaterEqual &&
      are_comparable_strings(left, right))
    return put(op, frame, order_satisfies(op->operation, left.as_string().view().compare(right.as_string().view())));
  // A literal is used through a copy: were it marked as a number, a bitwise operator would take it for one next time.
  Value literal;
  const auto operand = [&](Operand which) -> const Value& {
    const bool is_literal = space_of(which) == Space::Constant && frame[which].is(Tag::Str);
    return is_literal && op->code == OpCode::bitwise && !literal.is_defined() ? literal = frame[which] : frame[which];
  };
  if (!op->has(Op::Modifies)) {
    Value result = skein::binary(op->operation, operand(op->b), operand(op->c), op->variant);
    // These are the results of other operators. Nothing else clears them, since only overloading makes them objects.
    if (op->has(Op::TakesLeft)) frame[op->b].clear();
    if (op->has(Op::TakesRight)) frame[op->c].clear();
    return put(op, frame, std::move(result));
  }
  modify(op->operation, frame[op->a], operand(op->c), op->variant);
  return op + 1;
}

const Op* divide_slow(const Op* op, Frame& frame) {
  const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
  if (!left.is_number() || !right.is_number() || number_to_double(right) != 0) return binary(op, frame);
  return fail_op(op->code == OpCode::divide ? division_by_zero : modulus_zero);
}

const Op* power(const Op* op, Frame& frame) {
  const Value &base = peek(frame[op->b]), &exponent = peek(frame[op->c]);
  if (base.is_num() && exponent.is_int() && exponent.as_int() == 2 && is_modest(base.as_num() * base.as_num()))
    return put(op, frame, base.as_num() * base.as_num());
  return base.is_number() && exponent.is_number() ? put(op, frame, power_numbers(base, exponent)) : binary(op, frame);
}

const Op* unary(const Op* op, Frame& frame) {
  const Value& operand = peek(frame[op->b]);
  if (op->operation == Overload::Int && operand.is_num() && is_modest(operand.as_num()) &&
      (operand.as_num() > 0 || operand.as_num() <= -1))
    return put(op, frame, static_cast<std::int64_t>(operand.as_num()));
  if (operand.is_int() && operand.as_int() != INT64_MIN) {
    if (op->operation == Overload::Int) return put(op, frame, operand.as_int());
    if (op->operation == Overload::Negate) return put(op, frame, -operand.as_int());
    if (op->operation == Overload::Abs) return put(op, frame, std::abs(operand.as_int()));
  }
  if (op->operation == Overload::Sqrt && operand.is_num() && operand.as_num() >= 0)
    return put(op, frame, std::sqrt(operand.as_num()));
  return put(op, frame, skein::unary(op->operation, frame[op->b], op->variant));
}

const Op* post_step_slow(const Op* op, Frame& frame) {
  Value& variable = frame[op->b];
  Value old = load(variable);
  step_from(op->operation, variable, old);
  return put(op, frame, old.is_defined() || op->operation == Overload::Decrement ? std::move(old) : Value(0));
}

const Op* isa(const Op* op, Frame& frame) {
  const Value object = load(frame[op->b]), name = load(frame[op->c]);
  return put(op, frame, object.blessed() && truth(skein::call_method("isa", {object, name})));
}

}  // namespace skein::op
