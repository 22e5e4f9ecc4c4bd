#include "runtime/modules/bundled/data_dumper/literals.hpp"

#include <algorithm>
#include <charconv>

#include "vm/base/ascii.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/release/release.hpp"
#include "vm/text/next_character.hpp"

namespace skein::dumper {
namespace {

bool is_word(char byte) { return is_digit(byte) || byte == '_' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'); }
bool is_one_of(std::uint64_t character, std::string_view set) {
  return character < 0x80 && set.find(static_cast<char>(character)) != std::string_view::npos;
}

// An integer that is small enough for any perl, written as perl would print it.
bool is_safe_number(std::string_view text) {
  constexpr std::size_t most_digits = 9;
  if (text == "0") return true;
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.size() <= most_digits && text[0] != '0' && std::ranges::all_of(text, is_digit);
}

std::string digits_of(std::uint64_t number, int base) {
  char digits[number_text_size];
  return {digits, std::to_chars(digits, std::end(digits), number, base).ptr};
}

std::string single_quoted(std::string_view bytes) {
  std::string out = "'";
  for (const char byte : bytes) {
    if (byte == '\\' || byte == '\'') out += '\\';
    utf8::append(out, static_cast<unsigned char>(byte));
  }
  return out + "'";
}

std::string unprintable(std::uint64_t byte, bool is_before_digit) {
  constexpr std::string_view controls = "\a\b\t\n\f\r\x1b", letters = "abtnfre";
  if (is_one_of(byte, controls)) return {'\\', letters[controls.find(static_cast<char>(byte))]};
  const std::string octal = digits_of(byte, 8);
  return "\\" + std::string(is_before_digit ? 3 - octal.size() : 0, '0') + octal;
}

// An integer is bare while it is short. A string that has been used as one counts too.
bool is_integer(const Value& value) {
  if (value.is(Tag::Bool)) return value.as_int() != 0;
  if (!value.is(Tag::NumericStr)) return value.is_int() || value.is(Tag::UInt);
  const Value number = parse_number(value.as_string().view()).value;
  return !number.is_num() && Text(number).bytes() == value.as_string().view();
}

// A name whose parts are words, with a package.
bool is_plain_glob_name(std::string_view name) {
  if (name.find("::") == std::string_view::npos || is_digit(name[0])) return false;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (is_word(name[at])) continue;
    if (name.substr(at, 2) != "::" || name.substr(at, 3) == ":::") return false;
    ++at;
  }
  return true;
}

}  // namespace

std::string quoted(TextView text, Quotes quotes) {
  if (quotes == Quotes::Single && (!text.is_utf8() || utf8::is_ascii(text.bytes))) return single_quoted(text.bytes);
  std::string out = "\"";
  for (std::size_t at = 0; at < text.bytes.size();) {
    const std::uint64_t character = next_character(text, at);
    if (character > 0x7F && text.is_utf8()) {
      out += "\\x{" + digits_of(character, 16) + "}";
    } else if (quotes == Quotes::Double && (character < ' ' || character > '~')) {
      out += unprintable(character, at < text.bytes.size() && is_digit(text.bytes[at]));
    } else {
      if (is_one_of(character, "\\\"$@")) out += '\\';
      out += static_cast<char>(character);
    }
  }
  return out + '"';
}

std::string scalar_literal(const Value& value, Quotes quotes) {
  constexpr std::size_t longest_bare = 10;
  if (!value.is_defined()) return "undef";
  if (value.is(Tag::Dual) && value.as<Dual>().literal) return value.as<Dual>().literal->to_utf8();
  if (value.is(Tag::Bool) && is_in_force(Change::BooleansSerialized)) return value.as_int() ? "!!1" : "!!0";
  const Text text(value);
  if (is_integer(value))
    return text.bytes().size() > longest_bare ? single_quoted(text.bytes()) : std::string(text.bytes());
  return quotes == Quotes::Double && is_safe_number(text.bytes()) ? std::string(text.bytes()) : quoted(text, quotes);
}

bool can_be_bare(std::string_view key) {
  return is_safe_number(key) || (!key.empty() && !is_digit(key[0]) && std::ranges::all_of(key, is_word));
}

std::string regex_literal(const Value& regex_reference) {
  const List parts = call(*to_code("re::regexp_pattern"), List{regex_reference}, Want::List);
  if (parts.size() != 2) return "qr//";
  const Text source(parts[0]);
  const std::string_view bytes = source.bytes();
  std::string out = "qr/";
  bool is_escaped = false;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::uint64_t character = next_character(source, at);
    const bool would_interpolate = character == '$' && at < bytes.size() && !is_one_of(bytes[at], ")|");
    if (character > 0x7F && source.is_utf8()) out += "\\x{" + digits_of(character, 16) + "}";
    else if (!is_escaped && character == '/') out += "\\/";
    else if (!is_escaped && would_interpolate) out += "${\\q($)}";
    else utf8::append(out, character);
    is_escaped = !is_escaped && character == '\\';
  }
  return out + "/" + to_utf8(parts[1]);
}

std::string glob_literal(const Value& glob, Quotes quotes) {
  const Text text(glob);
  std::string_view name = text.bytes().substr(text.bytes().starts_with('*'));
  if (name == "main::") name = "";
  else if (name.starts_with("main::")) name.remove_prefix(std::string_view("main").size());
  return is_plain_glob_name(name) ? std::string(name) : "{" + quoted({name, text.encoding()}, quotes) + "}";
}

}  // namespace skein::dumper
