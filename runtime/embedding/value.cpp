// The public Value. Plain data is converted here, with no runtime; for the rest, its runtime is asked.
#include "runtime/embedding/core.hpp"
#include "runtime/embedding/crossing.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/semantics/dereference.hpp"

namespace skein::api {
namespace {

using detail::Access;
using detail::Characters;
using detail::Held;
using detail::Literal;

const Literal* literal_in(const Value& value, Value::Type type) {
  const auto* literal = Access::get<std::shared_ptr<const Literal>>(value);
  return literal && (*literal)->type == type ? literal->get() : nullptr;
}

const std::string* string_in(const Value& value) {
  const auto* text = Access::get<Characters>(value);
  return text ? &text->utf8 : Access::get<std::string>(value);
}

const Held& held_in(const Value& value, std::string_view wanted) {
  if (const Held* held = Access::held(value)) return *held;
  if (value.is_reference()) throw Error("This value is not " + std::string(wanted) + " until Perl has been given it");
  throw Error("Not " + std::string(wanted));
}

// `look` is given the value as the VM has it, in a green thread of its runtime.
template <class Look>
auto ask(const Value& value, std::string_view wanted, const Look& look) {
  const Held& held = held_in(value, wanted);
  decltype(look(held.value)) answer{};
  held.core->perform([&] { answer = look(held.value); });
  return answer;
}

// An Int, a UInt or a Num, which needs no heap.
skein::Value number_in(const Value& value) {
  if (const auto* flag = Access::get<bool>(value)) return static_cast<int>(*flag);
  if (const auto* number = Access::get<std::int64_t>(value)) return *number;
  if (const auto* number = Access::get<std::uint64_t>(value)) return *number;
  if (const auto* number = Access::get<double>(value)) return *number;
  if (const std::string* text = string_in(value)) return parse_number(*text).value;
  if (!value.is_defined()) return 0;
  return ask(value, "a number", [](const skein::Value& held) { return skein::to_number(held); });
}

// A Value that is a string of bytes or of characters.
Value stringified(const Value& value) {
  if (!value.is_defined() || (value.type() == Value::Type::Boolean && !value.is_true())) return "";
  std::array<char, number_text_size> digits;
  if (value.type() <= Value::Type::Number) return format_number(number_in(value), digits.data());
  return ask(value, "a string", [](const skein::Value& held) { return detail::to_host(skein::to_string(held)); });
}

Value dereferenced(const Value& value, Value::Type type, char sigil, std::string_view wanted) {
  if (held_in(value, wanted).type == type) return value;
  return ask(value, wanted, [&](skein::Value held) {
    return detail::to_host(skein::Value::reference(*dereference(held, sigil, Missing::Refuse)));
  });
}

Value first_result(const Held& held, Request request) {
  List results = held.core->call(std::move(request));
  return results.empty() ? Value() : std::move(results.back());
}

}  // namespace

Value Value::text(std::string utf8) {
  if (!utf8::is_valid(utf8)) throw Error("The text is not valid UTF-8");
  return Access::make(Characters{std::move(utf8)});
}

Value Value::array_of(List elements) {
  return Access::make(std::make_shared<const Literal>(Literal{Type::Array, std::move(elements)}));
}

Value Value::hash_of(List keys_and_values) {
  if (keys_and_values.size() % 2 != 0) throw Error("Odd number of elements for a hash");
  return Access::make(std::make_shared<const Literal>(Literal{Type::Hash, std::move(keys_and_values)}));
}

Value Value::object(detail::Foreign object) { return Access::make(std::move(object)); }

Value::Type Value::type() const {
  if (const Held* held = Access::held(*this)) return held->type;
  if (const auto* literal = Access::get<std::shared_ptr<const Literal>>(*this)) return (*literal)->type;
  if (Access::get<detail::Foreign>(*this)) return Type::Scalar;
  if (string_in(*this)) return Type::String;
  if (Access::get<double>(*this)) return Type::Number;
  if (Access::get<bool>(*this)) return Type::Boolean;
  return is_defined() ? Type::Integer : Type::Undef;
}

bool Value::is_reference() const {
  const Held* held = Access::held(*this);
  return held ? held->is_reference : type() > Type::String;
}

bool Value::is_true() const {
  if (Access::held(*this)) return ask(*this, "a value", [](const skein::Value& held) { return truth(held); });
  if (const std::string* text = string_in(*this)) return !text->empty() && *text != "0";
  return is_reference() || to_number() != 0;
}

bool Value::looks_like_number() const {
  if (const std::string* text = string_in(*this)) return !text->empty() && parse_number(*text).is_clean;
  if (!Access::held(*this)) return is_defined() && !is_reference();
  return ask(*this, "a value", [](const skein::Value& held) { return skein::looks_like_number(held); });
}

std::int64_t Value::to_integer() const { return number_to_int(number_in(*this)); }
std::uint64_t Value::to_unsigned() const { return number_to_uint(number_in(*this)); }
double Value::to_number() const { return number_to_double(number_in(*this)); }

std::string Value::to_string() const {
  if (const auto* bytes = Access::get<std::string>(*this)) return *bytes;
  const auto* text = Access::get<Characters>(*this);
  if (!text) return stringified(*this).to_string();
  std::string narrow;
  for (std::size_t at = 0; at < text->utf8.size();) {
    const std::uint64_t character = utf8::decode(text->utf8, at);
    if (character > 0xFF) return text->utf8;
    narrow += static_cast<char>(character);
  }
  return narrow;
}

std::string Value::to_utf8() const {
  if (const auto* bytes = Access::get<std::string>(*this)) return utf8::from_latin1(*bytes);
  const auto* text = Access::get<Characters>(*this);
  return text ? text->utf8 : stringified(*this).to_utf8();
}

List Value::elements() const {
  if (const Literal* literal = literal_in(*this, Type::Array)) return literal->items;
  return ask(array().reference(), "an array", [](const skein::Value& held) {
    skein::List copies;
    copy_elements(held.as<skein::Array>(), copies);
    return detail::to_host(copies);
  });
}

List Value::pairs() const {
  if (const Literal* literal = literal_in(*this, Type::Hash)) return literal->items;
  return ask(hash().reference(), "a hash", [](const skein::Value& held) {
    skein::List copies;
    copy_elements(held.as<skein::Hash>(), HashPart::Pairs, copies);
    return detail::to_host(copies);
  });
}

std::shared_ptr<void> Value::to_object(std::type_index type) const {
  constexpr std::string_view wanted = "an object of the expected C++ type";
  const auto object_in = [&](const detail::Foreign* foreign) {
    if (!foreign || foreign->type != type) throw Error("Not " + std::string(wanted));
    return foreign->object;
  };
  if (!Access::held(*this)) return object_in(Access::get<detail::Foreign>(*this));
  return ask(*this, wanted, [&](const skein::Value& held) { return object_in(detail::foreign_in(held)); });
}

Scalar Value::scalar() const { return Scalar(dereferenced(*this, Type::Scalar, '$', "a SCALAR reference")); }
Array Value::array() const { return Array(dereferenced(*this, Type::Array, '@', "an ARRAY reference")); }
Hash Value::hash() const { return Hash(dereferenced(*this, Type::Hash, '%', "a HASH reference")); }

std::string Value::class_name() const {
  if (!Access::held(*this)) return {};
  return ask(*this, "an object",
             [](const skein::Value& held) { return held.blessed() ? held.blessed()->name->to_utf8() : std::string(); });
}

bool Value::isa(std::string_view class_name) const {
  return Access::held(*this) && ask(*this, "an object", [&](const skein::Value& held) {
           return held.blessed() && held.blessed()->isa(*String::from_utf8(class_name));
         });
}

const Value& Value::bless(std::string_view class_name) const {
  const Held& held = held_in(*this, "a reference");
  if (!held.is_reference) throw Error("Not a reference");
  held.core->perform([&] { skein::bless(held.value.referent(), machine().stash(class_name)); });
  return *this;
}

Value Value::call() const { return call({}); }

Value Value::call(const List& arguments) const {
  return first_result(held_in(*this, "a CODE reference"), {Request::Form::Sub, *this, arguments});
}

Value Value::call_method(std::string_view name) const { return call_method(name, {}); }

Value Value::call_method(std::string_view name, const List& arguments) const {
  Request request{Request::Form::Method, name, arguments};
  request.arguments.insert(request.arguments.begin(), *this);
  return first_result(held_in(*this, "an object"), std::move(request));
}

}  // namespace skein::api
