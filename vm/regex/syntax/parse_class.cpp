// Bracketed character classes, and what the named classes hold under each charset.
#include <algorithm>

#include "vm/base/ascii.hpp"
#include "vm/regex/syntax/case_folding.hpp"
#include "vm/regex/syntax/locale_classes.hpp"
#include "vm/regex/syntax/pattern_parser.hpp"

namespace skein::regex {

namespace {

bool is_printable(CodePoint character) { return character >= ' ' && character <= '~'; }

// How a character is best written in a class; empty if that is as a number.
std::string plain_spelling(CodePoint character) {
  constexpr std::string_view controls = "\a\b\x1B\f\n\r\t", letters = "abefnrt";
  if (character > '~') return {};
  const auto byte = static_cast<char>(character);
  if (const std::size_t index = controls.find(byte); index != std::string_view::npos) return {'\\', letters[index]};
  if (!is_printable(character)) return {};
  return std::string_view("-[\\]^").find(byte) != std::string_view::npos ? std::string{'\\', byte} : std::string{byte};
}

bool is_in_one_run_of_ten(CodePoint low, CodePoint high) {
  for (const CodeSet::Range& run : unicode_members(NamedClass::Digit).ranges())
    if (low >= run.first && high <= run.last) return (low - run.first) / 10 == (high - run.first) / 10;
  return false;
}

}  // namespace

CharacterClass PatternParser::named_class(NamedClass name) {
  if (flags_.ignore_case && (name == NamedClass::Upper || name == NamedClass::Lower)) name = NamedClass::Cased;
  CharacterClass result;
  const bool is_same_in_bytes = name == NamedClass::Digit || name == NamedClass::HexDigit || name == NamedClass::Ascii;
  const Charset rules = is_same_in_bytes && subject_ == Encoding::Bytes ? Charset::Ascii : charset();
  if (rules == Charset::Unicode) {
    const bool is_unlisted = subject_ == Encoding::Utf8 && !pcre_spelling(name).empty();
    if (is_unlisted) result.unlisted.push_back(name);
    result.listed = is_unlisted || subject_ == Encoding::Bytes ? latin1_members(name) : unicode_members(name);
    return result;
  }
  result.listed = rules == Charset::Locale ? locale_members(name) : ascii_members(name);
  if (rules == Charset::Locale && subject_ == Encoding::Utf8)
    result.listed.add(unicode_members(name).without(CodeSet::between(0, last_latin1)));
  return result;
}

void PatternParser::include(CharacterClass& whole, const CharacterClass& part) const {
  if (part.negated) return whole.listed.add(part.members());
  whole.listed.add(part.listed);
  whole.unlisted.insert(whole.unlisted.end(), part.unlisted.begin(), part.unlisted.end());
}

Node PatternParser::parse_class() {
  warn_of_bare_posix_class();
  // As a literal, [a] can be a part of what some one character folds to.
  if (flags_.ignore_case && !at_end()) {
    const std::size_t start = at_;
    const CodePoint only = next_character();
    if (only > ' ' && only != '\\' && only != '^' && !is_strict_ && accept("]")) return literal(only);
    at_ = start;
  }
  Bracketed bracketed = read_bracketed(Place::Class);
  Node single(Kind::Class);
  single.characters = std::move(bracketed.members);
  if (!single.characters.negated && single.characters.unlisted.empty())
    single = Node::of_set(std::move(single.characters.listed));
  if (bracketed.sequences.empty()) return single;

  std::sort(bracketed.sequences.begin(), bracketed.sequences.end(),
            [](const Characters& left, const Characters& right) { return left.size() > right.size(); });
  Node alternatives(Kind::Alternation);
  for (const Characters& sequence : bracketed.sequences) alternatives.children.push_back(literal(sequence));
  alternatives.children.push_back(std::move(single));
  return alternatives;
}

void PatternParser::skip_class_comments() {
  for (;;) {
    while (is_blank(peek()) || (peek() >= '\n' && peek() <= '\r')) ++at_;
    if (!accept("#")) return;
    if (!is_space(text_[at_ - 2]) || !is_space(peek()))
      warning("Did you mean this to be a comment?\nIf so, to silence this message add blanks like so: \" # \"\n");
    at_ = std::min(text_.find('\n', at_), text_.size());
  }
}

PatternParser::Bracketed PatternParser::read_bracketed(Place place) {
  const std::size_t open = at_;
  const auto skip_spacing = [&] {
    if (flags_.extended_more) source_.has_enhanced_xx ? skip_class_comments() : skip_blanks();
  };
  const auto read_item = [&] {
    if (at_end() && place == Place::SetExpression) error("Syntax error in (?[...])");
    if (at_end()) error_at(open, "Unmatched [");
    return read_class_item();
  };
  const auto false_range = [&](std::size_t start) {
    const std::string message = "False [] range \"" + since(start) + "\"";
    error_if_strict(message, message);
  };

  Bracketed result;
  CodeSet written;  // Only these are subject to /i.
  Characters singles;
  skip_spacing();
  result.members.negated = accept("^");
  skip_spacing();
  do {
    const std::size_t start = at_;
    const ClassItem first = read_item();
    skip_spacing();
    const std::size_t hyphen = at_;
    bool is_range = accept("-");
    skip_spacing();
    if (peek() == ']') is_range = false;
    if (!is_range) at_ = hyphen;

    if (first.characters.empty()) {
      include(result.members, first.members);
      if (is_range) false_range(start);
      if (is_range) written.add('-');
    } else if (is_range) {
      const std::size_t second = std::exchange(at_, hyphen);
      const CodePoint low = only_character(first);
      at_ = second;
      const ClassItem last = read_item();
      if (last.characters.empty()) {
        false_range(start);
        written.add({{low, low}, {'-', '-'}});
        include(result.members, last.members);
      } else {
        const CodePoint high = only_character(last);
        if (high < low) error("Invalid [] range \"" + since(start) + "\"");
        skip_spacing();
        if (is_strict_) check_strict_range(first, last, start);
        written.add(low, high);
        if (low == high) singles.push_back(low);
      }
    } else if (first.characters.size() > 1 && !result.members.negated && place == Place::Class) {
      result.sequences.push_back(first.characters);
    } else {
      singles.push_back(only_character(first));
      if (is_strict_) check_strict_range(first, first, start);
      written.add(singles.back());
    }
    skip_spacing();
  } while (!accept("]"));

  if (const Folding rules = folding(); rules != Folding::None) {
    add_other_cases(written, rules);
    for (const CodePoint single : singles) {
      Characters fold;
      append_folded(single, rules, fold);
      if (fold.size() > 1 && !result.members.negated) result.sequences.push_back(std::move(fold));
    }
  }
  result.members.listed.add(written);
  return result;
}

// The warnings of `use re 'strict'` about a range, or a single character, that starts at `start` and has been read.
void PatternParser::check_strict_range(const ClassItem& first, const ClassItem& last, std::size_t start) {
  using enum ClassItem::Spelling;
  const CodePoint low = first.characters.front(), high = last.characters.front();
  const auto has = [&](ClassItem::Spelling spelling) {
    return first.spelling == spelling || last.spelling == spelling;
  };
  const auto is_within = [&](CodePoint least, CodePoint most) { return low >= least && high <= most; };
  if (has(Number) && has(Name) && high <= last_latin1) {
    warning("Both or neither range ends should be Unicode");
  } else if (low == high) {
    if (const std::string plain = plain_spelling(low); has(Number) && !plain.empty())
      warning("\"" + since(start) + "\" is more clearly written simply as \"" + plain + "\"");
  } else if (is_printable(low) || is_printable(high)) {
    if (has(Number) || !(is_within('0', '9') || is_within('a', 'z') || is_within('A', 'Z')))
      warning(R"(Ranges of ASCII printables should be some subset of "0-9", "A-Z", or "a-z")");
  } else if (low > last_latin1) {
    const CodeSet digits = unicode_members(NamedClass::Digit);
    if ((digits.contains(low) || digits.contains(high)) && !is_in_one_run_of_ten(low, high))
      warning("Ranges of digits should be from the same group of 10");
  }
}

CodePoint PatternParser::only_character(const ClassItem& item) {
  if (item.characters.size() > 1) {
    if (is_strict_) error_at(at_ - 1, "\\N{} here is restricted to one character");
    warning("Using just the first character returned by \\N{} in character class");
  }
  return item.characters.front();
}

PatternParser::ClassItem PatternParser::read_class_item() {
  ClassItem item;
  if (std::optional<CharacterClass> posix = read_posix_class()) return {{}, std::move(*posix)};
  if (peek() != '\\' || at_ + 1 == text_.size()) {
    item.characters = {next_character()};
    if (is_strict_ && !flags_.extended_more && unicode_members(NamedClass::Vertical).contains(item.characters[0]))
      error("Literal vertical space in [] is illegal except under /x");
  } else {
    ++at_;
    if (std::optional<CharacterClass> members = read_class_escape()) return {{}, std::move(*members)};
    if (accept("N")) {
      if (!sees("{") || sees_braced_quantifier()) error("\\N in a character class must be a named character: \\N{...}");
      item.characters = read_named_characters();
      item.spelling = ClassItem::Spelling::Name;
      if (item.characters.empty())
        error_if_strict("Zero length \\N{}", "Ignoring zero length \\N{} in character class");
    } else {
      if (peek() == 'x' || peek() == 'o' || peek() == 'c' || is_digit(peek()))
        item.spelling = ClassItem::Spelling::Number;
      item.characters = {read_character_escape(Place::Class)};
    }
  }
  for (const CodePoint character : item.characters) note_character(character);
  return item;
}

}  // namespace skein::regex
