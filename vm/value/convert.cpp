#include "vm/value/convert.hpp"

#include "vm/value/common_strings.hpp"
#include "vm/value/digits.hpp"

#include "vm/exec/errors.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/origin.hpp"
#include "vm/exec/overload_operand.hpp"
#include "vm/regex/regex.hpp"
#include "vm/value/ascii.hpp"
#include "vm/value/element_proxy.hpp"
#include "vm/value/next_character.hpp"
#include "vm/value/utf8.hpp"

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

std::string to_utf8(const Value& slot) { return to_string(slot)->to_utf8(); }

Ref<String> to_bytes(const Value& slot) {
  Ref<String> bytes = downgraded(*to_string(slot));
  if (!bytes) fail("Wide character in " + current_operation());
  return bytes;
}

bool looks_like_number(const Value& value) {
  if (value.is_string()) return parse_number(value.as_string().view()).is_clean;
  if (value.is(Tag::Dual))
    return parse_number(value.as<Dual>().string->view()).is_clean || value.as<Dual>().number.is_defined();
  return value.is_number() || value.is(Tag::Bool);
}

std::string_view reference_type(const Referent& target) {
  switch (target.kind) {
    case Kind::Array: return "ARRAY";
    case Kind::Hash: return "HASH";
    case Kind::Code: return target.has(Referent::IsFormat) ? "FORMAT" : "CODE";
    case Kind::Glob: return "GLOB";
    case Kind::Io: return "IO";
    default: break;
  }
  const Value& value = static_cast<const Scalar&>(target).value;
  if (target.has(Referent::IsLvalue)) return "LVALUE";
  if (const auto* element = value.is(Tag::Magic) ? dynamic_cast<ElementProxy*>(&value.as<Magic>()) : nullptr)
    return element->has_fetched_reference() ? "REF" : "SCALAR";
  if (value.is_reference()) return "REF";
  if (value.is(Tag::Glob)) return "GLOB";
  if (value.is(Tag::Regex)) return "REGEXP";
  return value.is(Tag::Dual) && value.as<Dual>().literal ? "VSTRING" : "SCALAR";
}

Ref<String> address_string(const Value& reference) {
  StringBuilder text(32);
  if (const Stash* package = reference.blessed()) {
    text.append(package->name->text());
    text.append("=");
  }
  text.append(reference_type(reference.referent()));
  text.append("(0x");
  text.append(hex_digits(visible_address(reference.referent())));
  text.append(")");
  return text.finish();
}

Value ref_of(const Value& value) {
  if (!value.is_reference()) return false;
  if (const Stash* package = value.blessed()) return package->name;
  return reference_type(value.referent());
}

void bless(Referent& target, Stash& package) {
  const OverloadTable* overloads = package.overloads();
  ++package.refs;
  if (Stash* old = std::exchange(target.blessed_into, &package)) release(old);
  target.unset(Referent::OverloadsDeref);
  if (overloads && overloads->overloads_dereference()) target.set(Referent::OverloadsDeref);
  else package.has_plain_objects = true;
}

}  // namespace skein
