// The bitwise operators. Without `use feature 'bitwise'`, they work on strings unless an operand is a number.
#include "vm/semantics/bitwise.hpp"

#include <algorithm>
#include <cmath>

#include "vm/bytecode/operation_names.hpp"
#include "vm/characters/characters.hpp"
#include "vm/text/long_text.hpp"

namespace skein {
namespace {

bool is_signed(Variant variant) { return variant == Variant::Integer || variant == Variant::NumericInteger; }

Value result_of(std::uint64_t bits, Variant variant) {
  return is_signed(variant) ? Value(static_cast<std::int64_t>(bits)) : Value(bits);
}

std::uint64_t combine(Overload operation, std::uint64_t left, std::uint64_t right) {
  if (operation == Overload::BitAnd) return left & right;
  return operation == Overload::BitOr ? left | right : left ^ right;
}

Ref<String> octets(Overload operation, String& string) {
  if (visible_encoding(string.encoding()) == Encoding::Bytes) return string;
  Ref<String> bytes = downgraded(string);
  if (!bytes)
    fail("Use of strings with code points over 0xFF as arguments to " + std::string(operation_name(operation)) +
         " operator is not allowed");
  return bytes;
}

Value combine_strings(Overload operation, const Value& left, const Value& right) {
  if (operation == Overload::StringAnd) operation = Overload::BitAnd;
  if (operation == Overload::StringOr) operation = Overload::BitOr;
  if (operation == Overload::StringXor) operation = Overload::BitXor;
  const Ref<String> first = to_string(left), second = to_string(right);
  Ref<String> shorter = octets(operation, *first), longer = octets(operation, *second);
  if (shorter->size() > longer->size()) std::swap(shorter, longer);
  const bool truncates = operation == Overload::BitAnd;
  StringBuilder result(truncates ? shorter->size() : longer->size());
  in_pieces<8>(shorter->size(), [&](std::size_t start, std::size_t end) {
    std::transform(
        shorter->data() + start, shorter->data() + end, longer->data() + start, result.extend(end - start),
        [operation](unsigned char x, unsigned char y) { return static_cast<char>(combine(operation, x, y)); });
  });
  if (!truncates) append_long(result, {longer->view().substr(shorter->size())});
  if ((first->is_utf8() || second->is_utf8()) && !uses_bytes()) result.upgrade();
  return result.finish();
}

}  // namespace

bool uses_numbers(const Value& operand, Variant variant) {
  const Value& value = peek(operand);
  return variant == Variant::Numeric || variant == Variant::NumericInteger || value.is_number() ||
         value.is(Tag::Bool) || value.is(Tag::NumericStr) ||
         (value.is(Tag::Dual) && value.as<Dual>().number.is_defined());
}

Value combine_bits(Overload operation, const Value& left, const Value& right, Variant variant) {
  using enum Overload;
  if (operation == StringAnd || operation == StringOr || operation == StringXor ||
      !(uses_numbers(left, variant) || uses_numbers(right, variant)))
    return combine_strings(operation, left, right);
  const std::uint64_t x = to_uint(left), y = to_uint(right);
  return result_of(combine(operation, x, y), variant);
}

Value complement_bits(Overload operation, const Value& operand, Variant variant) {
  if (operation == Overload::Complement && uses_numbers(operand, variant)) return result_of(~to_uint(operand), variant);
  const Ref<String> bytes = octets(operation, *to_string(operand));
  StringBuilder result(bytes->size());
  in_pieces<8>(bytes->view(), [&](std::string_view piece) {
    std::ranges::transform(piece, result.extend(piece.size()), [](char byte) { return static_cast<char>(~byte); });
  });
  return result.finish();
}

Value shift_bits(Overload operation, const Value& left, const Value& right, Variant variant) {
  constexpr double width = 64;
  const double count = to_double(right);
  const std::uint64_t bits = to_uint(left);
  const auto distance = std::isnan(count) ? 0 : static_cast<unsigned>(std::min(std::fabs(count), width));
  // A negative count shifts the other way.
  if ((operation == Overload::ShiftLeft) != (count < 0))
    return result_of(distance < 64 ? bits << distance : 0, variant);
  if (is_signed(variant)) return static_cast<std::int64_t>(bits) >> std::min(distance, 63U);
  return distance < 64 ? bits >> distance : 0;
}

}  // namespace skein
