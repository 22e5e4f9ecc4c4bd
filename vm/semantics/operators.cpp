// From an operator and its operands to the code that does it: magic is read once, overloading gets the first word,
// and then the operands are converted, in the order that perl warns about them.
#include "vm/semantics/operators.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

#include "vm/base/safepoint.hpp"
#include "vm/bytecode/operation_names.hpp"
#include "vm/characters/characters.hpp"
#include "vm/semantics/arithmetic.hpp"
#include "vm/semantics/bitwise.hpp"
#include "vm/semantics/comparison.hpp"
#include "vm/semantics/overload_operand.hpp"
#include "vm/semantics/smartmatch.hpp"
#include "vm/text/position_keeper.hpp"

namespace skein {
namespace {

// An operand without magic. One that had none is still the slot itself, so that a warning can name its variable, and
// a string can remember having been used as a number.
class Fetched {
 public:
  explicit Fetched(const Value& slot) : slot_(peek(slot).is(Tag::Magic) ? &(copy_ = load(slot)) : &slot) {}
  Fetched(const Fetched&) = delete;
  Fetched& operator=(const Fetched&) = delete;

  const Value& operator*() const { return *slot_; }

 private:
  Value copy_;
  const Value* slot_;
};

bool is_object(const Value& slot) { return peek(slot).blessed(); }

// Under `use bytes`, UTF-8 is just bytes.
TextView visible(TextView text) { return {text.bytes, visible_encoding(text.encoding)}; }

Value comparison_result(Overload operation, std::optional<int> order) {
  using enum Overload;
  if (!order) return operation == Compare ? Value() : Value(operation == NotEqual);
  return operation == Compare || operation == StringCompare ? Value(*order) : Value(order_satisfies(operation, *order));
}

Value compare_strings(Overload operation, const Value& left, const Value& right) {
  const Text first(left), second(right);
  const bool is_mixed = first.encoding() != second.encoding();
  const int order = is_mixed ? compare(visible(first), visible(second)) : first.bytes().compare(second.bytes());
  return comparison_result(operation, (order > 0) - (order < 0));
}

Value concatenate(const Value& left, const Value& right) {
  const Text first(left), second(right);
  StringBuilder result(first.bytes().size() + second.bytes().size());
  result.append(visible(first));
  result.append(visible(second));
  return result.finish();
}

Value repeat(const Value& left, const Value& right) {
  const std::size_t count = repeat_count(right);
  const Text unit(left);
  const std::size_t size = unit.bytes().size() * count;
  StringBuilder result(size, visible_encoding(unit.encoding()));
  if (size == 0) return result.finish();
  char* const out = result.extend(size);
  const std::string_view bytes = unit.bytes();
  // Each part is copied from the unit, or from the start of the result, which doubles the length that is done.
  in_pieces<bytes_per_unit>(size, [&](std::size_t done, std::size_t end) {
    if (bytes.size() == 1) return void(std::memset(out + done, bytes[0], end - done));
    if (done < bytes.size()) done += bytes.copy(out + done, end - done, done);
    for (std::size_t count = 0; done < end; done += count) {
      const std::size_t phase = done % bytes.size();
      count = std::min(done - phase, end - done);
      std::memcpy(out + done, out + phase, count);
    }
  });
  return result.finish();
}

Value numeric_binary(Overload operation, const Value& left, const Value& right, Variant variant) {
  using enum Overload;
  Value y = to_number(right);
  // `use integer` refuses a divisor of zero before it has looked at the dividend.
  Value x = variant == Variant::Integer && operation == Divide && number_to_int(y) == 0 ? y : to_number(left);
  if (operation == Power) return power_numbers(x, y);
  if (operation == Atan2) return std::atan2(number_to_double(x), number_to_double(y));
  if (variant == Variant::Integer) {
    x = number_to_int(x);
    y = number_to_int(y);
    if (operation >= Add && operation <= Modulo) return integer_arithmetic(operation, x.as_int(), y.as_int());
  }
  switch (operation) {
    case Add: return add_numbers(x, y);
    case Subtract: return subtract_numbers(x, y);
    case Multiply: return multiply_numbers(x, y);
    case Divide: return divide_numbers(x, y);
    case Modulo: return modulo_numbers(x, y);
    default: break;
  }
  if (operation != Compare && (operation < Less || operation > NotEqual))
    fail("Binary " + std::string(operation_name(operation)) + " is not implemented");
  return comparison_result(operation, compare_numbers(x, y));
}

// Perl's own meaning of an operator, for operands without magic.
Value built_in_binary(Overload operation, const Value& left, const Value& right, Variant variant) {
  using enum Overload;
  if ((operation >= StringLess && operation <= StringNotEqual) || operation == StringCompare)
    return compare_strings(operation, left, right);
  if (operation >= BitAnd && operation <= StringXor) return combine_bits(operation, left, right, variant);
  switch (operation) {
    case ShiftLeft:
    case ShiftRight: return shift_bits(operation, left, right, variant);
    case Concat: return concatenate(left, right);
    case Repeat: return repeat(left, right);
    default: return numeric_binary(operation, left, right, variant);
  }
}

// -"word" is "-word", and -"-word" is "+word". Nothing if the string is to be negated as a number.
std::optional<Value> negate_word(const String& word) {
  const char first = word.data()[0];
  const bool has_sign = first == '+' || first == '-';
  const bool is_identifier = first == '_' || ((first | 0x20) >= 'a' && (first | 0x20) <= 'z');
  if (has_sign ? first == '-' && parse_number(word.view()).is_clean : !is_identifier) return std::nullopt;
  StringBuilder result(word.size() + 1, word.encoding());
  result.append_raw(first == '-' ? "+" : "-");
  result.append_raw(word.view().substr(has_sign));
  return Value(result.finish());
}

Value negate(const Value& operand, Variant variant) {
  if (peek(operand).is_string())
    if (std::optional<Value> word = negate_word(peek(operand).as_string())) return std::move(*word);
  if (variant == Variant::Integer) return integer_arithmetic(Overload::Subtract, 0, to_int(operand));
  return negate_number(to_number(operand));
}

// The operators for which an undefined target is a natural start, and no cause for a warning.
bool starts_from_nothing(Overload operation) {
  using enum Overload;
  return operation == Add || operation == Subtract || operation == Concat ||
         (operation >= BitOr && operation <= StringXor);
}

// The string in a slot, if it can be changed without going through `assign`.
Value* changeable_string(Value& slot) {
  if (slot.is_box() && slot.as<Scalar>().has(Scalar::guarded)) return nullptr;
  Value& value = slot.is_box() ? slot.as<Scalar>().value : slot;
  return value.is_string() ? &value : nullptr;
}

bool points_into(TextView text, const String& string) {
  return !std::less()(text.bytes.data(), string.data()) &&
         std::less()(text.bytes.data(), string.data() + string.size());
}

// False, having done nothing, unless the target is a string that can simply grow.
bool append_in_place(Value& target, TextView text) {
  Value* value = changeable_string(target);
  if (!value || points_into(text, value->as_string())) return false;
  const Encoding encoding = value->as_string().encoding();
  if ((text.is_utf8() || encoding == Encoding::Utf8) && uses_bytes()) return false;
  value->overwrite(extended(value->take_string(), [&](StringBuilder& result) { result.append(text); }));
  return true;
}

}  // namespace

Value binary(Overload operation, const Value& left, const Value& right, Variant variant) {
  const Fetched first(left), second(right);
  if (operation == Overload::SmartMatch) return smartmatch(load(*first), load(*second));
  if (is_object(*first) || is_object(*second))
    if (std::optional<Value> result =
            overloaded_binary(operation, OverloadOperand(left, load(*first)), OverloadOperand(right, load(*second))))
      return std::move(*result);
  return built_in_binary(operation, *first, *second, variant);
}

Value unary(Overload operation, const Value& operand, Variant variant) {
  const Fetched fetched(operand);
  if (is_object(*fetched))
    if (std::optional<Value> result = overloaded_unary(operation, OverloadOperand(operand, load(*fetched))))
      return std::move(*result);
  switch (operation) {
    case Overload::Not: return !truth(*fetched);
    case Overload::Negate: return negate(*fetched, variant);
    case Overload::Complement:
    case Overload::StringComplement: return complement_bits(operation, *fetched, variant);
    default: return numeric_function(operation, to_number(*fetched));
  }
}

void modify(Overload operation, Value& target, const Value& right, Variant variant) {
  const Fetched current(target), operand(right);
  if ((is_object(*current) || is_object(*operand)) &&
      overloaded_assignment(operation, target, OverloadOperand(target, load(*current)),
                            OverloadOperand(right, load(*operand))))
    return;
  if (!peek(*current).is_defined() && starts_from_nothing(operation)) {
    // False is both 0 and "", but it would make | and ^ numeric whatever is on their right.
    const bool is_bitwise = operation == Overload::BitOr || operation == Overload::BitXor;
    const Value start = is_bitwise && !uses_numbers(*operand, variant) ? Value("") : Value(false);
    return assign(target, built_in_binary(operation, start, *operand, variant));
  }
  if (operation != Overload::Concat || !peek(target).is_string())
    return assign(target, built_in_binary(operation, *current, *operand, variant));
  const Text text(*operand);
  if (!append_in_place(target, text)) assign(target, concatenate(target, TextView(text)));
}

void append(Value& target, TextView text) {
  if (!append_in_place(target, text)) modify(Overload::Concat, target, text);
}

}  // namespace skein
