// The general cases of convert.hpp, with magic, overloading and warnings.
#include "vm/base/ascii.hpp"
#include "vm/characters/common_strings.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/regex.hpp"
#include "vm/semantics/digits.hpp"
#include "vm/semantics/origin.hpp"
#include "vm/semantics/overload_operand.hpp"
#include "vm/text/next_character.hpp"

namespace skein {
namespace {

// Replaces an object by what its class converts it to, for as long as that gives another object.
void apply_conversion(Overload conversion, const Value& slot, Value& value) {
  std::size_t rounds = 0;
  for (const Value* source = &slot; is_overloaded(value); source = &value) {
    check_conversion_rounds(rounds++);
    std::optional<Value> converted = overloaded_unary(conversion, OverloadOperand(*source, value));
    if (!converted || (converted->is_reference() && converted->counted() == value.counted())) return;
    value = std::move(*converted);
  }
}

// The start of a string, as perl shows it in "isn't numeric".
std::string printable(const String& string) {
  constexpr std::size_t longest = 32;
  std::string shown;
  std::size_t at = 0;
  while (at < string.size() && shown.size() < longest) {
    std::uint64_t character = next_character(string.text(), at);
    if (character > 0x7F && string.is_utf8()) {
      shown += "\\x{" + hex_digits(character) + "}";
      continue;
    }
    if (character > 0x7F) shown += "M-";
    character &= 0x7F;
    constexpr std::string_view special("\n\r\f\\\0", 5), letters = "nrf\\0";
    if (const auto index = special.find(static_cast<char>(character)); index != std::string_view::npos) {
      shown += {'\\', letters[index]};
    } else if (character < ' ' || character == 0x7F) {
      shown += {'^', static_cast<char>(character ^ 64)};
    } else {
      shown += static_cast<char>(character);
    }
  }
  return at < string.size() ? shown + "..." : shown;
}

Value string_to_number(const String& string) {
  ParsedNumber parsed = parse_number(string.view());
  if (!parsed.is_clean && warning_enabled(Warning::Numeric))
    warn(Warning::Numeric, "Argument \"" + printable(string) + "\" isn't numeric in " + current_operation());
  return std::move(parsed.value);
}

}  // namespace

Ref<String> to_string_slow(const Value& slot) {
  if (const Value* whole = integer_in(slot); whole && whole->as_uint() < CommonStrings::integer_count)
    return CommonStrings::get().integer(whole->as_uint());
  Value value = load(slot);
  if (value.is_reference()) apply_conversion(Overload::String, slot, value);
  std::array<char, number_text_size> digits;
  switch (value.tag()) {
    case Tag::Str:
    case Tag::NumericStr: return value.take_string();
    case Tag::Int:
    case Tag::UInt:
    case Tag::Num: return String::make(format_number(value, digits.data()));
    case Tag::Bool: return String::make(value.as_int() ? "1" : "");
    case Tag::Dual: return value.as<Dual>().string;
    case Tag::Glob: return String::from_utf8("*" + value.as<Glob>().effective_name());
    case Tag::Regex: return value.as<Regex>().to_string();
    case Tag::Object: return String::make("OBJECT(0x" + hex_digits(value.as_uint()) + ")");
    case Tag::Undef: warn_uninitialized(slot); return String::make("");
    default: break;
  }
  if (const Regex* regex = regex_of(value); regex && !is_switched_off(Overload::String)) return regex->to_string();
  return address_string(value);
}

void note_numeric_use(const Value& string) {
  if (const Value* variable = string.as_string().is_shared() ? origin_of(&string) : nullptr)
    peek(*variable).mark_used_as_number();
  string.mark_used_as_number();
}

Value to_number_slow(const Value& slot) {
  if (const Value& held = peek(slot); held.is(Tag::NumericStr) && !held.as_string().knows_integer())
    return parse_number(held.as_string().view()).value;  // Only its first use warns.
  if (const std::optional<std::int64_t> whole = plain_integer(peek(slot))) return *whole;
  Value value = load(slot);
  if (value.is_reference()) apply_conversion(Overload::Number, slot, value);
  if (value.is_number()) return value;
  if (value.is(Tag::Bool)) return value.as_int();
  if (value.is_reference()) return visible_address(value.referent());
  if (value.is(Tag::Object)) return value.as_uint();
  if (value.is(Tag::Dual) && value.as<Dual>().number.is_defined()) return value.as<Dual>().number;
  if (!value.is_defined()) {
    warn_uninitialized(slot);
    return 0;
  }
  if (value.is(Tag::NumericStr)) return parse_number(value.as_string().view()).value;
  if (peek(slot).is(Tag::Str)) note_numeric_use(peek(slot));
  return string_to_number(*to_string(value));
}

bool truth_slow(const Value& slot) {
  if (peek(slot).is_string()) return string_truth(peek(slot).as_string());
  Value value = load(slot);
  if (value.is_reference()) apply_conversion(Overload::Bool, slot, value);
  if (value.tag() <= Tag::UInt) return truth(value);
  if (value.is_num()) return value.as_num() != 0;
  if (value.is_string()) return string_truth(value.as_string());
  return !value.is(Tag::Dual) || string_truth(*value.as<Dual>().string);
}

}  // namespace skein
