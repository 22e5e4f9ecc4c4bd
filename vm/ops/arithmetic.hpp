// Arithmetic and comparison. Integers stay exact until they overflow, as in perl; operators.hpp has the rest.
#pragma once

#include <cmath>

#include "vm/ops/handler.hpp"
#include "vm/semantics/digits.hpp"

namespace skein::op {

// Whether a slot holds an Int, or something that is known to stand for one.
[[gnu::always_inline]] inline bool read_integer(const Value& slot, std::int64_t& out) {
  out = slot.as_int();
  if (slot.is_int()) [[likely]]
    return true;
  return is_known_integer(peek(slot), out);
}

// Both operands as doubles, if one is a Num and the other is a Num or an Int that a double holds exactly.
[[gnu::always_inline]] inline bool as_doubles(const Value& left, const Value& right, double& x, double& y) {
  const auto convert = [](const Value& value, double& out) {
    constexpr std::uint64_t exact = std::uint64_t{1} << 53;
    out = value.is_num() ? value.as_num() : static_cast<double>(value.as_int());
    return value.is_num() || (value.is_int() && value.as_uint() + exact <= 2 * exact);
  };
  return convert(left, x) && convert(right, y);
}

// Beyond this a whole result may need more than a double's 53 bits, which perl keeps by using integers.
[[gnu::always_inline]] inline bool is_modest(double result) { return std::fabs(result) < 1e15; }

[[gnu::always_inline]] inline const Op* add(const Op* op, Frame& frame) {
  const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
  if (std::int64_t sum = 0;
      left.is_int() && right.is_int() && !__builtin_add_overflow(left.as_int(), right.as_int(), &sum)) [[likely]]
    return put(op, frame, sum);
  if (double x = 0, y = 0; as_doubles(left, right, x, y) && is_modest(x + y)) return put(op, frame, x + y);
  return binary(op, frame);
}

[[gnu::always_inline]] inline const Op* subtract(const Op* op, Frame& frame) {
  const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
  if (std::int64_t difference = 0;
      left.is_int() && right.is_int() && !__builtin_sub_overflow(left.as_int(), right.as_int(), &difference)) [[likely]]
    return put(op, frame, difference);
  if (double x = 0, y = 0; as_doubles(left, right, x, y) && is_modest(x - y)) return put(op, frame, x - y);
  return binary(op, frame);
}

[[gnu::always_inline]] inline const Op* multiply(const Op* op, Frame& frame) {
  const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
  if (std::int64_t product = 0;
      left.is_int() && right.is_int() && !__builtin_mul_overflow(left.as_int(), right.as_int(), &product)) [[likely]]
    return put(op, frame, product);
  if (double x = 0, y = 0; as_doubles(left, right, x, y) && is_modest(x * y) && x * y != 0)
    return put(op, frame, x * y);
  return binary(op, frame);
}

const Op* divide_slow(const Op* op, Frame& frame);

[[gnu::always_inline]] inline Next divide(const Op* op, Frame& frame) {
  const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
  double x = 0, y = 0;
  if (!as_doubles(left, right, x, y) || y == 0 || !is_modest(x / y)) return divide_slow(op, frame);
  const double quotient = x / y;
  const auto whole = static_cast<std::int64_t>(quotient);
  const bool is_whole = left.is_int() && static_cast<double>(whole) == quotient;
  return {is_whole ? put(op, frame, whole) : put(op, frame, quotient), frame};
}

[[gnu::always_inline]] inline Next modulo(const Op* op, Frame& frame) {
  const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
  if (!left.is_int() || !right.is_int() || left.as_int() < 0 || right.as_int() <= 0) return divide_slow(op, frame);
  if ((left.as_uint() | right.as_uint()) >> 32) return {put(op, frame, left.as_int() % right.as_int()), frame};
  // Much quicker.
  return {put(op, frame, static_cast<std::uint32_t>(left.as_uint()) % static_cast<std::uint32_t>(right.as_uint())),
          frame};
}

[[gnu::always_inline]] inline const Op* bitwise(const Op* op, Frame& frame) {
  const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
  if (!left.is_int() || !right.is_int()) return binary(op, frame);
  const std::uint64_t x = left.as_uint(), y = right.as_uint();
  if (op->operation == Overload::BitAnd) return put(op, frame, x & y);
  if (op->operation == Overload::BitXor) return put(op, frame, x ^ y);
  if (op->operation == Overload::BitOr) return put(op, frame, x | y);
  if (y >= 64) return binary(op, frame);
  return put(op, frame, op->operation == Overload::ShiftLeft ? x << y : x >> y);
}

// For the operators from < to !=: each is a mask of the orders for which it holds.
[[gnu::always_inline]] inline bool integers_compare(Overload operation, std::int64_t x, std::int64_t y) {
  constexpr std::uint8_t less = 1, same = 2, greater = 4;
  static constexpr std::array<std::uint8_t, 6> masks{less, less | same, greater, greater | same, same, less | greater};
  return masks[static_cast<int>(operation) - static_cast<int>(Overload::Less)] >> ((x >= y) + (x > y)) & 1;
}

// Only what cannot overflow or fail is done here.
[[gnu::always_inline]] inline const Op* integer(const Op* op, Frame& frame) {
  std::int64_t x = 0, y = 0;
  if (!read_integer(frame[op->b], x) || !read_integer(frame[op->c], y)) return binary(op, frame);
  const auto left = static_cast<std::uint64_t>(x), right = static_cast<std::uint64_t>(y);
  switch (op->operation) {
    case Overload::Add: return put(op, frame, static_cast<std::int64_t>(left + right));
    case Overload::Subtract: return put(op, frame, static_cast<std::int64_t>(left - right));
    case Overload::Multiply: return put(op, frame, static_cast<std::int64_t>(left * right));
    case Overload::Divide: return y > 0 ? put(op, frame, x / y) : binary(op, frame);
    case Overload::Modulo: return y > 0 ? put(op, frame, x % y) : binary(op, frame);
    case Overload::BitAnd: return put(op, frame, x & y);
    case Overload::BitOr: return put(op, frame, x | y);
    case Overload::BitXor: return put(op, frame, x ^ y);
    case Overload::ShiftLeft: return right < 64 ? put(op, frame, x << y) : binary(op, frame);
    case Overload::ShiftRight: return right < 64 ? put(op, frame, x >> y) : binary(op, frame);
    default: break;
  }
  const bool compares = op->operation >= Overload::Less && op->operation <= Overload::NotEqual;
  return compares ? put(op, frame, integers_compare(op->operation, x, y)) : binary(op, frame);
}

[[gnu::always_inline]] inline bool are_comparable_strings(const Value& left, const Value& right) {
  return left.is_string() && right.is_string() && compare_as_bytes(left.as_string(), right.as_string());
}

[[gnu::always_inline]] inline bool have_same_bytes(const Value& left, const Value& right) {
  return same_bytes(left.as_string().view(), right.as_string().view());
}

inline const Op* order(const Op* op, Frame& frame) {
  const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
  if (op->operation == Overload::Compare && left.is_int() && right.is_int())
    return put(op, frame, (left.as_int() > right.as_int()) - (left.as_int() < right.as_int()));
  if (op->operation == Overload::StringCompare && are_comparable_strings(left, right))
    return put(op, frame, skein::compare({left.as_string().view()}, {right.as_string().view()}));
  if (double x = 0, y = 0;
      op->operation == Overload::Compare && as_doubles(left, right, x, y) && !std::isunordered(x, y))
    return put(op, frame, (x > y) - (x < y));
  return binary(op, frame);
}

[[gnu::always_inline]] inline const Op* compare(const Op* op, Frame& frame) {
  const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
  if (left.is_int() && right.is_int() && op->operation <= Overload::NotEqual)
    return put(op, frame, integers_compare(op->operation, left.as_int(), right.as_int()));
  if (op->operation >= Overload::StringEqual && are_comparable_strings(left, right))
    return put(op, frame, have_same_bytes(left, right) == (op->operation == Overload::StringEqual));
  if (double x = 0, y = 0; op->operation <= Overload::NotEqual && as_doubles(left, right, x, y)) {
    switch (op->operation) {
      case Overload::Less: return put(op, frame, x < y);
      case Overload::LessEqual: return put(op, frame, x <= y);
      case Overload::Greater: return put(op, frame, x > y);
      case Overload::GreaterEqual: return put(op, frame, x >= y);
      default: return put(op, frame, (x == y) == (op->operation == Overload::Equal));
    }
  }
  return binary(op, frame);
}

// The Int in a variable that can be stepped in place, or null.
[[gnu::always_inline]] inline Value* steppable(Value& slot) {
  Value* value = &unguarded(slot);
  constexpr std::int64_t limit = std::int64_t{1} << 62;
  return value->is_int() && value->as_int() < limit && value->as_int() > -limit ? value : nullptr;
}

[[gnu::always_inline]] inline const Op* step(const Op* op, Frame& frame) {
  if (Value* value = steppable(frame[op->a]))
    value->overwrite(value->as_int() + (op->operation == Overload::Increment ? 1 : -1));
  else skein::step(op->operation, frame[op->a]);
  return op + 1;
}

const Op* post_step_slow(const Op* op, Frame& frame);

[[gnu::always_inline]] inline const Op* post_step(const Op* op, Frame& frame) {
  Value* value = steppable(frame[op->b]);
  if (!value) return post_step_slow(op, frame);
  const std::int64_t old = value->as_int();
  value->overwrite(old + (op->operation == Overload::Increment ? 1 : -1));
  return put(op, frame, old);
}

inline const Op* logical_not(const Op* op, Frame& frame) {
  const Value& operand = peek(frame[op->b]);
  return operand.blessed() || operand.is(Tag::Magic) ? unary(op, frame) : put(op, frame, !truth(operand));
}

[[gnu::always_inline]] inline bool is_defined(const Value& slot) {
  return peek(slot).is(Tag::Magic) ? load_special(slot).is_defined() : peek(slot).is_defined();
}

inline const Op* defined(const Op* op, Frame& frame) { return put(op, frame, is_defined(frame[op->b])); }

}  // namespace skein::op
