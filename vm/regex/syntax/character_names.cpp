// ICU knows nearly every name that programs use. The charnames module, which is slow to load, has the rest: named
// sequences, short and loose names, and aliases. A module can also put a translator of its own in %^H.
#include "vm/regex/syntax/character_names.hpp"

#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"

namespace skein {
namespace {

// Empty if nothing is wrong with it.
std::string fault_in_alias(const std::string& name) {
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t start = at;
    const std::uint64_t character = utf8::decode(name, at);
    const auto marked = [&](std::string_view message) {
      return std::string(message) + "; marked by <-- HERE in \\N{" + name.substr(0, at) + "<-- HERE " +
             name.substr(at) + "}";
    };
    const bool is_punctuation = character == ' ' || character == '-' || character == '(' || character == ')';
    if (start == 0 ? character == '_' || !unicode::is_identifier_start(character)
                   : !is_punctuation && !unicode::is_identifier_continue(character))
      return marked("Invalid character in \\N{...}");
    if (character == ' ' && name[start - 1] == ' ')
      return marked("charnames alias definitions may not contain a sequence of multiple spaces");
  }
  return {};
}

bool has_aliases(const Pragmas& pragmas) {
  return truth(pragmas.entry("charnames_stringified_names")) || truth(pragmas.entry("charnames_stringified_ords"));
}

}  // namespace

NamedCharacters characters_named(String& name) {
  const Pragmas pragmas = current_site().pragmas;
  const Value translator = pragmas.entry("charnames");
  const bool is_custom = translator.is(Tag::CodeRef) && translator.as<Code>().full_name() != "_charnames::charnames";
  const std::string spelling = name.to_utf8();
  Value found;
  if (is_custom) {
    found = call_scalar(translator.as<Code>(), {Ref<String>(name)});
  } else if (const auto known = has_aliases(pragmas) ? std::nullopt : unicode::character_named(spelling)) {
    StringBuilder character(0, Encoding::Utf8);
    character.append_character(*known);
    return {character.finish(), {}};
  } else if (!translator.is_defined() && spelling.find(':') != spelling.npos) {
    // Without `use charnames`, short names such as "greek:alpha" are allowed too.
    const Value look_up =
        evaluate(*String::make("use charnames qw(:full :short); sub { charnames::string_vianame(shift) }"));
    found = call_scalar(*to_code(look_up), {Ref<String>(name)});
  } else if (!spelling.empty()) {
    require_module("charnames");
    found = call_scalar(*to_code("charnames::string_vianame"), {Ref<String>(name)});
  }
  if (!found.is_defined()) return {nullptr, "Unknown charname '" + spelling + "'"};
  // Loose matching lets through what an alias may not have.
  if (std::string fault = is_custom || has_aliases(pragmas) ? fault_in_alias(spelling) : ""; !fault.empty())
    return {nullptr, std::move(fault)};
  return {upgraded(*to_string(found)), {}};
}

}  // namespace skein
