// Resolves property names: Perl's own first, then Unicode's, with their optional "Is" and "In" prefixes.
#include "vm/regex/syntax/properties.hpp"

#include <array>
#include <charconv>
#include <string>

#include "vm/base/unicode.hpp"
#include "vm/regex/syntax/named_classes.hpp"
#include "vm/regex/syntax/unicode_tables.hpp"

namespace skein::regex {

namespace {

using Table = std::optional<CodeSet>;

std::string without_any_of(std::string_view text, std::string_view ignored) {
  std::string result;
  for (const char byte : text)
    if (ignored.find(byte) == std::string_view::npos) result += byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte;
  return result;
}

// Case, spaces, hyphens and underscores make no difference, but for "L_", which is another name for "LC".
std::string loose(std::string_view name) {
  const std::string spaceless = without_any_of(name, " \t\n");
  for (const std::string_view cased_letter : {"l_", "l&", "isl_", "isl&"})
    if (spaceless == cased_letter) return "lc";
  return without_any_of(spaceless, "_-");
}

std::optional<std::string_view> after(std::string_view prefix, std::string_view name) {
  return name.starts_with(prefix) ? std::optional(name.substr(prefix.size())) : std::nullopt;
}

Table general_category(std::string_view value, Casing casing) {
  if (casing == Casing::Ignored)
    for (const std::string_view cased : {"lu", "ll", "lt", "uppercaseletter", "lowercaseletter", "titlecaseletter"})
      if (value == cased) return unicode_table("gc", "LC");
  return unicode_table("gc", value);
}

Table binary_property(std::string_view name, std::string_view value, Casing casing) {
  if (casing == Casing::Ignored)
    for (const std::string_view cased : {"upper", "lower", "uppercase", "lowercase"})
      if (name == cased) return unicode_table("Cased", value);
  return unicode_table(name, value);
}

// ICU also knows the scripts of ISO 15924 that have no characters.
Table script(std::string_view property, std::string_view value) {
  Table table = unicode_table(property, value);
  return table && table->empty() ? std::nullopt : table;
}

std::optional<NamedClass> posix_class(std::string_view name, Casing casing) {
  const std::optional<NamedClass> found = posix_class_named(name);
  if (casing == Casing::Ignored && (found == NamedClass::Upper || found == NamedClass::Lower)) return NamedClass::Cased;
  return found;
}

CodeSet words_having(std::string_view property, CodeSet others) {
  others.add(unicode_table(property, "Y")->intersection(unicode_members(NamedClass::Word)));
  return others;
}

Table perl_extension(std::string_view name, Casing casing) {
  if (name == "all") return CodeSet::everything();
  if (name == "any" || name == "unicode") return CodeSet::between(0, last_unicode);
  if (name == "assigned") return unicode_table("gc", "Cn")->complement();
  // The standard library uses these four.
  if (name == "perlidstart") return words_having("XID_Start", CodeSet::between('_', '_'));
  if (name == "perlidcont") return words_having("XID_Continue", {});
  if (name == "perlcharnamebegin") return words_having("XID_Start", {});
  if (name == "perlcharnamecontinue") return words_having("XID_Continue", {{' ', ' '}, {'(', ')'}, {'-', '-'}});
  if (name == "horizspace") return unicode_members(NamedClass::Blank);
  if (name == "vertspace") return unicode_members(NamedClass::Vertical);
  if (name == "spaceperl" || name == "xperlspace") return unicode_members(NamedClass::Space);
  if (name == "perlspace") return ascii_members(NamedClass::Space);
  if (name == "perlword") return ascii_members(NamedClass::Word);
  if (name == "title" || name == "titlecase")
    return casing == Casing::Ignored ? unicode_members(NamedClass::Cased) : unicode_table("gc", "Lt");
  if (const auto rest = after("posix", name))
    if (const auto found = posix_class(*rest, casing)) return ascii_members(*found);
  if (name == "punct") return std::nullopt;  // The general category, which lacks the symbols of XPosixPunct.
  if (const auto found = posix_class(after("xposix", name).value_or(name), casing)) return unicode_members(*found);
  return std::nullopt;
}

Table single_form(std::string_view name, Casing casing) {
  if (Table table = perl_extension(name, casing)) return table;
  if (Table table = general_category(name, casing)) return table;
  if (Table table = script("scx", name)) return table;
  // "True" is a value of binary properties only, where "Y" is not.
  if (Table table = binary_property(name, "True", casing)) return table;
  return unicode_table("blk", name);
}

enum class Versions : std::uint8_t { Exactly, UpTo };

Table age(std::string_view written, Versions wanted) {
  static constexpr std::array<std::string_view, 24> versions{
      "1.1", "2.0", "2.1", "3.0", "3.1", "3.2", "4.0",  "4.1",  "5.0",  "5.1",  "5.2",  "6.0",
      "6.1", "6.2", "6.3", "7.0", "8.0", "9.0", "10.0", "11.0", "12.0", "12.1", "13.0", "14.0"};
  const std::string value = without_any_of(written, " \t_+");
  if (value == "na" || value == "unassigned") return unicode_table("Age", versions.back())->complement();
  for (std::size_t index = 0; index < versions.size(); ++index) {
    const std::string_view version = versions[index];
    if (value != version && value + ".0" != version && value != "v" + without_any_of(version, ".")) continue;
    Table table = unicode_table("Age", version);
    if (wanted == Versions::Exactly && index > 0) table = table->without(*unicode_table("Age", versions[index - 1]));
    return table;
  }
  return std::nullopt;
}

std::optional<double> decimal(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Table numeric_value(std::string_view written) {
  const std::string value = without_any_of(written, " \t_+");
  if (value == "nan") return unicode_table("nt", "None");
  const std::size_t slash = value.find('/');
  const auto numerator = decimal(std::string_view(value).substr(0, slash));
  const auto denominator = slash == std::string::npos ? 1.0 : decimal(std::string_view(value).substr(slash + 1));
  if (!numerator || !denominator || *denominator == 0) return std::nullopt;
  std::array<char, 32> digits;
  const char* end = std::to_chars(digits.begin(), digits.end(), *numerator / *denominator).ptr;
  Table table = unicode_table("nv", std::string_view(digits.data(), end));
  return table && table->empty() ? std::nullopt : table;
}

Table character_by_name(std::string_view written) {
  std::string name;
  for (const char byte : written) {
    if (byte == ' ' && name.empty()) continue;
    name += byte == '_' ? ' ' : byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - ('a' - 'A')) : byte;
  }
  const auto character = unicode::character_named(name);
  return character ? Table(CodeSet::between(*character, *character)) : std::nullopt;
}

Table compound_form(std::string_view property, std::string_view written, Casing casing) {
  const std::string value = loose(written);
  if (property == "gc" || property == "generalcategory" || property == "category")
    return general_category(value, casing);
  if (property == "blk" || property == "block") return unicode_table("blk", value);
  if (property == "sc" || property == "script") return script("sc", value);
  if (property == "scx" || property == "scriptextensions") return script("scx", value);
  if (property == "age") return age(written, Versions::Exactly);
  if (property == "in" || property == "presentin") return age(written, Versions::UpTo);
  if (property == "nv" || property == "numericvalue") return numeric_value(written);
  if (property == "na" || property == "name") return character_by_name(written);
  if ((property == "dt" || property == "decompositiontype") && (value == "noncanon" || value == "noncanonical"))
    return unicode_table("dt", "None")->complement().without(*unicode_table("dt", "Canonical"));
  return binary_property(property, without_any_of(value, "+"), casing);
}

}  // namespace

std::optional<CodeSet> standard_property(std::string_view name, Casing casing) {
  name = after("utf8::", name).value_or(name);
  if (const std::size_t separator = name.find_first_of("=:"); separator != std::string_view::npos) {
    const std::string property = loose(name.substr(0, separator));
    const std::string_view value = name.substr(separator + 1);
    if (Table table = compound_form(property, value, casing)) return table;
    const auto rest = after("is", property);
    return rest ? compound_form(*rest, value, casing) : std::nullopt;
  }
  const std::string key = loose(name);
  if (Table table = single_form(key, casing)) return table;
  if (const auto rest = after("is", key)) return single_form(*rest, casing);
  if (const auto rest = after("in", key)) return unicode_table("blk", *rest);
  return std::nullopt;
}

}  // namespace skein::regex
