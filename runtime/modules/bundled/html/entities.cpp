#include "runtime/modules/bundled/html/entities.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"

namespace skein::html {
namespace {

// Each of the `take` functions is given what follows an ampersand. If that is an entity, it is removed.

// Zero if there is none.
std::uint32_t take_number(std::string_view& text) {
  if (text.size() < 2 || text[0] != '#') return 0;
  const bool is_hexadecimal = (text[1] | 0x20) == 'x';
  std::uint32_t number = 0;
  const char* end =
      std::from_chars(text.begin() + 1 + is_hexadecimal, text.end(), number, is_hexadecimal ? 16 : 10).ptr;
  if (number == 0 || number > 0x10FFFF || number == 0xFFFE) return 0;
  text = {end, text.end()};
  if (text.starts_with(';')) text.remove_prefix(1);
  return number;
}

std::uint32_t take_character(std::string_view& text) {
  const std::uint32_t number = take_number(text);
  if ((number & ~0x3FFU) == 0xD800 && text.starts_with('&')) {
    std::string_view rest = text.substr(1);
    if (const std::uint32_t low = take_number(rest); (low & ~0x3FFU) == 0xDC00) {
      text = rest;
      return 0x10000 + ((number & 0x3FF) << 10) + (low & 0x3FF);
    }
  }
  const bool is_illegal =
      (number & ~0x7FFU) == 0xD800 || (number >= 0xFDD0 && number <= 0xFDEF) || (number & 0xFFFE) == 0xFFFE;
  return is_illegal ? 0xFFFD : number;
}

// Undef if there is none.
Value take_named(std::string_view& text, Hash& entities, Names names) {
  constexpr std::size_t longest_prefix = 64;
  const auto is_word = [](unsigned char letter) { return letter < 0x80 && (std::isalnum(letter) || letter == '_'); };
  const auto whole = static_cast<std::size_t>(std::ranges::find_if_not(text, is_word) - text.begin());
  const auto take = [&](std::size_t size) {
    Value found = size ? fetch(entities, text.substr(0, size)) : Value();
    if (found.is_defined()) text.remove_prefix(size + (size == whole && text.substr(size).starts_with(';')));
    return found;
  };
  Value found = take(whole);
  if (!found.is_defined() && text.substr(whole).starts_with(';')) found = take(whole + 1);
  if (names == Names::Prefixes)
    for (std::size_t size = std::min(whole, longest_prefix); size > 1 && !found.is_defined(); --size)
      found = take(size - 1);
  return found;
}

void decode_variable(Scalar& variable, Hash& entities, Names names) {
  if (variable.has(Referent::ReadOnly)) fail("Can't inline decode readonly string in decode_entities()");
  if (const Value text = variable.get(); text.is_defined())
    variable.set(decode_entities(*to_string(text), entities, names));
}

}  // namespace

Hash& standard_entities() { return machine().glob("HTML::Entities::entity2char").hash(); }

Ref<String> decode_entities(String& text, Hash& entities, Names names) {
  const Ref<Hash> table = entities;
  StringBuilder decoded(text.size(), text.encoding());
  for (std::string_view rest = text.view();;) {
    const std::size_t ampersand = rest.find('&');
    decoded.append(TextView{rest.substr(0, ampersand), text.encoding()});
    if (ampersand == rest.npos) return decoded.finish();
    rest.remove_prefix(ampersand + 1);
    if (const std::uint32_t character = take_character(rest)) decoded.append_character(character);
    else if (const Value named = take_named(rest, *table, names); named.is_defined()) decoded.append(Text(named));
    else decoded.append("&");
  }
}

void define_entity_functions() {
  Package package("HTML::Entities");
  package.define("decode_entities", [](Call& call, Aliases texts) {
    for (const Value& text : texts.boxes) {
      const Ref<Scalar> variable = call.want == Want::Void ? Ref<Scalar>(text.as<Scalar>()) : Scalar::make(load(text));
      decode_variable(*variable, standard_entities(), Names::Whole);
      if (call.want != Want::Void) call.results.push(variable->get());
      if (call.want == Want::Scalar) return;
    }
  });
  package.define("_decode_entities", [](Scalar& text, const Value& entities, std::optional<bool> expands_prefixes) {
    if (entities.is_defined() && !entities.is(Tag::HashRef)) fail("2nd argument must be hash reference");
    decode_variable(text, entities.is_defined() ? entities.as<Hash>() : *Hash::make(),
                    expands_prefixes.value_or(false) ? Names::Prefixes : Names::Whole);
  });
  package.define("UNICODE_SUPPORT", "", [](Call&) { return 1; });
}

}  // namespace skein::html
