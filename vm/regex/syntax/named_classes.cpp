// The members of the named classes, as perlrecharclass defines them.
#include "vm/regex/syntax/named_classes.hpp"

#include "vm/object/realm.hpp"
#include "vm/regex/syntax/unicode_tables.hpp"

namespace skein::regex {

namespace {

CodeSet joined(CodeSet left, const CodeSet& right) {
  left.add(right);
  return left;
}

CodeSet category(std::string_view name) { return *unicode_table("gc", name); }
CodeSet having(std::string_view property) { return *unicode_table(property, "Y"); }

CodeSet upper_half_members(NamedClass name) {
  switch (name) {
    case NamedClass::Alpha:
    case NamedClass::Alnum:
    case NamedClass::Word:
    case NamedClass::Cased: return joined(upper_half_members(NamedClass::Lower), upper_half_members(NamedClass::Upper));
    case NamedClass::Lower: return {{0xAA, 0xAA}, {0xB5, 0xB5}, {0xBA, 0xBA}, {0xDF, 0xF6}, {0xF8, 0xFF}};
    case NamedClass::Upper: return {{0xC0, 0xD6}, {0xD8, 0xDE}};
    case NamedClass::Blank: return CodeSet::between(0xA0, 0xA0);
    case NamedClass::Control: return CodeSet::between(0x80, 0x9F);
    case NamedClass::Graph: return CodeSet::between(0xA1, 0xFF);
    case NamedClass::Print: return CodeSet::between(0xA0, 0xFF);
    case NamedClass::Punct: return {{0xA1, 0xA1}, {0xA7, 0xA7}, {0xAB, 0xAB}, {0xB6, 0xB7}, {0xBB, 0xBB}, {0xBF, 0xBF}};
    case NamedClass::Space: return {{0x85, 0x85}, {0xA0, 0xA0}};
    case NamedClass::Vertical: return CodeSet::between(0x85, 0x85);
    case NamedClass::Ascii:
    case NamedClass::Digit:
    case NamedClass::HexDigit: break;
  }
  return {};
}

}  // namespace

std::optional<NamedClass> posix_class_named(std::string_view name) {
  for (std::size_t index = 0; index < posix_class_names.size(); ++index)
    if (posix_class_names[index] == name) return static_cast<NamedClass>(index);
  return std::nullopt;
}

CodeSet ascii_members(NamedClass name) {
  switch (name) {
    case NamedClass::Alpha:
    case NamedClass::Cased: return {{'A', 'Z'}, {'a', 'z'}};
    case NamedClass::Alnum: return {{'0', '9'}, {'A', 'Z'}, {'a', 'z'}};
    case NamedClass::Ascii: return CodeSet::between(0, 0x7F);
    case NamedClass::Blank: return {{'\t', '\t'}, {' ', ' '}};
    case NamedClass::Control: return {{0, 0x1F}, {0x7F, 0x7F}};
    case NamedClass::Digit: return CodeSet::between('0', '9');
    case NamedClass::Graph: return CodeSet::between('!', '~');
    case NamedClass::Lower: return CodeSet::between('a', 'z');
    case NamedClass::Print: return CodeSet::between(' ', '~');
    case NamedClass::Punct: return {{'!', '/'}, {':', '@'}, {'[', '`'}, {'{', '~'}};
    case NamedClass::Space: return {{'\t', '\r'}, {' ', ' '}};
    case NamedClass::Upper: return CodeSet::between('A', 'Z');
    case NamedClass::Word: return {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
    case NamedClass::HexDigit: return {{'0', '9'}, {'A', 'F'}, {'a', 'f'}};
    case NamedClass::Vertical: return CodeSet::between('\n', '\r');
  }
  return {};
}

namespace {

CodeSet find_unicode_members(NamedClass name) {
  switch (name) {
    case NamedClass::Alpha: return having("Alphabetic");
    case NamedClass::Alnum: return joined(having("Alphabetic"), category("Nd"));
    case NamedClass::Cased: return having("Cased");
    case NamedClass::Digit: return category("Nd");
    case NamedClass::Lower: return having("Lowercase");
    case NamedClass::Upper: return having("Uppercase");
    case NamedClass::Punct: return joined(category("P"), ascii_members(name));
    case NamedClass::Word:
      return joined(joined(unicode_members(NamedClass::Alnum), category("M")),
                    joined(category("Pc"), having("Join_Control")));
    case NamedClass::Graph:
      return joined(joined(unicode_members(NamedClass::Space), category("Cc")), joined(category("Cs"), category("Cn")))
          .complement();
    case NamedClass::Print:
      return joined(unicode_members(NamedClass::Graph), having("White_Space")).without(category("Cc"));
    case NamedClass::Blank:
      return joined(latin1_members(name),
                    {{0x1680, 0x1680}, {0x2000, 0x200A}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}});
    case NamedClass::Vertical: return joined(latin1_members(name), CodeSet::between(0x2028, 0x2029));
    case NamedClass::Space: return joined(unicode_members(NamedClass::Blank), unicode_members(NamedClass::Vertical));
    case NamedClass::HexDigit:
      return joined(ascii_members(name), {{0xFF10, 0xFF19}, {0xFF21, 0xFF26}, {0xFF41, 0xFF46}});
    case NamedClass::Ascii:
    case NamedClass::Control: break;
  }
  return latin1_members(name);
}

struct KnownClasses : Object {
  using Table = std::array<CodeSet, static_cast<std::size_t>(NamedClass::Vertical) + 1>;
  Table latin1, unicode;  // A class is empty until it is asked for.
};

const CodeSet& remembered(KnownClasses::Table& table, NamedClass name, CodeSet (*find)(NamedClass)) {
  CodeSet& members = table[static_cast<std::size_t>(name)];
  if (members.empty()) {
    members = find(name);
    members.share();
  }
  return members;
}

}  // namespace

const CodeSet& latin1_members(NamedClass name) {
  return remembered(realm().state<KnownClasses>().latin1, name,
                    [](NamedClass wanted) { return joined(ascii_members(wanted), upper_half_members(wanted)); });
}

const CodeSet& unicode_members(NamedClass name) {
  return remembered(realm().state<KnownClasses>().unicode, name, find_unicode_members);
}

std::string_view pcre_spelling(NamedClass name) {
  switch (name) {
    case NamedClass::Alpha: return R"(\p{Alphabetic})";
    case NamedClass::Alnum: return R"(\p{Alphabetic}\p{Nd})";
    case NamedClass::Digit: return R"(\p{Nd})";
    case NamedClass::Lower: return R"(\p{Lowercase})";
    case NamedClass::Upper: return R"(\p{Uppercase})";
    case NamedClass::Word: return R"(\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\x{200C}\x{200D})";
    default: return {};
  }
}

}  // namespace skein::regex
